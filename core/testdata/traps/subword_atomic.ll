; subword_atomic: byte and halfword atomics
; They are made of word operations, which must keep the neighbours, carry into none, and compare with the right sign.
target triple = "amdgcn-amd-amdhsa"

@halves = internal addrspace(3) global [64 x i16] poison, align 4

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %bytes) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row1 = getelementptr [1 x i8], ptr addrspace(1) %out, i32 %t
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %byte = getelementptr i8, ptr addrspace(1) %bytes, i32 %t
  %b = trunc i32 %x to i8
  %c = trunc i32 %y to i8
  %r1 = atomicrmw add ptr addrspace(1) %byte, i8 %b monotonic
  %o1 = getelementptr i8, ptr addrspace(1) %row1, i32 0
  store i8 %r1, ptr addrspace(1) %o1
  %r2 = atomicrmw max ptr addrspace(1) %byte, i8 %c monotonic
  %o2 = getelementptr i8, ptr addrspace(1) %row1, i32 64
  store i8 %r2, ptr addrspace(1) %o2
  %r3 = atomicrmw nand ptr addrspace(1) %byte, i8 %b monotonic
  %o3 = getelementptr i8, ptr addrspace(1) %row1, i32 128
  store i8 %r3, ptr addrspace(1) %o3
  %now = load atomic i8, ptr addrspace(1) %byte monotonic, align 1
  %pair = cmpxchg ptr addrspace(1) %byte, i8 %now, i8 %c monotonic monotonic
  %swapped = extractvalue { i8, i1 } %pair, 1
  %r4 = zext i1 %swapped to i32
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 192
  store i32 %r4, ptr addrspace(1) %o4
  %half = getelementptr i16, ptr addrspace(3) @halves, i32 %t
  store i16 -3, ptr addrspace(3) %half
  %h = trunc i32 %y to i16
  %r5 = atomicrmw min ptr addrspace(3) %half, i16 %h monotonic
  %o5 = getelementptr i8, ptr addrspace(1) %row2, i32 448
  store i16 %r5, ptr addrspace(1) %o5
  %r6 = load i16, ptr addrspace(3) %half
  %o6 = getelementptr i8, ptr addrspace(1) %row2, i32 576
  store i16 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
