; A scalar buffer load through a divergent resource, at a constant offset, became a vector load with no address register.
target triple = "amdgcn-amd-amdhsa"
declare <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32>, i32, i32)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)

define internal [9 x <4 x i32>] @f0.0(ptr addrspace(1) %a1, ptr addrspace(1) %a2, i32 %a3) {
entry:
  %v30 = ptrtoint ptr addrspace(1) %a1 to i64
  %v32 = insertelement <2 x i64> <i64 3531508203114201408, i64 3531508203114201408>, i64 %v30, i32 0
  %v33 = bitcast <2 x i64> %v32 to <4 x i32>
  %v34 = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %v33, i32 208, i32 0)
  %v87 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v34)
  store i32 %v87, ptr addrspace(1) %a2, align 4
  ret [9 x <4 x i32>] zeroinitializer
}

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, <16 x i16> %a1, <4 x i32> %a2, i16 %a3, { i8, i16, i64 } %a4) {
entry:
  %v122 = call [9 x <4 x i32>] @f0.0(ptr addrspace(1) %in, ptr addrspace(1) %memory, i32 0)
  ret void
}
