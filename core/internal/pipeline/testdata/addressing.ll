; RUN: -mcpu=gfx900 | CHECK,GFX9
; RUN: -mcpu=gfx600 | CHECK,GFX6

@tile = addrspace(3) global [64 x i32] poison
@after = addrspace(3) global [64 x i32] poison

; The arguments come in one load, the base stays in SGPRs and the constant of the index becomes the offset.
; CHECK-LABEL: {{^}}scalar_base:
; CHECK: s_load_dwordx4
; CHECK-NOT: s_load
; GFX9: global_load_dword v{{[0-9]+}}, v{{[0-9]+}}, s[{{[0-9:]+}}] offset:20
; GFX6: buffer_load_dword {{.*}} addr64 offset:20
define amdgpu_kernel void @scalar_base(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %t, 5
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; An index that may wrap keeps its constant.
; CHECK-LABEL: {{^}}wrapping_index:
; CHECK: v_add_{{[ui]}}32_e32 v{{[0-9]+}}, {{(vcc, )?}}5,
; CHECK-NOT: offset
; CHECK: s_setpc_b64
define i32 @wrapping_index(ptr addrspace(1) %in, i32 %x) {
  %i = add i32 %x, 5
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

; CHECK-LABEL: {{^}}neighbours:
; CHECK: load_dwordx2
; CHECK: store_dwordx2
define void @neighbours(ptr addrspace(1) %p) {
  %q = getelementptr i32, ptr addrspace(1) %p, i32 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  store i32 %b, ptr addrspace(1) %p
  store i32 %a, ptr addrspace(1) %q
  ret void
}

; CHECK-LABEL: {{^}}local_offset:
; CHECK: ds_write_b32 {{.*}} offset:256
define amdgpu_kernel void @local_offset() {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  %q = getelementptr i32, ptr addrspace(3) @after, i32 %t
  store volatile i32 %t, ptr addrspace(3) %p
  store volatile i32 %t, ptr addrspace(3) %q
  ret void
}

; The offset of a scalar load may not be negative.
; CHECK-LABEL: {{^}}before_the_base:
; CHECK: s_add_u32 s{{[0-9]+}}, s{{[0-9]+}}, -16
; CHECK: s_load_dword s{{[0-9]+}}, s[{{.*}}], 0x0
define i32 @before_the_base(ptr addrspace(4) inreg %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 -16
  %x = load i32, ptr addrspace(4) %q
  ret i32 %x
}

; CHECK-LABEL: {{^}}short_constant_pointer:
; GFX9: s_load_dword s{{[0-9]+}}, s[{{.*}}], 0x10
; CHECK: s_setpc_b64
define i32 @short_constant_pointer(ptr addrspace(6) inreg %p) {
  %q = getelementptr inbounds i8, ptr addrspace(6) %p, i32 16
  %x = load i32, ptr addrspace(6) %q
  ret i32 %x
}

; CHECK-LABEL: {{^}}short_constant_pointer_that_may_wrap:
; CHECK: s_add_i32 s{{[0-9]+}}, s{{[0-9]+}}, 16
define i32 @short_constant_pointer_that_may_wrap(ptr addrspace(6) inreg %p) {
  %q = getelementptr i8, ptr addrspace(6) %p, i32 16
  %x = load i32, ptr addrspace(6) %q
  ret i32 %x
}

; Once frozen, a sum may have wrapped whatever its flags say.
; CHECK-LABEL: {{^}}frozen_index:
; CHECK: v_add_{{[ui]}}32_e32 v{{[0-9]+}}, {{(vcc, )?}}5,
; CHECK-NOT: offset
; CHECK: s_setpc_b64
define i32 @frozen_index(ptr addrspace(1) %in, i32 %x) {
  %i = add nsw i32 %x, 5
  %frozen = freeze i32 %i
  %p = getelementptr i32, ptr addrspace(1) %in, i32 %frozen
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}

; An address that is summed as an integer still has a base and an offset.
; CHECK-LABEL: {{^}}integer_address:
; GFX9: global_load_dword v{{[0-9]+}}, v{{[0-9]+}}, s[{{[0-9:]+}}] offset:128
define amdgpu_kernel void @integer_address(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %wide = zext i32 %t to i64
  %bytes = shl i64 %wide, 2
  %base = ptrtoint ptr addrspace(1) %in to i64
  %sum = add i64 %bytes, %base
  %past = add i64 %sum, 128
  %p = inttoptr i64 %past to ptr addrspace(1)
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; A loop that goes down a matrix adds its pitch, and does not multiply by it.
; CHECK-LABEL: {{^}}down_a_column:
; CHECK: {{^}}.LBB
; CHECK-NOT: {{mul|mad}}
; CHECK: s_cbranch
define amdgpu_kernel void @down_a_column(ptr addrspace(1) %p, i64 %pitch, i64 %rows) {
entry:
  br label %loop
loop:
  %row = phi i64 [ 0, %entry ], [ %next, %loop ]
  %index = mul i64 %row, %pitch
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %index
  store i32 0, ptr addrspace(1) %at
  %below = or disjoint i64 %row, 1
  %second = mul i64 %below, %pitch
  %under = getelementptr i32, ptr addrspace(1) %p, i64 %second
  store i32 1, ptr addrspace(1) %under
  %next = add i64 %row, 2
  %done = icmp eq i64 %next, %rows
  br i1 %done, label %end, label %loop
end:
  ret void
}
