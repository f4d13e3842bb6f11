; RUN: -mcpu=gfx900 | CHECK

; CHECK-LABEL: {{^}}uniform_loop:
; CHECK-NOT: exec
; CHECK: s_mul_i32
; CHECK: s_cmp_
; CHECK-NEXT: s_cbranch_scc
; CHECK-NOT: exec
; CHECK: s_endpgm
define amdgpu_kernel void @uniform_loop(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %product = phi i32 [ 1, %entry ], [ %more, %loop ]
  %more = mul i32 %product, %i
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  store i32 %more, ptr addrspace(1) %out
  ret void
}

; One more operation is not worth the way back to the scalar unit.
; CHECK-LABEL: {{^}}stays_in_vgpr:
; CHECK: v_cvt_i32_f32
; CHECK-NOT: readfirstlane
; CHECK: v_add_u32
define amdgpu_kernel void @stays_in_vgpr(ptr addrspace(1) %out, float %x) {
  %i = fptosi float %x to i32
  %j = add i32 %i, 7
  store i32 %j, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: {{^}}back_for_a_scalar_load:
; CHECK: v_cvt_u32_f32
; CHECK: v_readfirstlane_b32
; CHECK: s_load_dword
define amdgpu_kernel void @back_for_a_scalar_load(ptr addrspace(1) %out, ptr addrspace(4) %table, float %x) {
  %i = fptoui float %x to i32
  %p = getelementptr i32, ptr addrspace(4) %table, i32 %i
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr addrspace(1) %out
  ret void
}

; The counter stays scalar, and each lane keeps a copy from its last iteration.
; CHECK-LABEL: {{^}}temporal:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: s_add_i32 [[I:s[0-9]+]]
; CHECK: v_mov_b32_e32 v{{[0-9]+}}, [[I]]
; CHECK: s_cbranch_execnz [[LOOP]]
define i32 @temporal(i32 %limit) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %done = icmp ugt i32 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %next
}

; CHECK-LABEL: {{^}}scalar_load_of_a_divergent_resource:
; CHECK: v_readfirstlane_b32
; CHECK: buffer_load_dwordx2 v[{{.*}}], off, s[{{.*}}], 0 offset:8
; CHECK: s_cbranch_execnz
define <2 x float> @scalar_load_of_a_divergent_resource(<4 x i32> %resource) {
  %x = call <2 x float> @llvm.amdgcn.s.buffer.load.v2f32(<4 x i32> %resource, i32 8, i32 0)
  ret <2 x float> %x
}
