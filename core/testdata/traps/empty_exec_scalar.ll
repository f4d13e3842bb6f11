; empty_exec_scalar: scalar work in a region that no lane enters
; Scalar instructions run whatever EXEC is. A load from a wild address and a loop on a lane's value must be branched over.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %address) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %read, label %middle
read:
  %wild = inttoptr i64 %address to ptr addrspace(4)
  %loaded = load i32, ptr addrspace(4) %wild
  br label %middle
middle:
  %got = phi i32 [ %loaded, %read ], [ %x, %entry ]
  %none = icmp eq i32 %got, 0
  br i1 %none, label %loop, label %done
loop:
  %i = phi i32 [ 1, %middle ], [ %next, %loop ]
  %next = add i32 %i, 2
  %lane = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %got)
  %even = shl i32 %lane, 1
  %more = icmp ne i32 %next, %even
  br i1 %more, label %loop, label %done
done:
  %r1 = phi i32 [ %got, %middle ], [ %next, %loop ]
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
