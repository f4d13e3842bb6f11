; A scalar tuple of 32 dwords must keep clear of the stack's resource and pointers, however few SGPRs the waves allow.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, half %a1, float %a2, <4 x i32> %a3, i32 %a4, float %a5) "amdgpu-waves-per-eu"="8" {
entry:
  %v37 = load i64, ptr addrspace(1) %in, align 8
  %v71 = alloca [8 x <4 x i32>], align 16, addrspace(5)
  store <4 x i32> %a3, ptr addrspace(5) %v71, align 8
  %v73 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 1
  store <4 x i32> %a3, ptr addrspace(5) %v73, align 8
  %v74 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 2
  store <4 x i32> %a3, ptr addrspace(5) %v74, align 8
  %v75 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 3
  store <4 x i32> %a3, ptr addrspace(5) %v75, align 8
  %v76 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 4
  store <4 x i32> %a3, ptr addrspace(5) %v76, align 8
  %v77 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 5
  store <4 x i32> <i32 -65536, i32 1828650680, i32 -1428943325, i32 977759>, ptr addrspace(5) %v77, align 8
  %v78 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 6
  store <4 x i32> %a3, ptr addrspace(5) %v78, align 8
  %v79 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i32 7
  store <4 x i32> %a3, ptr addrspace(5) %v79, align 8
  %v85 = and i64 %v37, 7
  %v86 = getelementptr inbounds [8 x <4 x i32>], ptr addrspace(5) %v71, i32 0, i64 %v85
  %v87 = load <4 x i32>, ptr addrspace(5) %v86, align 8
  %v160 = icmp eq <4 x i32> %v87, <i32 0, i32 0, i32 0, i32 0>
  %v164 = add i32 0, 1
  %v165 = alloca i32, i32 %v164, align 16, addrspace(5)
  store i32 0, ptr addrspace(5) %v165, align 4
  %v213 = bitcast <4 x i1> %v160 to i4
  %v214 = zext i4 %v213 to i32
  store i32 %v214, ptr addrspace(1) %out, align 4
  ret void
}
