; The result of v_rcp is used at once, just after another hazard's wait.
target triple = "amdgcn-amd-amdhsa"
@lds = internal addrspace(3) global [4608 x i8] poison, align 16
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, bfloat %a1, i32 %a2, <8 x float> %a3) {
entry:
  %v4 = call i32 @llvm.amdgcn.workitem.id.x()
  %v11 = getelementptr inbounds [48 x i8], ptr addrspace(3) @lds, i32 %v4
  %v47 = and i32 %v4, 3
  %v48 = icmp eq i32 %v47, 0
  br i1 %v48, label %then44, label %else46
then44:
  br label %endif45
else46:
  store <8 x i32> zeroinitializer, ptr addrspace(1) %out, align 16
  br label %endif45
endif45:
  %v93 = srem i32 %a2, %a2
  store i32 %v93, ptr addrspace(3) %v11, align 4
  ret void
}
