; packed_inline_constant: inline constants in 16-bit and packed operands
; An inline constant fills one half or both, and its float forms have other bits in an integer instruction.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr <2 x i16>, ptr addrspace(1) %in, i32 %t
  %x = load <2 x i16>, ptr addrspace(1) %x.p
  %h.p = getelementptr <2 x half>, ptr addrspace(1) %in, i32 %t
  %h.q = getelementptr i8, ptr addrspace(1) %h.p, i32 256
  %h = load <2 x half>, ptr addrspace(1) %h.q
  %r1 = add <2 x i16> %x, <i16 1, i16 1>
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store <2 x i16> %r1, ptr addrspace(1) %o1
  %r2 = add <2 x i16> %x, <i16 -1, i16 0>
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store <2 x i16> %r2, ptr addrspace(1) %o2
  %r3 = sub <2 x i16> %x, <i16 0, i16 64>
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store <2 x i16> %r3, ptr addrspace(1) %o3
  %r4 = add <2 x i16> %x, <i16 15360, i16 15360>
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store <2 x i16> %r4, ptr addrspace(1) %o4
  %r5 = mul <2 x i16> %x, <i16 0, i16 16256>
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store <2 x i16> %r5, ptr addrspace(1) %o5
  %r6 = fadd <2 x half> %h, <half 1.0, half 0.0>
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store <2 x half> %r6, ptr addrspace(1) %o6
  %r7 = fmul <2 x half> %h, <half 2.0, half -2.0>
  %o7 = getelementptr i8, ptr addrspace(1) %row4, i32 1536
  store <2 x half> %r7, ptr addrspace(1) %o7
  %r8 = fadd <2 x half> %h, <half -0.0, half 0.5>
  %o8 = getelementptr i8, ptr addrspace(1) %row4, i32 1792
  store <2 x half> %r8, ptr addrspace(1) %o8
  %e = extractelement <2 x i16> %x, i32 1
  %r9 = mul i16 %e, 15360
  %o9 = getelementptr i8, ptr addrspace(1) %row2, i32 2048
  store i16 %r9, ptr addrspace(1) %o9
  %odd = trunc i32 %t to i1
  %f = extractelement <2 x half> %h, i32 0
  %r10 = select i1 %odd, half %f, half 1.0
  %o10 = getelementptr i8, ptr addrspace(1) %row2, i32 2176
  store half %r10, ptr addrspace(1) %o10
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
