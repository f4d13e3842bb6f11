package emu

import (
	"fmt"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// dynamicStack is the scratch that a lane gets beyond its fixed size if the stack's depth is unknown.
const dynamicStack = 64 << 10

// kernel is what a descriptor says of the function that is launched.
type kernel struct {
	*asm.Kernel
	entry int
	// endsAt marks the instructions that start a function, which no other may run into.
	endsAt   []bool
	isShader bool
	waveSize int
	mode     uint32

	vgprs, agprs, sgprs int
	vcc, flatScratch    bool
	// scratch is in bytes for each lane, and lds for the workgroup.
	scratch, lds int
}

// undescribed returns a function with the most registers and the usual modes, for code with no descriptor.
func undescribed(p *asm.Program, f *asm.Function) *kernel {
	t := p.Target
	k := &kernel{
		Kernel: &asm.Kernel{Name: f.Name}, entry: f.First, endsAt: make([]bool, len(p.Insts)),
		waveSize: t.WaveSize, mode: 15<<alu.ModeDenormal32 | 1<<alu.ModeDX10Clamp | 1<<alu.ModeIEEE,
		vgprs: 1, sgprs: int(asm.VCC), vcc: true, flatScratch: true, scratch: dynamicStack, lds: t.MaxLDS(),
	}
	for _, other := range p.Functions {
		if other.First < len(p.Insts) {
			k.endsAt[other.First] = true
		}
	}
	return k
}

// countRegisters declares the vector registers that the program names.
func (k *kernel) countRegisters(p *asm.Program) {
	for i := range p.Insts {
		for in := &p.Insts[i]; in != nil; in = in.Dual {
			for _, o := range in.Operands {
				switch end := int(o.Reg) + int(o.Count); {
				case o.Reg >= asm.A0:
					k.agprs = max(k.agprs, end-int(asm.A0))
				case o.Reg >= asm.V0:
					k.vgprs = max(k.vgprs, end-int(asm.V0))
				}
			}
		}
	}
}

func described(p *asm.Program, descriptor *asm.Kernel) *kernel {
	f, t := p.Function(descriptor.Name), p.Target
	if f == nil || f.First == f.End {
		diag.Fail(descriptor.Pos, "the kernel %s has a descriptor but no code", descriptor.Name)
	}
	k := undescribed(p, f)
	k.Kernel = descriptor
	if k.waveSize = 64; t.Has(target.Wave32) && k.Field("wavefront_size32", 2-t.WaveSize/32) != 0 {
		k.waveSize = 32
	}
	k.vgprs, k.sgprs = k.Field("next_free_vgpr", 0), k.Field("next_free_sgpr", 0)
	if t.Has(target.GFX90AInsts) {
		first := k.Field("accum_offset", 4)
		k.vgprs, k.agprs = min(k.vgprs, first), max(k.vgprs-first, 0)
	} else if t.Has(target.AGPRs) {
		k.agprs = k.vgprs
	}
	if k.vgprs = max(k.vgprs, 1); k.vgprs > 256 || k.agprs > 256 {
		diag.Fail(k.Pos, "the descriptor declares more vector registers than the limit of 256")
	}
	if !t.Has(target.GFX10Insts) { // from RDNA on, every wave has these
		k.vcc, k.flatScratch = k.Field("reserve_vcc", 1) != 0, k.Field("reserve_flat_scratch", 1) != 0
	}
	k.lds, k.scratch = k.Field("group_segment_fixed_size", 0), k.Field("private_segment_fixed_size", 0)
	if k.Field("uses_dynamic_stack", 0) != 0 {
		k.scratch += dynamicStack
	}
	if k.scratch > maxLaneScratch {
		diag.Fail(k.Pos, "the kernel needs %d bytes of scratch for each lane, past the limit of %d", k.scratch, maxLaneScratch)
	}
	if t.Has(target.ArchitectedFlatScratch) && k.Field("enable_private_segment", 0) == 0 {
		k.scratch = 0
	}
	k.mode = uint32(k.Field("float_round_mode_32", 0)&3<<alu.ModeRound32 | k.Field("float_round_mode_16_64", 0)&3<<alu.ModeRound64 |
		k.Field("float_denorm_mode_32", 0)&3<<alu.ModeDenormal32 | k.Field("float_denorm_mode_16_64", 3)&3<<alu.ModeDenormal64 |
		k.Field("dx10_clamp", 1)&1<<alu.ModeDX10Clamp | k.Field("ieee_mode", 1)&1<<alu.ModeIEEE |
		k.Field("fp16_overflow", 0)&1<<alu.ModeF16Clamp)
	k.skipPreloadHeader(p, f)
	return k
}

// skipPreloadHeader enters a kernel that has preloaded arguments after its first 256 bytes, which
// load them for firmware that cannot.
func (k *kernel) skipPreloadHeader(p *asm.Program, f *asm.Function) {
	if k.Field("user_sgpr_kernarg_preload_length", 0) == 0 {
		return
	}
	var found bool
	if k.entry, found = p.At(p.Insts[f.First].Address + 256); !found || k.entry >= f.End {
		diag.Fail(k.Pos, "a kernel with preloaded arguments is entered 256 bytes in, and %s has no instruction there", k.Name)
	}
}

// undeclared returns the limit that some registers exceed, in words, or "".
func (k *kernel) undeclared(u use) string {
	const format = "the %d %s that the descriptor declares"
	switch end := int(u.end()); {
	case u.reg >= asm.A0 && end-int(asm.A0) > k.agprs:
		return fmt.Sprintf(format, k.agprs, "AGPRs")
	case u.reg >= asm.V0 && u.reg < asm.A0 && end-int(asm.V0) > k.vgprs:
		return fmt.Sprintf(format, k.vgprs, "VGPRs")
	case u.reg < asm.VCC && end > k.sgprs:
		return fmt.Sprintf(format, k.sgprs, "SGPRs")
	case u.reg&^1 == asm.VCC && !k.vcc, u.reg&^1 == asm.FlatScratch && !k.flatScratch:
		return "the registers that the descriptor reserves"
	}
	return ""
}

// findKernel returns the named kernel, or the only one if name is empty. A function with no descriptor
// is taken for a kernel if the module has none at all.
func findKernel(p *asm.Program, name string, pos diag.Pos) (descriptor *asm.Kernel, f *asm.Function) {
	var names []string
	for i := range p.Kernels {
		if k := &p.Kernels[i]; k.Name == name || name == "" && len(p.Kernels) == 1 {
			return k, nil
		}
		names = append(names, p.Kernels[i].Name)
	}
	for i := range p.Functions {
		if candidate := &p.Functions[i]; len(p.Kernels) == 0 && endsProgram(p, candidate) {
			if f = candidate; f.Name == name {
				return nil, f
			}
			names = append(names, f.Name)
		}
	}
	switch {
	case len(names) == 0:
		diag.Fail(pos, "the module has no kernel")
	case len(names) == 1 && name == "":
		return nil, f
	case len(names) > 8:
		names = append(names[:8], "...")
	}
	if name == "" {
		diag.Fail(pos, `the launch needs a "kernel": the module has %s`, strings.Join(names, ", "))
	}
	diag.Fail(pos, "the module has no kernel %q; it has %s", name, strings.Join(names, ", "))
	return nil, nil
}

func endsProgram(p *asm.Program, f *asm.Function) bool {
	for i := f.First; i < f.End; i++ {
		if p.Insts[i].Opcode == "s_endpgm" {
			return true
		}
	}
	return false
}
