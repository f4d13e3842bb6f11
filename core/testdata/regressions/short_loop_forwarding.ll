; A loop so short that the vector pipeline holds one instruction twice, on both sides of a change of EXEC.
target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(4) %in, ptr addrspace(1) %memory, i64 %a1, i32 %a2, i32 %a3, i32 %a4) {
entry:
  %v5 = call i32 @llvm.amdgcn.workitem.id.x()
  %v28 = icmp eq i32 %v5, 0
  %v29 = trunc i64 %a1 to i48
  br i1 %v28, label %node22, label %node15
node15:
  br label %node22
node22:
  %p24 = phi i48 [ %v29, %entry ], [ 0, %node15 ]
  %v63 = icmp ne i48 %p24, 0
  br label %node73
node70:
  br label %out85
node73:
  br label %node70
out85:
  br i1 %v63, label %node191, label %node186
node186:
  %v202 = add i32 0, 1
  br label %node191
node191:
  %p193 = phi i32 [ 0, %out85 ], [ %v202, %node186 ]
  br label %node194
node194:
  %p195 = phi i32 [ 0, %node191 ], [ %v232, %node194 ]
  %p196 = phi half [ zeroinitializer, %node191 ], [ 0xHC0FF, %node194 ]
  %p197 = phi i32 [ -333391657, %node191 ], [ %v226, %node194 ]
  %p198 = phi i32 [ %p193, %node191 ], [ %v226, %node194 ]
  %v226 = add i32 %p198, 1
  %v227 = icmp ult i32 %v226, 5
  %v228 = fcmp oeq half %p196, 0xH8400
  %v229 = or i1 %v63, %v228
  %v230 = and i1 %v227, %v229
  %v231 = mul i32 %p195, 16777619
  %v232 = add i32 %v231, %p197
  br i1 %v230, label %node194, label %out199
out199:
  %v251 = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %v5
  store i32 %v232, ptr addrspace(1) %v251, align 4
  ret void
}
