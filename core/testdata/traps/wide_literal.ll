; wide_literal: 32-bit literals in 64-bit operands
; A literal is sign-extended, zero-extended or put in the high half, depending on the instruction.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %x = load i64, ptr addrspace(1) %x.p
  %d.p = getelementptr double, ptr addrspace(1) %in, i32 %t
  %d.q = getelementptr i8, ptr addrspace(1) %d.p, i32 512
  %d = load double, ptr addrspace(1) %d.q
  %r1 = and i64 %x, 2147483648
  %o1 = getelementptr i8, ptr addrspace(1) %row8, i32 0
  store i64 %r1, ptr addrspace(1) %o1
  %r2 = xor i64 %x, -2147483648
  %o2 = getelementptr i8, ptr addrspace(1) %row8, i32 512
  store i64 %r2, ptr addrspace(1) %o2
  %r3 = add i64 %x, 4294967280
  %o3 = getelementptr i8, ptr addrspace(1) %row8, i32 1024
  store i64 %r3, ptr addrspace(1) %o3
  %r4 = or i64 %x, 1065353216
  %o4 = getelementptr i8, ptr addrspace(1) %row8, i32 1536
  store i64 %r4, ptr addrspace(1) %o4
  %less = icmp slt i64 %x, 4294967295
  %r5 = select i1 %less, i64 -17, i64 4607182418800017408
  %o5 = getelementptr i8, ptr addrspace(1) %row8, i32 2048
  store i64 %r5, ptr addrspace(1) %o5
  %above = icmp ugt i64 %x, -100
  %r6 = zext i1 %above to i32
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 2560
  store i32 %r6, ptr addrspace(1) %o6
  %n = zext i32 %t to i64
  %r7 = ashr i64 -2147483648, %n
  %o7 = getelementptr i8, ptr addrspace(1) %row8, i32 2816
  store i64 %r7, ptr addrspace(1) %o7
  %r8 = lshr i64 2147483648, %n
  %o8 = getelementptr i8, ptr addrspace(1) %row8, i32 3328
  store i64 %r8, ptr addrspace(1) %o8
  %r9 = fadd double %d, 0x4059000000000001
  %o9 = getelementptr i8, ptr addrspace(1) %row8, i32 3840
  store double %r9, ptr addrspace(1) %o9
  %r10 = fmul double %d, 0x4059000000000000
  %o10 = getelementptr i8, ptr addrspace(1) %row8, i32 4352
  store double %r10, ptr addrspace(1) %o10
  %r11 = fmul double %d, 0x0000000000000041
  %o11 = getelementptr i8, ptr addrspace(1) %row8, i32 4864
  store double %r11, ptr addrspace(1) %o11
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
