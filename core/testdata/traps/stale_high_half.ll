; stale_high_half: the high half after a 16-bit operation
; Some 16-bit instructions clear the high half of their register and others keep it, by generation.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %f = bitcast i16 %a to half
  %g = bitcast i16 %b to half
  %sum = add i16 %a, %b
  %r1 = zext i16 %sum to i32
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %product = mul i16 %a, %b
  %mad = add i16 %product, %a
  %r2 = zext i16 %mad to i32
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %fused = call half @llvm.fma.f16(half %f, half %g, half %f)
  %fused.bits = bitcast half %fused to i16
  %r3 = zext i16 %fused.bits to i32
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %negated = fneg half %g
  %negated.bits = bitcast half %negated to i16
  %r4 = zext i16 %negated.bits to i32
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %r4, ptr addrspace(1) %o4
  %least = call i16 @llvm.umin.i16(i16 %a, i16 %b)
  %r5 = zext i16 %least to i32
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store i32 %r5, ptr addrspace(1) %o5
  %r6 = uitofp i16 %a to float
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store float %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
