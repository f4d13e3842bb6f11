; Neighbouring lanes update the bytes and halves of the same words.
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %b = trunc i32 %id to i8
  %h = trunc i32 %id to i16
  %bytes = getelementptr i8, ptr addrspace(1) %out, i32 %id
  %old = atomicrmw sub ptr addrspace(1) %bytes, i8 200 monotonic
  atomicrmw xor ptr addrspace(1) %bytes, i8 %b syncscope("agent") monotonic, !amdgpu.no.fine.grained.memory !0
  atomicrmw and ptr addrspace(1) %bytes, i8 247 monotonic
  atomicrmw min ptr addrspace(1) %bytes, i8 60 monotonic
  %halves = getelementptr [8 x i16], ptr addrspace(1) %out, i32 1, i32 %id
  atomicrmw nand ptr addrspace(1) %halves, i16 %h acq_rel
  atomicrmw udec_wrap ptr addrspace(1) %halves, i16 65530 monotonic
  %swapped = getelementptr [48 x i8], ptr addrspace(1) %out, i32 1, i32 %id
  %pair = cmpxchg ptr addrspace(1) %swapped, i8 12, i8 %old seq_cst monotonic
  %success = extractvalue { i8, i1 } %pair, 1
  %seen = extractvalue { i8, i1 } %pair, 0
  %report = select i1 %success, i8 255, i8 %seen
  %reports = getelementptr i8, ptr addrspace(1) %swapped, i32 16
  store i8 %report, ptr addrspace(1) %reports
  %total = getelementptr i32, ptr addrspace(1) %out, i32 20
  atomicrmw fsub ptr addrspace(1) %total, float 2.0 monotonic
  %count = getelementptr i32, ptr addrspace(1) %out, i32 21
  atomicrmw uinc_wrap ptr addrspace(1) %count, i32 24 monotonic
  %pairs = getelementptr i32, ptr addrspace(1) %out, i32 22
  atomicrmw fadd ptr addrspace(1) %pairs, <2 x half> <half 1.0, half 2.0> monotonic
  ret void
}

!0 = !{}
