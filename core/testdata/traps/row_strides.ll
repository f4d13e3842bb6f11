; row_strides: addresses that go down a matrix whose pitch has 64 bits, found from the row before.
; The pitch is negative, the counter falls, lanes leave at different times, and one address outlives the loop.
; After it, an "or disjoint" is poison in odd lanes, which do not use it, beside a sum that they do use.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i64 %pitch) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %t to i64
  %column = and i64 %lane, 3
  %end = getelementptr i32, ptr addrspace(1) %in, i64 90
  %third = urem i64 %lane, 3
  %stop = shl i64 %third, 1
  br label %loop
loop:
  %row = phi i64 [ 8, %entry ], [ %before, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %both, %loop ]
  %row1 = add i64 %row, 1
  %at1 = mul i64 %pitch, %row1
  %index1 = add i64 %column, %at1
  %p1 = getelementptr i32, ptr addrspace(1) %end, i64 %index1
  %x1 = load i32, ptr addrspace(1) %p1
  %row2 = add i64 %row, 2
  %at2 = mul i64 %row2, %pitch
  %index2 = add i64 %at2, %column
  %p2 = getelementptr i32, ptr addrspace(1) %end, i64 %index2
  %x2 = load i32, ptr addrspace(1) %p2
  %scaled = mul i32 %sum, 3
  %first = add i32 %scaled, %x1
  %both = xor i32 %first, %x2
  %before = add i64 %row, -2
  %done = icmp eq i64 %row, %stop
  br i1 %done, label %after, label %loop
after:
  %last = load i32, ptr addrspace(1) %p1
  %start = and i64 %lane, 7
  %wide = add i64 %start, %pitch
  %from = sub i64 %wide, %pitch
  %or = or disjoint i64 %from, 1
  %or.at = mul i64 %or, %pitch
  %or.p = getelementptr i32, ptr addrspace(1) %end, i64 %or.at
  %plus = add i64 %from, 2
  %plus.at = mul i64 %plus, %pitch
  %plus.p = getelementptr i32, ptr addrspace(1) %end, i64 %plus.at
  %odd = trunc i64 %lane to i1
  %chosen = select i1 %odd, ptr addrspace(1) %plus.p, ptr addrspace(1) %or.p
  %near = load i32, ptr addrspace(1) %chosen
  %r0 = insertelement <3 x i32> poison, i32 %both, i32 0
  %r1 = insertelement <3 x i32> %r0, i32 %last, i32 1
  %r2 = insertelement <3 x i32> %r1, i32 %near, i32 2
  %to = getelementptr [3 x i32], ptr addrspace(1) %out, i32 %t
  store <3 x i32> %r2, ptr addrspace(1) %to, align 4
  ret void
}
