; A bf16 fma whose product is a tie, which a tiny addend decides.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare <4 x bfloat> @llvm.fabs.v4bf16(<4 x bfloat>)
declare <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat>, <4 x bfloat>, <4 x bfloat>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i16 %a1, bfloat %a2, bfloat %a3, float %a4, <4 x i16> %a5) {
entry:
  %v10 = call i32 @llvm.amdgcn.workitem.id.x()
  %v13 = call i32 @llvm.amdgcn.workgroup.id.x()
  %v14 = mul i32 %v13, 36
  %v15 = add i32 %v14, %v10
  %v22 = getelementptr inbounds i8, ptr addrspace(1) %in, i64 640
  %v23 = and i32 %v15, 15
  %v24 = add i32 %v23, 16
  %v25 = mul i32 %v24, 8
  %v26 = sub i32 %v25, 65536
  %v27 = getelementptr i8, ptr addrspace(1) %v22, i32 %v26
  %v28 = getelementptr i8, ptr addrspace(1) %v27, i64 65536
  %v29 = load <4 x bfloat>, ptr addrspace(1) %v28, align 8
  %v31 = call <4 x bfloat> @llvm.fabs.v4bf16(<4 x bfloat> <bfloat 0xRC38C, bfloat 0xRBFC6, bfloat 0xRD4D8, bfloat 0xRBDD0>)
  %v32 = fneg <4 x bfloat> %v29
  %v33 = call <4 x bfloat> @llvm.fma.v4bf16(<4 x bfloat> %v29, <4 x bfloat> %v31, <4 x bfloat> %v32)
  %v236 = fcmp uno <4 x bfloat> %v33, %v33
  %v237 = select <4 x i1> %v236, <4 x bfloat> <bfloat 0xR3FC0, bfloat 0xR3FC0, bfloat 0xR3FC0, bfloat 0xR3FC0>, <4 x bfloat> %v33
  %v238 = getelementptr inbounds [8 x i8], ptr addrspace(1) %out, i32 %v15
  store <4 x bfloat> %v237, ptr addrspace(1) %v238, align 8
  ret void
}
