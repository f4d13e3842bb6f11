; A work-item id that is spilled at once, before the stack is set up.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.memcpy.p5.p1.i64(ptr addrspace(5), ptr addrspace(1), i64, i1)
declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>)
declare i32 @llvm.vector.reduce.add.v3i32(<3 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, double %a1, <8 x float> %a2) "amdgpu-num-vgpr"="24" {
entry:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  %v10 = alloca [48 x i8], align 16, addrspace(5)
  %v12 = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i32 %v3
  call void @llvm.memcpy.p5.p1.i64(ptr addrspace(5) align 16 %v10, ptr addrspace(1) align 16 %v12, i64 48, i1 false)
  br label %node13
node13:
  %p15 = phi i32 [ 0, %entry ], [ %v39, %node13 ]
  %v39 = add i32 %p15, 1
  %v105 = icmp ult i32 %v39, 5
  %v106 = icmp eq i32 %v3, 5
  %v108 = and i1 %v105, %v106
  br i1 %v108, label %node13, label %out31
out31:
  %v173 = getelementptr [4 x i8], ptr addrspace(1) %in, i32 %v39
  %v174 = load <3 x i32>, ptr addrspace(1) %v173, align 4
  %v184 = sext i32 %v3 to i64
  %v185 = getelementptr inbounds [16 x i8], ptr addrspace(1) %in, i64 %v184
  %v187 = load <4 x i32>, ptr addrspace(1) %v185, align 16
  %v206 = getelementptr inbounds [4 x i8], ptr addrspace(1) %in, i32 %v3
  %v207 = load <8 x i32>, ptr addrspace(1) %v206, align 4
  %v209 = load <8 x i32>, ptr addrspace(1) %in, align 16
  %v210 = add <8 x i32> %v207, %v209
  %v249 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 208
  store i64 0, ptr addrspace(1) %v249, align 8
  %v270 = mul <8 x i32> %v210, <i32 1, i32 3, i32 5, i32 7, i32 9, i32 11, i32 13, i32 15>
  %v271 = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %v270)
  %v273 = add i32 %v3, %v271
  %v274 = getelementptr inbounds [16 x i8], ptr addrspace(1) %out, i32 %v3
  %v275 = getelementptr inbounds i8, ptr addrspace(1) %v274, i64 1664
  store <4 x i32> %v187, ptr addrspace(1) %v275, align 16
  %v281 = mul <3 x i32> %v174, <i32 1, i32 3, i32 5>
  %v282 = call i32 @llvm.vector.reduce.add.v3i32(<3 x i32> %v281)
  %v284 = add i32 %v273, %v282
  %v333 = load <8 x i32>, ptr addrspace(5) %v10, align 16
  %v335 = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %v333)
  %v337 = add i32 %v284, %v335
  %v338 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %v3
  store i32 %v337, ptr addrspace(1) %v338, align 4
  ret void
}
