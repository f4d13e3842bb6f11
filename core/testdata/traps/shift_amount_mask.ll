; shift_amount_mask: a mask dropped from a shift amount
; Hardware masks an amount to the width of the instruction, which need not be that of the type.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %row1 = getelementptr [1 x i8], ptr addrspace(1) %out, i32 %t
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i64, ptr addrspace(1) %in, i32 %t
  %x = load i64, ptr addrspace(1) %x.p
  %n = zext i32 %t to i64
  %n31 = and i64 %n, 31
  %r1 = shl i64 %x, %n31
  %o1 = getelementptr i8, ptr addrspace(1) %row8, i32 0
  store i64 %r1, ptr addrspace(1) %o1
  %n32 = or i64 %n, 32
  %r2 = ashr i64 %x, %n32
  %o2 = getelementptr i8, ptr addrspace(1) %row8, i32 512
  store i64 %r2, ptr addrspace(1) %o2
  %h = trunc i64 %x to i16
  %m = trunc i32 %t to i16
  %m15 = and i16 %m, 15
  %r3 = lshr i16 %h, %m15
  %o3 = getelementptr i8, ptr addrspace(1) %row2, i32 1024
  store i16 %r3, ptr addrspace(1) %o3
  %r4 = call i16 @llvm.fshl.i16(i16 %h, i16 %m, i16 %m)
  %o4 = getelementptr i8, ptr addrspace(1) %row2, i32 1152
  store i16 %r4, ptr addrspace(1) %o4
  %b = trunc i64 %x to i8
  %k = trunc i32 %t to i8
  %k7 = and i8 %k, 7
  %r5 = ashr i8 %b, %k7
  %o5 = getelementptr i8, ptr addrspace(1) %row1, i32 1280
  store i8 %r5, ptr addrspace(1) %o5
  %w = trunc i64 %x to i32
  %r6 = call i32 @llvm.fshl.i32(i32 %w, i32 %t, i32 %t)
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1344
  store i32 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
