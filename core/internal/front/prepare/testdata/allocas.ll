; A union read at other widths than it was written, a struct copied whole, a pointer kept in an alloca,
; and a variable carried around a loop.
%pair = type { i16, <2 x float> }

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %union = alloca i64, addrspace(5)
  %a = alloca %pair, addrspace(5)
  %b = alloca %pair, addrspace(5)
  %sum = alloca i32, addrspace(5)
  %where = alloca ptr, addrspace(5)
  %flag = alloca i1, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store i64 81985529216486895, ptr addrspace(5) %union
  %third = getelementptr i8, ptr addrspace(5) %union, i32 3
  %byte = trunc i32 %id to i8
  store i8 %byte, ptr addrspace(5) %third
  %middle = getelementptr i16, ptr addrspace(5) %union, i32 1
  %bits = load i32, ptr addrspace(5) %middle, align 2
  store %pair { i16 7, <2 x float> <float 1.0, float 2.0> }, ptr addrspace(5) %a
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %b, ptr addrspace(5) %a, i32 16, i1 false)
  %second = getelementptr %pair, ptr addrspace(5) %b, i32 0, i32 1, i32 1
  %two = load i32, ptr addrspace(5) %second
  %flat = addrspacecast ptr addrspace(5) %sum to ptr
  store ptr %flat, ptr addrspace(5) %where
  store i32 %two, ptr addrspace(5) %sum
  store i1 false, ptr addrspace(5) %flag
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = load i1, ptr addrspace(5) %flag
  %even = xor i1 %odd, true
  store i1 %even, ptr addrspace(5) %flag
  br i1 %odd, label %add, label %latch

add:
  %p = load ptr, ptr addrspace(5) %where
  %old = load i32, ptr %p
  %new = add i32 %old, %bits
  store i32 %new, ptr %p
  br label %latch

latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %id
  br i1 %more, label %loop, label %exit

exit:
  %total = load i32, ptr addrspace(5) %sum
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %total, ptr addrspace(1) %slot
  ret void
}
