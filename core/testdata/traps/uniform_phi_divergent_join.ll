; uniform_phi_divergent_join: uniform values that meet after a divergent branch
; A phi of constants is divergent if the branch is. One with an undefined side may stay scalar only if
; its register survives the other arm.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %odd = trunc i32 %x to i1
  br i1 %odd, label %left, label %right
left:
  %l = mul i32 %n, 3
  br label %join
right:
  %r = mul i32 %n, 5
  %s = xor i32 %r, 99
  br label %join
join:
  %both = phi i32 [ 10, %left ], [ 20, %right ]
  %only.left = phi i32 [ %l, %left ], [ undef, %right ]
  %only.right = phi i32 [ poison, %left ], [ %s, %right ]
  %flag = phi i1 [ true, %left ], [ false, %right ]
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %both
  %r1 = load i32, ptr addrspace(1) %at
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %r2 = select i1 %flag, i32 %only.left, i32 %only.right
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
