; An xor under a minimum, both with constants, is no median.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.smin.i32(i32, i32)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i64 %a1, i64 %a2) {
entry:
  %v244 = alloca [8 x i32], align 16, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %v244, align 4
  %v264 = load i32, ptr addrspace(5) %v244, align 4
  %v268 = xor i32 %v264, -2147483646
  %v407 = call i32 @llvm.smin.i32(i32 %v268, i32 43)
  store i32 %v407, ptr addrspace(1) %out, align 4
  ret void
}
