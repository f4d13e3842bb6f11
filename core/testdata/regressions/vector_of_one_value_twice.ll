; A tuple made of the same register twice.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %memory, <2 x i64> %a1, <2 x i64> %a2, i32 %a3, <2 x i64> %a4) {
entry:
  %v23 = fcmp uno <2 x double> zeroinitializer, zeroinitializer
  %v24 = select <2 x i1> %v23, <2 x double> <double 0x3FF8000000000000, double 0x3FF8000000000000>, <2 x double> zeroinitializer
  %v25 = bitcast <2 x double> %v24 to <2 x i64>
  store <2 x i64> %v25, ptr addrspace(1) %out, align 16
  ret void
}
