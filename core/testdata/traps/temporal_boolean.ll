; temporal_boolean: a boolean that outlives a divergent loop
; Each lane needs the bit from its own last trip, whether the boolean was uniform or a lane mask in the loop.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %trips = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %flip = phi i1 [ false, %entry ], [ %flop, %loop ]
  %flop = xor i1 %flip, true
  %third = icmp eq i32 %i, 3
  %shifted = lshr i32 %t, %i
  %bit = trunc i32 %shifted to i1
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %trips
  br i1 %more, label %loop, label %after
after:
  %r1 = zext i1 %flip to i32
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %r2 = sext i1 %bit to i32
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %r3 = load i32, ptr addrspace(1) %at
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  br i1 %third, label %extra, label %done
extra:
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %x, ptr addrspace(1) %o4
  br label %done
done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
