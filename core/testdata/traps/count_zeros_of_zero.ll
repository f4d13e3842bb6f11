; count_zeros_of_zero: bit counts of zero and of narrow or wide types
; The instructions give -1 for zero and count in 32 bits.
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
  %r1 = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %o1 = getelementptr i8, ptr addrspace(1) %row8, i32 0
  store i64 %r1, ptr addrspace(1) %o1
  %r2 = call i64 @llvm.cttz.i64(i64 %x, i1 false)
  %o2 = getelementptr i8, ptr addrspace(1) %row8, i32 512
  store i64 %r2, ptr addrspace(1) %o2
  %h = trunc i64 %x to i16
  %r3 = call i16 @llvm.ctlz.i16(i16 %h, i1 false)
  %o3 = getelementptr i8, ptr addrspace(1) %row2, i32 1024
  store i16 %r3, ptr addrspace(1) %o3
  %b = trunc i64 %x to i8
  %r4 = call i8 @llvm.cttz.i8(i8 %b, i1 false)
  %o4 = getelementptr i8, ptr addrspace(1) %row1, i32 1152
  store i8 %r4, ptr addrspace(1) %o4
  %count = call i16 @llvm.ctlz.i16(i16 %h, i1 true)
  %zero = icmp eq i16 %h, 0
  %r5 = select i1 %zero, i16 -1, i16 %count
  %o5 = getelementptr i8, ptr addrspace(1) %row2, i32 1216
  store i16 %r5, ptr addrspace(1) %o5
  %w = trunc i64 %x to i32
  %lead = call i32 @llvm.ctlz.i32(i32 %w, i1 false)
  %one = icmp eq i32 %w, 1
  %r6 = select i1 %one, i32 -1, i32 %lead
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1344
  store i32 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
