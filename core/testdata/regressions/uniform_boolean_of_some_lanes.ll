; A uniform boolean has bits only for the lanes that ran a region. The others must not decide a scalar select.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) noalias %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %few = icmp ult i32 %id, 3
  %a = load i32, ptr addrspace(1) %in
  br i1 %few, label %region, label %join
region:
  store i32 1, ptr addrspace(1) %at
  %f = uitofp i32 %a to double
  %large = fcmp ogt double %f, 1.0
  br label %join
join:
  %p = phi i1 [ poison, %entry ], [ %large, %region ]
  %odd = trunc i32 %a to i1
  %differs = xor i1 %p, %odd
  %x = select i1 %differs, i32 %a, i32 77
  %y = mul i32 %x, %x
  %z = mul i32 %y, %x
  %w = mul i32 %z, %y
  %kept = select i1 %few, i32 %w, i32 0
  store i32 %kept, ptr addrspace(1) %at
  ret void
}
