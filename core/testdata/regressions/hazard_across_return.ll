; A callee's last store is still reading EXEC when the caller writes it.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()

define void @f0.0(ptr addrspace(1) inreg %a1, ptr addrspace(1) %a2) noinline {
entry:
  store i32 0, ptr addrspace(1) %a2, align 4
  ret void
}

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i32 %a1, i32 %a2, i8 %a3, half %a4, i8 %a5) {
entry:
  %v6 = call i32 @llvm.amdgcn.workitem.id.x()
  %v26 = getelementptr inbounds [4 x i8], ptr addrspace(1) %in, i32 %v6
  %v28 = load i8, ptr addrspace(1) %v26, align 4
  %v30 = icmp ne i8 %v28, 0
  br i1 %v30, label %define31, label %defined32
define31:
  call void @f0.0(ptr addrspace(1) inreg %in, ptr addrspace(1) %memory)
  br label %defined32
defined32:
  %v47 = load i64, ptr addrspace(1) %in, align 8
  %v48 = and i64 %v47, 3
  br label %loop49
loop49:
  %p53 = phi i64 [ 0, %defined32 ], [ %v55, %loop49 ]
  %v55 = add i64 %p53, 1
  %v75 = icmp ult i64 %p53, %v48
  br i1 %v75, label %loop49, label %exit45
exit45:
  ret void
}
