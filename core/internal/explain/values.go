package explain

import (
	"github.com/gfxc/gfxc/core/internal/analysis/uniform"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// value is a named IR value. from indexes Function.values from 1.
type value struct {
	name, function string
	pos            diag.Pos
	why            string
	from           int
}

// Translated notes which of the IR's values are divergent, by the analysis that later chooses their banks.
func (e *Function) Translated(f *mir.Func) {
	fn := f.IR
	e.module, e.locations = fn.Module, map[diag.Pos]ir.MD{}
	var info uniform.Info
	info.Compute(f)

	// A value that prepare split into several is divergent if any part is.
	type place struct {
		pos  diag.Pos
		name string
	}
	numbers := map[place]int{}
	owners := make([]int, len(f.Regs))
	type cause struct {
		ir.Value
		mir.Reg
	}
	var causes []cause
	for index, registers := range f.Record.Registers {
		v := ir.Value(index)
		in := fn.Inst(v)
		if in.Dbg != 0 {
			e.locations[in.Pos] = in.Dbg
		}
		if len(registers) == 0 || fn.NameOf(v) == "" {
			continue
		}
		at := place{in.Pos, "%" + fn.NameOf(v)}
		if in.Op == ir.Param {
			at.pos = fn.Pos
		}
		if numbers[at] == 0 {
			e.values = append(e.values, value{name: at.name, function: fn.Name, pos: at.pos})
			causes = append(causes, cause{})
			numbers[at] = len(e.values)
		}
		for _, r := range registers {
			if owners[r] == 0 {
				owners[r] = numbers[at]
			}
			if info.Divergent(r) {
				causes[numbers[at]-1] = cause{v, r}
			}
		}
	}
	for i, cause := range causes {
		if cause.Reg != 0 {
			way, from := trace(&info, owners, cause.Reg, i+1)
			e.values[i].why, e.values[i].from = e.why(fn, cause.Value, way, from), from
		}
	}
}

// trace follows divergence back from a register of the value numbered self, through the registers that no other
// value owns. It returns the last way that is more than an operand's, and the value that it reached, if any.
func trace(info *uniform.Info, owners []int, r mir.Reg, self int) (way uniform.Way, from int) {
	way = uniform.Operand
	for r != 0 {
		if owner := owners[r]; owner != 0 && owner != self {
			return way, owner
		}
		cause := info.CauseOf(r)
		if way == uniform.Operand {
			way = cause.Way
		}
		r = cause.From
	}
	return way, 0
}

func (e *Function) why(fn *ir.Function, v ir.Value, way uniform.Way, from int) string {
	other := "a divergent value"
	if from != 0 {
		other = e.values[from-1].name
	}
	switch in := fn.Inst(v); {
	case way == uniform.Operand:
		return "is computed from " + other
	case way == uniform.Join:
		return "depends on which way a lane went at the branch on " + other
	case way == uniform.Temporal:
		return "comes out of a loop that lanes leave at different times"
	case in.Op == ir.Param:
		return "is an argument that arrives in a VGPR"
	case fn.IntrinsicOf(in) != "":
		return "comes from llvm." + fn.IntrinsicOf(in) + ", which gives each lane its own result"
	case in.Op == ir.Call:
		return "comes from a call, which gives each lane its own result"
	case in.Op == ir.Load:
		return "is loaded from memory that may be private to each lane"
	case in.Op == ir.AtomicRMW || in.Op == ir.CmpXchg:
		return "comes from an atomic operation, in which each lane sees its own old value"
	}
	return "comes from an operation that gives each lane its own result"
}

// addValues appends the function's values, and returns the number of the divergent one at each position.
func (e *Function) addValues(to *Explanation, lineOf func(diag.Pos) int) map[diag.Pos]int {
	base := len(to.Values)
	divergentAt := map[diag.Pos]int{}
	for i, v := range e.values {
		out := Value{Name: v.name, Function: v.function, IRLine: lineOf(v.pos), Divergent: v.why != "", Why: v.why}
		if v.from != 0 {
			out.From = base + v.from
		}
		if out.Divergent {
			divergentAt[v.pos] = base + i + 1
		}
		to.Values = append(to.Values, out)
	}
	return divergentAt
}
