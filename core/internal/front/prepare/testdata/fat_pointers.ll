; A fat pointer that is carried around a loop, passed to a function and used for wide and atomic accesses.
; The last word of the resource is one that every generation takes for a raw buffer.
define internal i32 @peek(ptr addrspace(7) %p) noinline {
  %x = load i32, ptr addrspace(7) %p
  ret i32 %x
}

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %out, i16 0, i64 512, i32 822243328)
  %base = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
  %row = getelementptr [8 x i32], ptr addrspace(7) %base, i32 %id
  %end = getelementptr i8, ptr addrspace(7) %row, i32 8
  %wide = load <5 x i32>, ptr addrspace(7) %row, align 4
  %shifted = getelementptr i32, ptr addrspace(7) %row, i32 3
  store <5 x i32> %wide, ptr addrspace(7) %shifted, align 4
  br label %loop

loop:
  %p = phi ptr addrspace(7) [ %row, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr addrspace(7) %p, i32 1000 syncscope("agent") seq_cst
  %next = getelementptr i32, ptr addrspace(7) %p, i32 1
  %done = icmp eq ptr addrspace(7) %next, %end
  br i1 %done, label %exit, label %loop

exit:
  %x = call i32 @peek(ptr addrspace(7) %p)
  %sum = add i32 %x, %old
  store i32 %sum, ptr addrspace(7) %next
  ret void
}
