; inactive_lane_bits: bits of inactive lanes in a mask
; A mask made outside a branch, or by a scalar NOT, has bits for lanes that are off. A ballot or a branch must not see them.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, float %f) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %low = icmp ult i32 %t, 20
  %odd = trunc i32 %x to i1
  br i1 %low, label %inside, label %done
inside:
  %even = xor i1 %odd, true
  %r1 = call i64 @llvm.amdgcn.ballot.i64(i1 %even)
  %o1 = getelementptr i8, ptr addrspace(1) %row8, i32 0
  store i64 %r1, ptr addrspace(1) %o1
  %r2 = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %o2 = getelementptr i8, ptr addrspace(1) %row8, i32 512
  store i64 %r2, ptr addrspace(1) %o2
  %large = fcmp ogt float %f, 1.0
  %small = xor i1 %large, true
  %r3 = call i64 @llvm.amdgcn.ballot.i64(i1 %large)
  %o3 = getelementptr i8, ptr addrspace(1) %row8, i32 1024
  store i64 %r3, ptr addrspace(1) %o3
  %none = xor i1 %low, true
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %none)
  %any = icmp ne i64 %votes, 0
  %wrong = or i1 %any, %small
  br i1 %wrong, label %never, label %done
never:
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 1536
  store i32 %x, ptr addrspace(1) %o4
  br label %done
done:
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
