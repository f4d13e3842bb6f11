; borrow_fold: borrow-out changed by folding a subtraction
; (x-y)-borrow as one subtract-with-borrow has the same difference but another borrow-out.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %z.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %z.q = getelementptr i8, ptr addrspace(1) %z.p, i32 512
  %z = load i32, ptr addrspace(1) %z.q
  %c = icmp slt i32 %z, 0
  %one = zext i1 %c to i32
  %minus = sext i1 %c to i32
  %d = sub i32 %x, %y
  %a = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %d, i32 %one)
  %r1 = extractvalue { i32, i1 } %a, 0
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %ab = extractvalue { i32, i1 } %a, 1
  %r2 = zext i1 %ab to i32
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %b = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %d, i32 %minus)
  %r3 = extractvalue { i32, i1 } %b, 0
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %bb = extractvalue { i32, i1 } %b, 1
  %r4 = zext i1 %bb to i32
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %r4, ptr addrspace(1) %o4
  %e = add i32 %x, %minus
  %r5 = sub i32 %y, %e
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store i32 %r5, ptr addrspace(1) %o5
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
