; narrow_multiply: 24-bit multiplies
; A 24-bit multiply is wrong for a 25th bit, for mixed signs, and without the high half of a wide product.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %u = and i32 %x, 16777215
  %v = and i32 %y, 16777215
  %v25 = and i32 %y, 33554431
  %s = ashr i32 %y, 8
  %s25 = ashr i32 %x, 7
  %r1 = mul i32 %u, %v25
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %r2 = mul i32 %u, %s
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %r3 = mul i32 %s25, %s
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %wu = zext i32 %u to i64
  %wv = zext i32 %v to i64
  %ws = sext i32 %s to i64
  %zs = zext i32 %s to i64
  %r4 = mul i64 %wu, %wv
  %o4 = getelementptr i8, ptr addrspace(1) %row8, i32 768
  store i64 %r4, ptr addrspace(1) %o4
  %r5 = mul i64 %wu, %ws
  %o5 = getelementptr i8, ptr addrspace(1) %row8, i32 1280
  store i64 %r5, ptr addrspace(1) %o5
  %zz = mul i64 %zs, %zs
  %r6 = lshr i64 %zz, 32
  %o6 = getelementptr i8, ptr addrspace(1) %row8, i32 1792
  store i64 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
