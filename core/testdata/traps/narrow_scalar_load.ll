; narrow_scalar_load: bytes and halfwords read by scalar loads
; A scalar load drops the low bits of its address, and kernel arguments share words.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i8 %a, i8 %b, i16 %c, i32 %n, ptr addrspace(4) %table) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %sa = sext i8 %a to i32
  %zb = zext i8 %b to i32
  %sc = sext i16 %c to i32
  %ab = mul i32 %sa, %zb
  %abc = add i32 %ab, %sc
  %r1 = xor i32 %abc, %x
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %at = getelementptr i8, ptr addrspace(4) %table, i32 %n
  %byte = load i8, ptr addrspace(4) %at
  %r2 = sext i8 %byte to i32
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %r3 = load i32, ptr addrspace(4) %at, align 1
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %next = getelementptr i8, ptr addrspace(4) %at, i32 1
  %r4 = load i32, ptr addrspace(4) %next, align 4
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store i32 %r4, ptr addrspace(1) %o4
  %odd = getelementptr i8, ptr addrspace(4) %table, i32 6
  %r5 = load i64, ptr addrspace(4) %odd, align 2
  %o5 = getelementptr i8, ptr addrspace(1) %row8, i32 1024
  store i64 %r5, ptr addrspace(1) %o5
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
