; M0 is needed again after a reduction that becomes a loop.
target triple = "amdgcn-amd-amdhsa"
@lds0 = external addrspace(3) global [0 x i8], align 16
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare float @llvm.amdgcn.wave.reduce.fsub.f32(float, i32)
declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i32 %a1) {
entry:
  %v2 = call i32 @llvm.amdgcn.workitem.id.x()
  %v9 = getelementptr inbounds [48 x i8], ptr addrspace(3) @lds0, i32 %v2
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 %v9, ptr addrspace(1) align 16 %in, i64 48, i1 false)
  %v30 = sitofp i32 0 to float
  %v31 = call float @llvm.amdgcn.wave.reduce.fsub.f32(float %v30, i32 2)
  %v32 = fptosi float %v31 to i32
  %v98 = zext i32 %v32 to i64
  %v99 = getelementptr [2 x i8], ptr addrspace(1) %in, i64 %v98
  %v101 = load bfloat, ptr addrspace(1) %v99, align 2
  %v141 = bitcast bfloat %v101 to i16
  %v142 = zext i16 %v141 to i32
  %v145 = load <8 x i32>, ptr addrspace(3) %v9, align 16
  %v147 = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %v145)
  %v149 = add i32 %v142, %v147
  store i32 %v149, ptr addrspace(1) %out, align 4
  ret void
}
