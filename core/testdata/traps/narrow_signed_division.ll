; narrow_signed_division: signed division done in fewer bits
; The least value over -1 needs one bit more than its operands, and a float quotient can overshoot.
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
  %xs = shl i32 %x, 8
  %a = ashr i32 %xs, 8
  %ys = shl i32 %y, 8
  %b = ashr i32 %ys, 8
  %r1 = sdiv i32 %a, %b
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %r2 = srem i32 %a, %b
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %wa = sext i32 %xs to i64
  %wb = sext i32 %y to i64
  %r3 = sdiv i64 %wa, %wb
  %o3 = getelementptr i8, ptr addrspace(1) %row8, i32 512
  store i64 %r3, ptr addrspace(1) %o3
  %r4 = srem i64 %wa, %wb
  %o4 = getelementptr i8, ptr addrspace(1) %row8, i32 1024
  store i64 %r4, ptr addrspace(1) %o4
  %ua = zext i32 %x to i64
  %r5 = sdiv i64 %ua, %wb
  %o5 = getelementptr i8, ptr addrspace(1) %row8, i32 1536
  store i64 %r5, ptr addrspace(1) %o5
  %r6 = udiv i64 %wa, %wb
  %o6 = getelementptr i8, ptr addrspace(1) %row8, i32 2048
  store i64 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
