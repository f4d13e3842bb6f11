; scalar_load_clobbered: a scalar load of memory that a later block writes
; The scalar cache does not see vector stores. Here the store reaches the load only along the back edge.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
  %seen = load i32, ptr addrspace(1) %in
  %total = add i32 %sum, %seen
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %next = add i32 %i, 1
  %writer = icmp eq i32 %t, %next
  br i1 %writer, label %write, label %latch
write:
  store i32 %x, ptr addrspace(1) %in
  br label %latch
latch:
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %total, ptr addrspace(1) %o1
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
