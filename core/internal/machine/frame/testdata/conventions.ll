; The C convention and amdgpu_gfx preserve different SGPRs, and call each other through pointers.
define i32 @c(i32 %x, i32 %y) noinline {
  %r = udiv i32 %x, %y
  ret i32 %r
}

define amdgpu_gfx i32 @gfx(i32 inreg %u, i32 %x, ptr %callee) noinline {
  %a = call i32 %callee(i32 %x, i32 3)
  %r = mul i32 %a, %u
  ret i32 %r
}

define i32 @f(i32 %x) noinline {
  %slot = alloca ptr, addrspace(5)
  store volatile ptr @gfx, ptr addrspace(5) %slot
  %callee = load volatile ptr, ptr addrspace(5) %slot
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %u = add i32 %group, 5
  %a = call amdgpu_gfx i32 %callee(i32 inreg %u, i32 %x, ptr @c)
  %b = call amdgpu_gfx i32 @gfx(i32 inreg %u, i32 %a, ptr @c)
  %r = add i32 %b, %u
  ret i32 %r
}
