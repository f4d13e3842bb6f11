; Counts the Collatz steps from lane + 1 down to 1. Each lane leaves the loop
; at its own time, so the loop runs until EXEC is empty.
define amdgpu_kernel void @collatz(ptr addrspace(1) %steps) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %lane, 1
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %loop ]
  %count = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %odd = trunc i32 %n to i1
  %half = lshr i32 %n, 1
  %triple = mul i32 %n, 3
  %up = add i32 %triple, 1
  %next = select i1 %odd, i32 %up, i32 %half
  %counted = add i32 %count, 1
  %finished = icmp eq i32 %next, 1
  br i1 %finished, label %done, label %loop

done:
  %out = getelementptr i32, ptr addrspace(1) %steps, i32 %lane
  store i32 %counted, ptr addrspace(1) %out
  ret void
}
