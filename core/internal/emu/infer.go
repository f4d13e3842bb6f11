package emu

import (
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/target"
)

// inferred returns a kernel for code without a descriptor, as llvm-objdump prints it, and a sentence
// on what was assumed. The set-up is read from the SGPRs that the code uses before it writes them:
// the last pair that is the base of a load points to the arguments, and workgroup ids follow.
func inferred(p *asm.Program, f *asm.Function) (*kernel, string) {
	k := undescribed(p, f)
	k.countRegisters(p)
	k.vgprs = max(k.vgprs, 3)
	k.Pos = p.Insts[f.First].Pos
	pointers, values := liveIn(p, f, k)
	fields := map[string]int64{"user_sgpr_kernarg_segment_ptr": 1, "system_vgpr_workitem_id": 2}
	k.Fields = fields
	arguments := asm.Reg(0)
	if len(pointers) > 0 {
		arguments = slices.Max(pointers)
	}
	before := arguments
	if !p.Target.Has(target.ArchitectedFlatScratch) && before >= 4 {
		fields["user_sgpr_private_segment_buffer"], before = 1, before-4
	}
	if before > 4 {
		diag.Fail(k.Pos, "%s has no descriptor, and its code does not show where its arguments arrive", f.Name)
	}
	fields["user_sgpr_dispatch_ptr"], fields["user_sgpr_queue_ptr"] = int64(min(before/2, 1)), int64(before/4)
	note := fmt.Sprintf("%s has no descriptor: assuming that %s points to its arguments", f.Name, arguments.Name(2))

	ids := slices.DeleteFunc(values, func(r asm.Reg) bool { return r < arguments+2 })
	if len(ids) > 0 && !p.Target.Has(target.ArchitectedSGPRs) {
		fields["user_sgpr_count"] = int64(slices.Min(ids))
		note += fmt.Sprintf(" and that the workgroup ids start at %s", slices.Min(ids).Name(1))
	}
	fields["system_sgpr_workgroup_id_y"], fields["system_sgpr_workgroup_id_z"] = 1, 1
	return k, note
}

// liveIn returns the SGPRs that a function reads before any line that writes them: the bases of scalar
// loads, and the rest.
func liveIn(p *asm.Program, f *asm.Function, k *kernel) (pointers, values []asm.Reg) {
	m := newMachine(p, k, Options{})
	var written scalarSet
	for i := f.First; i < f.End; i++ {
		var in *inst
		if diag.Catch(func() { in = m.decode(&p.Insts[i]) }) != nil {
			continue
		}
		for _, u := range in.uses {
			switch {
			case u.role&readsScalar == 0 || u.reg >= asm.VCC || written.has(u.reg):
			case in.is(smem) && u.count == 2:
				pointers = append(pointers, u.reg)
			default:
				values = append(values, u.reg)
			}
		}
		written = written.or(in.written)
	}
	return pointers, values
}
