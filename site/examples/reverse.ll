; Reverses 256 values by way of LDS, the memory that a workgroup shares.
@tile = internal addrspace(3) global [256 x i32] poison

define amdgpu_kernel void @reverse(ptr addrspace(1) %data)
    "amdgpu-flat-work-group-size"="256,256" {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %global = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %mine = load i32, ptr addrspace(1) %global
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %mine, ptr addrspace(3) %slot

  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire

  %j = sub i32 255, %i
  %mirror = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %theirs = load i32, ptr addrspace(3) %mirror
  store i32 %theirs, ptr addrspace(1) %global
  ret void
}
