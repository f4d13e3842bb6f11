; A writelane in a loop names a lane that has left, and that has a value in the same register.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.writelane.i32(i32, i32, i32)
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %memory, i32 %a1, i32 %a2) {
entry:
  %v3 = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop139
loop139:
  %p142 = phi i32 [ 0, %entry ], [ %v143, %loop139 ]
  %v143 = add i32 %p142, 1
  %v145 = load <2 x i32>, ptr addrspace(1) %in, align 8
  %v160 = call i32 @llvm.amdgcn.writelane.i32(i32 0, i32 4, i32 0)
  store i32 %v160, ptr addrspace(1) %out, align 4
  %v170 = icmp ult i32 %p142, %v3
  br i1 %v170, label %loop139, label %exit137
exit137:
  %v356 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v145)
  %v370 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %v3
  store i32 %v356, ptr addrspace(1) %v370, align 4
  ret void
}
