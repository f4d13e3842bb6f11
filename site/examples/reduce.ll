; Sums a value from each lane without memory: DPP lets an add read another lane.
; Open Run and step, to watch the sum cross the wave.
define amdgpu_kernel void @total(ptr addrspace(1) %data) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %lane
  %x = load i32, ptr addrspace(1) %p
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 2)
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
