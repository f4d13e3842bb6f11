; offset_wraps: a constant moved out of a 32-bit index
; zext(a+c) is not zext(a)+c when the sum wraps, and a scalar base takes only an unsigned vector offset.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %back.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %back.q = getelementptr i8, ptr addrspace(1) %back.p, i32 256
  %back = load i32, ptr addrspace(1) %back.q
  %sum = add i32 %back, 400
  %index = zext i32 %sum to i64
  %a = getelementptr i8, ptr addrspace(1) %in, i64 %index
  %r1 = load i32, ptr addrspace(1) %a
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %past = getelementptr i8, ptr addrspace(1) %in, i64 404
  %b = getelementptr i8, ptr addrspace(1) %past, i32 %back
  %r2 = load i32, ptr addrspace(1) %b
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %high = or i32 %sum, 4
  %c = getelementptr i8, ptr addrspace(1) %in, i32 %high
  %r3 = load i32, ptr addrspace(1) %c
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %far = add i32 %sum, 8192
  %beyond = getelementptr i8, ptr addrspace(1) %in, i32 %far
  %d = getelementptr i8, ptr addrspace(1) %beyond, i64 -8188
  %r4 = load i32, ptr addrspace(1) %d
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %r4, ptr addrspace(1) %o4
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
