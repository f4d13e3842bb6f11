package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// growthSteps are repeated to make a long kernel. Each turns %x.{this} into %x.{next}.
var growthSteps = []struct{ name, step string }{
	{"arithmetic", `
  %product.{this} = mul i32 %x.{this}, %lane
  %high.{this} = lshr i32 %product.{this}, 11
  %x.{next} = sub i32 %high.{this}, %x.{this}`},
	{"memory", `
  %address.{this} = getelementptr [64 x i32], ptr addrspace(1) %mine, i32 {next}
  %old.{this} = load i32, ptr addrspace(1) %address.{this}
  %x.{next} = xor i32 %old.{this}, %x.{this}
  store i32 %x.{next}, ptr addrspace(1) %address.{this}`},
	{"divergent branches", `
  br label %test.{this}
test.{this}:
  %small.{this} = icmp slt i32 %x.{this}, {next}
  br i1 %small.{this}, label %count.{this}, label %join.{this}
count.{this}:
  %ticket.{this} = atomicrmw xchg ptr addrspace(1) %mine, i32 %x.{this} monotonic
  br label %join.{this}
join.{this}:
  %x.{next} = phi i32 [ %ticket.{this}, %count.{this} ], [ %x.{this}, %test.{this} ]`},
}

func longKernel(step string, count int) []byte {
	kernel := []byte(`define amdgpu_kernel void @long(ptr addrspace(1) %data, i32 %x.0) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(1) %data, i32 %lane`)
	for i := range count {
		kernel = append(kernel, strings.NewReplacer("{this}", strconv.Itoa(i), "{next}", strconv.Itoa(i+1)).Replace(step)...)
	}
	return fmt.Appendf(kernel, "\n  store i32 %%x.%d, ptr addrspace(1) %%mine\n  ret void\n}\n", count)
}

func benchGrowth() error {
	for _, shape := range growthSteps {
		var times [2]float64
		for i, count := range [...]int{2000, 20000} {
			file := benchDir + "/long.ll"
			if err := os.WriteFile(file, longKernel(shape.step, count), 0o644); err != nil {
				return err
			}
			took, err := compileTime(native, file, benchFlags)
			if err != nil {
				return err
			}
			times[i] = milliseconds(took)
		}
		figure("Time for ten times the input, "+shape.name, "%.1fx (%.0f ms, then %.0f ms)", times[1]/times[0], times[0], times[1])
	}
	return nil
}
