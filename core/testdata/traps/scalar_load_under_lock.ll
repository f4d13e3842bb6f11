; scalar_load_under_lock: a scalar load of memory that another wave wrote under a lock
; The only store comes after the load in the text, but a lock at workgroup scope publishes another wave's.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %counter, ptr addrspace(1) noalias %lock) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %t, 63
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %spin, label %done
spin:
  %held = atomicrmw xchg ptr addrspace(1) %lock, i32 1 syncscope("workgroup") acquire
  %free = icmp eq i32 %held, 0
  br i1 %free, label %inside, label %spin
inside:
  %old = load i32, ptr addrspace(1) %counter
  %new = add i32 %old, 5
  store i32 %new, ptr addrspace(1) %counter
  store atomic i32 0, ptr addrspace(1) %lock syncscope("workgroup") release, align 4
  br label %done
done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,192" }
