define internal i32 @mix(i32 %first, ...) noinline {
  %storage = alloca ptr, addrspace(5)
  %list = addrspacecast ptr addrspace(5) %storage to ptr
  call void @llvm.va_start.p0(ptr %list)
  %slots = load ptr, ptr %list
  %a = load i32, ptr %slots
  %at = getelementptr i8, ptr %slots, i32 4
  %b = load double, ptr %at, align 4
  call void @llvm.va_end.p0(ptr %list)
  %c = fptosi double %b to i32
  %product = mul i32 %a, %c
  %sum = add i32 %product, %first
  ret i32 %sum
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 (i32, ...) @mix(i32 3, i32 %id, double 10.0)
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %result, ptr addrspace(1) %slot
  ret void
}
