; merge_across_alias: accesses merged across one that aliases
; Two neighbours may be joined only if nothing between them touches the one that moves.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x [4 x i32]] poison, align 16

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row16 = getelementptr [16 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %p0 = getelementptr [4 x i32], ptr addrspace(3) @shared, i32 %t
  %p1 = getelementptr i32, ptr addrspace(3) %p0, i32 1
  %p2 = getelementptr i32, ptr addrspace(3) %p0, i32 2
  %which = and i32 %x, 1
  %either = getelementptr i32, ptr addrspace(3) %p0, i32 %which
  store <4 x i32> zeroinitializer, ptr addrspace(3) %p0
  store i32 %x, ptr addrspace(3) %p0
  %between = load i32, ptr addrspace(3) %either
  store i32 %y, ptr addrspace(3) %p1
  %first = load i32, ptr addrspace(3) %p0
  store i32 %t, ptr addrspace(3) %either
  %second = load i32, ptr addrspace(3) %p1
  %byte = getelementptr i8, ptr addrspace(3) %p1, i32 3
  store i16 -2, ptr addrspace(3) %byte, align 1
  store i32 %first, ptr addrspace(3) %p2
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %between, ptr addrspace(1) %o1
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %second, ptr addrspace(1) %o2
  %r3 = load <4 x i32>, ptr addrspace(3) %p0
  %o3 = getelementptr i8, ptr addrspace(1) %row16, i32 512
  store <4 x i32> %r3, ptr addrspace(1) %o3
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
