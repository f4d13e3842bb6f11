; load_overtakes_write: a load in flight into a register that is written again
; A result that one path never reads is still on its way, and LDS and scalar loads share a counter but not an order.
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(4) %table) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %own = getelementptr i32, ptr addrspace(3) @shared, i32 %t
  store i32 %x, ptr addrspace(3) %own
  %other = xor i32 %t, 1
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %other
  %slow = load volatile <2 x i32>, ptr addrspace(1) %at, align 4
  %local = load volatile i32, ptr addrspace(3) %own
  %scalar = load i32, ptr addrspace(4) %table
  %early = load i32, ptr addrspace(1) %at
  %odd = trunc i32 %local to i1
  br i1 %odd, label %replace, label %done
replace:
  %computed = mul i32 %y, %scalar
  br label %done
done:
  %r1 = phi i32 [ %early, %entry ], [ %computed, %replace ]
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %r2 = extractelement <2 x i32> %slow, i32 0
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
