; Two half floats share a register, and one instruction works on both.
; gfx803 has no packed maths: choose it to see what that costs.
define amdgpu_kernel void @scale_and_relu(ptr addrspace(1) %data, <4 x half> %bias) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr <4 x half>, ptr addrspace(1) %data, i32 %i
  %x = load <4 x half>, ptr addrspace(1) %p
  %y = call <4 x half> @llvm.fma.v4f16(<4 x half> %x, <4 x half> splat (half 2.0),
                                       <4 x half> %bias)
  %z = call <4 x half> @llvm.maxnum.v4f16(<4 x half> %y, <4 x half> zeroinitializer)
  store <4 x half> %z, ptr addrspace(1) %p
  ret void
}
