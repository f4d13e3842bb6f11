; Merging sinks one store and lifts a load of the same bytes.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i16 %a1, i32 %a2, <4 x half> %a3) {
entry:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v5 = call i32 @llvm.amdgcn.workgroup.id.x()
  %v6 = mul i32 %v5, 13
  %v7 = add i32 %v6, %v4
  %v9 = getelementptr inbounds [48 x i8], ptr addrspace(1) %memory, i32 %v6
  %v10 = getelementptr inbounds [48 x i8], ptr addrspace(1) %v9, i32 %v4
  %v57 = getelementptr i8, ptr addrspace(1) %v10, i64 8
  store i64 0, ptr addrspace(1) %v57, align 8
  %v58 = load i64, ptr addrspace(1) %v10, align 8
  store i64 0, ptr addrspace(1) %v10, align 8
  %v62 = getelementptr inbounds i8, ptr addrspace(1) %v10, i64 8
  %v63 = load i64, ptr addrspace(1) %v62, align 8
  br label %loop73
loop73:
  %p77 = phi i32 [ 0, %entry ], [ %v78, %body79 ]
  %v78 = add nuw nsw i32 %p77, 1
  %v80 = icmp ult i32 %p77, 1
  br i1 %v80, label %body79, label %exit72
body79:
  %v101 = getelementptr inbounds i8, ptr addrspace(1) %out, i64 832
  store i64 %v63, ptr addrspace(1) %v101, align 8
  br label %loop73
exit72:
  %v105 = bitcast i64 %v58 to <2 x i32>
  %v107 = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v105)
  %v112 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %v7
  store i32 %v107, ptr addrspace(1) %v112, align 4
  ret void
}
