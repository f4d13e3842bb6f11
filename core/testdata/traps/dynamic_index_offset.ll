; dynamic_index_offset: a vector index with a constant part
; The variable part alone may be negative, and each lane may have its own.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %row2 = getelementptr [2 x i8], ptr addrspace(1) %out, i32 %t
  %row8 = getelementptr [8 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %back.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %back.q = getelementptr i8, ptr addrspace(1) %back.p, i32 256
  %back = load i32, ptr addrspace(1) %back.q
  %vector = load <8 x i32>, ptr addrspace(1) %in, align 16
  %index = add i32 %back, 5
  %r1 = extractelement <8 x i32> %vector, i32 %index
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %changed = insertelement <8 x i32> %vector, i32 %x, i32 %index
  %uniform = add i32 %n, 9
  %r2 = extractelement <8 x i32> %changed, i32 %uniform
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %r3 = extractelement <8 x i32> %vector, i32 %uniform
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  %halves = bitcast <8 x i32> %changed to <16 x i16>
  %r4 = extractelement <16 x i16> %halves, i32 %index
  %o4 = getelementptr i8, ptr addrspace(1) %row2, i32 768
  store i16 %r4, ptr addrspace(1) %o4
  %wide = bitcast <8 x i32> %changed to <4 x i64>
  %pair = lshr i32 %index, 1
  %r5 = extractelement <4 x i64> %wide, i32 %pair
  %o5 = getelementptr i8, ptr addrspace(1) %row8, i32 896
  store i64 %r5, ptr addrspace(1) %o5
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
