; scc_across_frame_address: SCC live where an address is formed
; A scalar add for a far stack slot, or the mask code of a branch, can fall between a compare and its use.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n) #0 {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %row4 = getelementptr [4 x i8], ptr addrspace(1) %out, i32 %t
  %x.p = getelementptr i32, ptr addrspace(1) %in, i32 %t
  %x = load i32, ptr addrspace(1) %x.p
  %near = alloca [1200 x i32], addrspace(5)
  %far = alloca [1200 x i32], addrspace(5)
  %equal = icmp eq i32 %n, 7
  %a = getelementptr i32, ptr addrspace(5) %near, i32 1100
  %b = getelementptr i32, ptr addrspace(5) %far, i32 1100
  store volatile i32 %x, ptr addrspace(5) %a
  store volatile i32 %t, ptr addrspace(5) %b
  %chosen = select i1 %equal, ptr addrspace(5) %a, ptr addrspace(5) %b
  %r1 = load volatile i32, ptr addrspace(5) %chosen
  %o1 = getelementptr i8, ptr addrspace(1) %row4, i32 0
  store i32 %r1, ptr addrspace(1) %o1
  %odd = trunc i32 %x to i1
  br i1 %odd, label %then, label %done
then:
  %r2 = select i1 %equal, i32 %n, i32 99
  %o2 = getelementptr i8, ptr addrspace(1) %row4, i32 256
  store i32 %r2, ptr addrspace(1) %o2
  br label %done
done:
  %r3 = select i1 %equal, i32 55, i32 %n
  %o3 = getelementptr i8, ptr addrspace(1) %row4, i32 512
  store i32 %r3, ptr addrspace(1) %o3
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
