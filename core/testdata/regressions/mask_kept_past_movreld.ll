; v_movreld reads M0 between a lane mask's use and its rewriting, which does not end that hazard on gfx11 in wave64.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.wave.reduce.or.i32(i32, i32)
declare float @llvm.amdgcn.wave.reduce.fmax.f32(float, i32)

define amdgpu_kernel void @main(ptr addrspace(1) inreg %out, ptr addrspace(1) inreg %in, ptr addrspace(1) inreg %memory, i32 inreg %a1) {
entry:
  %v25 = alloca [5 x i64], align 16, addrspace(5)
  store volatile i64 3, ptr addrspace(5) %v25, align 8
  %v38 = load i64, ptr addrspace(5) %v25, align 8
  %v53 = icmp eq i64 %v38, 0
  %v54 = select i1 %v53, i64 0, i64 %v38
  %v55 = call i32 @llvm.amdgcn.wave.reduce.or.i32(i32 0, i32 2)
  %v58 = alloca [8 x i64], align 16, addrspace(5)
  store i64 %v54, ptr addrspace(5) %v58, align 8
  %v61 = getelementptr inbounds [8 x i64], ptr addrspace(5) %v58, i32 0, i32 2
  store i64 0, ptr addrspace(5) %v61, align 8
  %v70 = getelementptr inbounds [8 x i64], ptr addrspace(5) %v58, i32 0, i32 %v55
  store i64 0, ptr addrspace(5) %v70, align 8
  %v77 = call float @llvm.amdgcn.wave.reduce.fmax.f32(float zeroinitializer, i32 2)
  %v78 = fptosi float %v77 to i32
  %v80 = sub i32 %v78, 300
  %v81 = add i32 %v80, 301
  %v82 = getelementptr inbounds [16 x i8], ptr addrspace(5) %v58, i32 %v81
  %v83 = load i32, ptr addrspace(5) %v82, align 16
  store i32 %v83, ptr addrspace(1) %out, align 4
  ret void
}
