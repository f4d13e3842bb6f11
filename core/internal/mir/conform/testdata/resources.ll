target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @accesses(<4 x i32> inreg %r, i32 %i, i32 %o, i32 inreg %s, ptr addrspace(1) %p, <8 x i32> inreg %im, <4 x i32> inreg %sm, float %u) {
  %o2 = add i32 %o, 16
  %a = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %r, i32 %o2, i32 %s, i32 1)
  %b = call i8 @llvm.amdgcn.struct.buffer.load.i8(<4 x i32> %r, i32 %i, i32 %o, i32 0, i32 0)
  %c = call <4 x half> @llvm.amdgcn.raw.buffer.load.format.v4f16(<4 x i32> %r, i32 %o, i32 0, i32 0)
  %d = call <2 x float> @llvm.amdgcn.raw.tbuffer.load.v2f32(<4 x i32> %r, i32 %o, i32 0, i32 78, i32 0)
  %e = call i32 @llvm.amdgcn.raw.buffer.atomic.cmpswap.i32(i32 %i, i32 %o, <4 x i32> %r, i32 %o, i32 0, i32 0)
  %f = call i32 @llvm.amdgcn.struct.buffer.atomic.umax.i32(i32 %e, <4 x i32> %r, i32 %i, i32 %o, i32 0, i32 2)
  %g = call <2 x i32> @llvm.amdgcn.s.buffer.load.v2i32(<4 x i32> %r, i32 %s, i32 0)
  %h = call {float,i32} @llvm.amdgcn.struct.buffer.load.format.sl_f32i32s(<4 x i32> %r, i32 %i, i32 %o, i32 0, i32 0)
  %h0 = extractvalue {float,i32} %h, 1
  %t = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %u, float %u, <8 x i32> %im, <4 x i32> %sm, i1 0, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float> %t, i32 15, i32 %i, i32 %o, <8 x i32> %im, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.v4f32(<4 x float> %a, <4 x i32> %r, i32 %f, i32 %h0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.i8(i8 %b, <4 x i32> %r, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store.format.v4f16(<4 x half> %c, <4 x i32> %r, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.struct.tbuffer.store.v2f32(<2 x float> %d, <4 x i32> %r, i32 %i, i32 4, i32 0, i32 22, i32 0)
  store <2 x i32> %g, ptr addrspace(1) %p
  ret void
}
