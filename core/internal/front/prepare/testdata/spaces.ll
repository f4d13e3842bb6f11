; Flat pointers: one walks LDS, one is the kernel's argument, and one may be either.
@tile = addrspace(3) global [128 x i32] poison

define amdgpu_kernel void @k(ptr %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %row = getelementptr [4 x i32], ptr getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 4), i32 %id
  %end = getelementptr i32, ptr %row, i64 4
  store i32 0, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  br label %loop

loop:
  %p = phi ptr [ %row, %entry ], [ %next, %loop ]
  store i32 %id, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop

exit:
  %slot = getelementptr [2 x i32], ptr %out, i32 %id
  store i32 5, ptr %slot
  %odd = trunc i32 %id to i1
  %either = select i1 %odd, ptr %p, ptr %slot
  store i32 77, ptr %either
  %x = load i32, ptr %p
  %second = getelementptr i32, ptr %slot, i64 1
  store i32 %x, ptr %second
  ret void
}
