; A loop whose only back edge leaves an inner loop.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, i16 %a1, half %a2, i16 %a3, i32 %a4, i16 %a5, ptr addrspace(4) byref({ i8, i16, i64 }) align 16 %a6) {
entry:
  %v8 = call i32 @llvm.amdgcn.workitem.id.x()
  br label %node15
node15:
  %p18 = phi i32 [ 0, %entry ], [ %v47, %node15 ]
  %v47 = add i32 %p18, 1
  %v123 = icmp ult i32 %v8, 1
  %v124 = icmp ult i32 %v47, 5
  %v127 = and i1 %v124, %v123
  br i1 %v127, label %node15, label %node24
node24:
  %v181 = icmp eq i32 %v47, 0
  br i1 %v181, label %node172, label %node165
node165:
  %p168 = phi i32 [ 0, %node24 ], [ %v188, %node293 ], [ 0, %node176 ]
  %v188 = add i32 %p168, 1
  %v269 = icmp sle i16 %a3, 0
  br i1 %v269, label %node176, label %node169
node169:
  br label %node282
node282:
  %v304 = icmp eq i32 0, %v188
  %v314 = xor i1 %v304, true
  br i1 %v314, label %node285, label %node293
node285:
  %p286 = phi i32 [ %v188, %node282 ], [ 0, %rest342 ]
  %v331 = fcmp olt bfloat zeroinitializer, zeroinitializer
  br i1 %v331, label %node282, label %node288
node288:
  %v343 = fcmp oge half %a2, 0xHB920
  br i1 %v343, label %return341, label %rest342
return341:
  store i32 %p286, ptr addrspace(1) %out, align 4
  ret void
rest342:
  br label %node285
node293:
  br label %node165
node172:
  br label %node176
node176:
  br label %node165
}
