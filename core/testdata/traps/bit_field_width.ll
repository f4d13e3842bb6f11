; bit_field_width: bit fields of full width, or past the top
; A field instruction takes its width modulo 32, so a field of 32 bits comes out as zero.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %spare = and i32 %t, 31
  %width = sub i32 32, %spare
  %gap = sub i32 32, %width
  %mask = lshr i32 -1, %gap
  %r1 = and i32 %x, %mask
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %up = shl i32 %x, %gap
  %r2 = lshr i32 %up, %gap
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %r3 = ashr i32 %up, %gap
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %top = ashr i32 %x, 28
  %r4 = and i32 %top, 255
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %r4, ptr addrspace(1) %o4
  %any = ashr i32 %x, %spare
  %r5 = and i32 %any, 4095
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store i32 %r5, ptr addrspace(1) %o5
  %left = shl i32 %x, 12
  %r6 = ashr i32 %left, 4
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store i32 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
