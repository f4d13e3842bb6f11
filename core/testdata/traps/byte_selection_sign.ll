; byte_selection_sign: bytes picked by permutes, SDWA and conversions
; A byte that an arithmetic shift or a sign extension filled is not a byte of the source, nor zero.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %y.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %y.q = getelementptr i8, ptr addrspace(1) %y.p, i32 256
  %y = load i32, ptr addrspace(1) %y.q
  %top = ashr i32 %x, 24
  %fill = and i32 %top, 65280
  %low = and i32 %y, 255
  %r1 = or i32 %fill, %low
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %b = trunc i32 %x to i8
  %s = sext i8 %b to i16
  %z = zext i16 %s to i32
  %high = shl i32 %y, 16
  %r2 = or i32 %high, %z
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  %moved = shl i32 %x, 8
  %down = lshr i32 %moved, 16
  %second = and i32 %down, 255
  %r3 = uitofp i32 %second to float
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store float %r3, ptr addrspace(1) %o3
  %r4 = sitofp i8 %b to float
  %o4 = getelementptr i8, ptr addrspace(1) %row4, i32 768
  store float %r4, ptr addrspace(1) %o4
  %fill.byte = lshr i32 %fill, 8
  %r5 = uitofp i32 %fill.byte to float
  %o5 = getelementptr i8, ptr addrspace(1) %row4, i32 1024
  store float %r5, ptr addrspace(1) %o5
  %mixed = mul i32 %top, %low
  %r6 = add i32 %mixed, %z
  %o6 = getelementptr i8, ptr addrspace(1) %row4, i32 1280
  store i32 %r6, ptr addrspace(1) %o6
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
