; flat_aperture_offset: a flat offset that crosses into an aperture
; A flat access picks its memory from the base alone, so a base outside the object must not keep an offset.
; Null also changes its bits between LDS and flat pointers.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %back.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %back.q = getelementptr i8, ptr addrspace(1) %back.p, i32 256
  %back = load i32, ptr addrspace(1) %back.q
  %flat = addrspacecast ptr addrspace(3) @shared to ptr
  %odd = trunc i32 %x to i1
  %global = addrspacecast ptr addrspace(1) %in to ptr
  %either = select i1 %odd, ptr %flat, ptr %global
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  store i32 %t, ptr addrspace(3) %own
  %base = getelementptr i32, ptr %either, i32 %back
  %at = getelementptr i32, ptr %base, i32 100
  %r1 = load i32, ptr %at
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %maybe = select i1 %odd, ptr %flat, ptr null
  %local = addrspacecast ptr %maybe to ptr addrspace(3)
  %again = addrspacecast ptr addrspace(3) %local to ptr
  %null = icmp eq ptr %again, null
  %r2 = zext i1 %null to i32
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
