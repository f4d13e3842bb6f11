package emu

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// inputs are the SGPRs that a function reads before any line that writes them.
type inputs struct {
	all scalarSet
	// pointers are those that are the base of a scalar load.
	pointers []asm.Reg
	// setsFlatScratch is set if the function writes FLAT_SCRATCH.
	setsFlatScratch bool
}

// inferred returns a kernel for code without a descriptor, as llvm-objdump prints it, and a sentence
// on what was assumed. The last input that is the base of a load is taken to point to the arguments,
// and the other registers lie around it in the ABI's order.
func inferred(p *asm.Program, f *asm.Function) (*kernel, string) {
	k, t := undescribed(p, f), p.Target
	k.countRegisters(p)
	k.vgprs, k.Pos = max(k.vgprs, 3), p.Insts[f.First].Pos
	in := findInputs(p, f, k)
	fields := map[string]int64{"user_sgpr_kernarg_segment_ptr": 1, "system_vgpr_workitem_id": 2}
	k.Fields = fields

	arguments := slices.Max(append(in.pointers, 0))
	before := arguments
	hasResource := !t.Has(target.ArchitectedFlatScratch) && before >= 4
	if hasResource {
		fields["user_sgpr_private_segment_buffer"], before = 1, before-4
	}
	if before > 4 {
		diag.Fail(k.Pos, "%s has no descriptor, and its code does not show where its arguments arrive", f.Name)
	}
	fields["user_sgpr_dispatch_ptr"], fields["user_sgpr_queue_ptr"] = int64(min(before/2, 1)), int64(before/4)
	note := fmt.Sprintf("%s has no descriptor: assuming that %s points to its arguments", f.Name, arguments.Name(2))

	first, ids := in.workgroupIDs(arguments+2, t, fields), 3
	if hasResource && (in.all.has(0) || in.setsFlatScratch) {
		// The wave's offset in scratch follows the ids that the kernel has.
		for fields["system_sgpr_private_segment_wavefront_offset"] = 1; ids > 1 && !in.all.has(first+asm.Reg(ids)); {
			ids--
		}
	}
	fields["user_sgpr_count"] = int64(first)
	fields["system_sgpr_workgroup_id_y"], fields["system_sgpr_workgroup_id_z"] = int64(ids/2), int64(ids/3)
	if !t.Has(target.ArchitectedSGPRs) {
		note += fmt.Sprintf(" and that the workgroup ids start at %s", first.Name(1))
	}
	return k, note
}

// workgroupIDs returns the register of the first id, given the first one after the arguments' pointer.
// It enables the set-up of flat scratch if that lies between them.
func (in *inputs) workgroupIDs(next asm.Reg, t *target.Target, fields map[string]int64) asm.Reg {
	if t.Has(target.UserSGPRInit16Bug) && t.WaveSize == 32 { // the ids are padded to end at s15
		for next = 13; next < 15 && !in.all.has(next); {
			next++
		}
		return next
	}
	if !in.setsFlatScratch {
		return next
	}
	if fields["user_sgpr_flat_scratch_init"] = 1; !in.all.has(next) {
		fields["user_sgpr_dispatch_id"], next = 1, next+2
	}
	return next + 2
}

func findInputs(p *asm.Program, f *asm.Function, k *kernel) (found inputs) {
	m := newMachine(p, k, Options{})
	var written scalarSet
	for i := f.First; i < f.End; i++ {
		var in *inst
		if diag.Catch(func() { in = m.decode(&p.Insts[i]) }) != nil {
			continue
		}
		unwritten := in.named.without(written)
		if in.is(smem) && in.access != nil && in.access.address.count == 2 && unwritten.has(in.access.address.reg) {
			found.pointers = append(found.pointers, in.access.address.reg)
		}
		found.all, written = found.all.or(unwritten), written.or(in.written)
		if in.dst.reg&^1 == asm.FlatScratch || in.is(setsMode) && in.immediate&63 == hwScratchLow {
			found.setsFlatScratch = true
		}
	}
	return found
}
