; phi_rotation: phis that exchange values in a divergent loop
; The copies of one edge happen at once, under that edge's mask, and a phi's old value is still needed after the loop.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i64, ptr addrspace(1) %y.q
  %trips = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %x, %entry ], [ %b, %loop ]
  %b = phi i32 [ %t, %entry ], [ %c, %loop ]
  %c = phi i32 [ 5, %entry ], [ %a, %loop ]
  %u = phi i32 [ 1, %entry ], [ %v, %loop ]
  %v = phi i32 [ 2, %entry ], [ %u, %loop ]
  %w = phi i64 [ %y, %entry ], [ %turned, %loop ]
  %turned = call i64 @llvm.fshl.i64(i64 %w, i64 %w, i64 32)
  %next = add i32 %i, %u
  %more = icmp ult i32 %i, %trips
  br i1 %more, label %loop, label %done
done:
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %a, ptr addrspace(1) %o1
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %b, ptr addrspace(1) %o2
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %c, ptr addrspace(1) %o3
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %v, ptr addrspace(1) %o4
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store i32 %i, ptr addrspace(1) %o5
  %o6 = getelementptr i8, ptr addrspace(1) %row8, i32 1280
  store i64 %w, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
