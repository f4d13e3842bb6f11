; RUN: -mcpu=gfx900 | CHECK

; CHECK: error: this cannot run in whole-wave or strict whole-quad mode: other lanes of its result are read
define i32 @atomic(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %old, i32 1055)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %other)
  ret i32 %r
}

; CHECK: error: this cannot run in whole-wave or strict whole-quad mode: other lanes of its result are read
declare i32 @outside()
define i32 @call() {
  %x = call i32 @outside()
  %other = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 1055)
  %r = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %other)
  ret i32 %r
}

; CHECK: error: an amdgpu_gfx_whole_wave function takes an i1 first
define amdgpu_gfx_whole_wave i32 @no_mask(i32 %x) {
  ret i32 %x
}
