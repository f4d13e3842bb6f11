; The low bit of a widened boolean is not the boolean's lane mask.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(1) %memory, float %a1) {
entry:
  %v48 = load i128, ptr addrspace(4) %in, align 1
  %v49 = trunc i128 %v48 to i65
  %v64 = icmp eq i65 %v49, 0
  %v65 = select i1 %v64, i65 -1, i65 0
  %v102 = sext i65 %v65 to i128
  %v103 = bitcast i128 %v102 to <4 x i32>
  %v105 = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v103)
  store i32 %v105, ptr addrspace(1) %out, align 4
  ret void
}
