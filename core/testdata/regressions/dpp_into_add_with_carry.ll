; A 64-bit DPP move feeds an addition with a carry.
target triple = "amdgcn-amd-amdhsa"
declare i64 @llvm.amdgcn.update.dpp.i64(i64, i64, i32, i32, i32, i1)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, <8 x i32> %a1, i8 %a2) {
entry:
  %v84 = load i64, ptr addrspace(1) %in, align 4
  %v85 = call i64 @llvm.amdgcn.update.dpp.i64(i64 %v84, i64 %v84, i32 16, i32 15, i32 15, i1 true)
  %v87 = add i64 %v84, %v85
  %v259 = bitcast i64 %v87 to <2 x i32>
  %v261 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v259)
  store i32 %v261, ptr addrspace(1) %out, align 4
  ret void
}
