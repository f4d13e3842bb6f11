package mir

import "github.com/gfxc/gfxc/core/internal/slab"

// renumbering maps old numbers to new ones.
type renumbering struct{ regs, instrs []int32 }

// Compact closes the gaps that removed code has left among the numbers of virtual registers and
// instructions, if they are most of those numbers. Later passes size their tables by them. The order stays
// as it is, so the code does not change. Explanations and pasted MIR refer to the numbers, and keep theirs.
func (f *Func) Compact() {
	const fewestWorthwhile = 1024
	if len(f.Regs) < fewestWorthwhile || f.Explaining() || f.Pasted != nil {
		return
	}
	kept := 0
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			kept++
		}
	}
	if 2*kept > f.NumInstrs() {
		return
	}
	to := Shared[renumbering](f)
	to.regs, to.instrs = slab.Zeroed(to.regs, len(f.Regs)), slab.Zeroed(to.instrs, f.NumInstrs())
	to.regs[0] = 1
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			to.instrs[in.ID] = 1
			for _, o := range in.Ops {
				if o.Reg.IsVirtual() {
					to.regs[o.Reg] = 1
				}
			}
		}
	}
	regs := f.Regs[:0]
	for r, used := range to.regs {
		if used != 0 {
			regs = append(regs, f.Regs[r])
		}
	}
	f.Regs, f.numInstrs = regs, rank(to.instrs)
	rank(to.regs)
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			in.ID = to.instrs[in.ID]
			for i := range in.Ops {
				if o := &in.Ops[i]; o.Reg.IsVirtual() {
					o.Reg = Reg(to.regs[o.Reg])
				}
			}
		}
	}
}

// rank replaces each of a list of zeros and ones by the sum of those before it, and returns the sum of all.
func rank(marks []int32) (sum int32) {
	for i, mark := range marks {
		marks[i], sum = sum, sum+mark
	}
	return sum
}

// Gather moves the instructions of a function that outgrows the processor's caches into the order of the
// layout, so that later walks read memory in order. A pass that has scattered them calls it last, since
// every pointer to an instruction is then stale. Explanations and pasted MIR hold such pointers.
func (f *Func) Gather() {
	const fewestWorthwhile = 1 << 15
	if f.NumInstrs() < fewestWorthwhile || f.Explaining() || f.Pasted != nil {
		return
	}
	for _, b := range f.Blocks {
		in := b.First
		for b.First, b.Last = nil, nil; in != nil; in = in.Next {
			moved := &f.instrs.Take(1)[0]
			*moved = *in
			moved.Ops = nil
			f.SetOps(moved, in.Ops...)
			b.Insert(moved, nil)
		}
	}
}
