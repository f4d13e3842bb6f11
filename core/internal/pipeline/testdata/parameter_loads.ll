; Each lane of a quad loads a part of the parameter, and the interpolation reads them all.
; RUN: -mtriple=amdgcn -mcpu=gfx1100 | CHECK
; RUN: -mtriple=amdgcn -mcpu=gfx1201 | CHECK

; CHECK-LABEL: in_a_branch:
; CHECK: s_{{and_saveexec|cbranch_execz}}
; CHECK: s_wqm_b32 exec_lo, exec_lo
; CHECK: ds_param_load [[PARAMETER:v[0-9]+]], attr0.y
; CHECK: s_mov_b32 exec_lo, s
; CHECK: v_interp_p10_f32 {{v[0-9]+}}, [[PARAMETER]], {{v[0-9]+}}, [[PARAMETER]]
; CHECK: v_interp_p2_f32 {{v[0-9]+}}, [[PARAMETER]],
define amdgpu_ps float @in_a_branch(i32 inreg %mask, float %i, float %j) {
entry:
  %c = fcmp olt float %i, %j
  br i1 %c, label %load, label %end
load:
  %p = call float @llvm.amdgcn.lds.param.load(i32 1, i32 0, i32 %mask)
  %a = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  %b = call float @llvm.amdgcn.interp.inreg.p2(float %p, float %j, float %a)
  br label %end
end:
  %r = phi float [0.0, %entry], [%b, %load]
  ret float %r
}

; CHECK-LABEL: after_a_kill:
; CHECK: v_cmpx
; CHECK: s_wqm_b32 exec_lo, exec_lo
; CHECK: ds_param_load [[PARAMETER:v[0-9]+]], attr0.y
; CHECK: s_mov_b32 exec_lo, s
; CHECK: v_interp_p10_f32 {{v[0-9]+}}, [[PARAMETER]], {{v[0-9]+}}, [[PARAMETER]]
define amdgpu_ps float @after_a_kill(i32 inreg %mask, float %i, float %j) {
  %c = fcmp olt float %i, %j
  call void @llvm.amdgcn.kill(i1 %c)
  %p = call float @llvm.amdgcn.lds.param.load(i32 1, i32 0, i32 %mask)
  %a = call float @llvm.amdgcn.interp.inreg.p10(float %p, float %i, float %p)
  ret float %a
}

; The load writes whole quads whoever reads it, so its register must hold nothing else.
; CHECK-LABEL: direct:
; CHECK: s_wqm_b32 exec_lo, exec_lo
; CHECK: ds_direct_load [[QUADS:v[0-9]+]]
; CHECK: s_mov_b32 exec_lo, s
; CHECK: v_mov_b32_e32 v0, [[QUADS]]
define amdgpu_gfx float @direct(i32 inreg %address) {
  %r = call float @llvm.amdgcn.lds.direct.load.f32(i32 %address)
  ret float %r
}
