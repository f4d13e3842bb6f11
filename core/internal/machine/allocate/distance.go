package allocate

import (
	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

const (
	// loopExit is the length of an edge that leaves a loop, so that any use in the loop is nearer than those after it.
	loopExit = 1 << 20
	never    = 1 << 30
)

// distances counts the steps to the next use of each value of one file.
type distances struct {
	code *live.Code
	file live.File
	// atEntry holds, for each block, the distances of its LiveIn and then of its phis.
	atEntry [][]int32
	store   slab.Arena[int32]
	// next is the step of the current block at which each value is next used. It may lie past the end.
	next []int32
	// later is a stack of what next becomes, for each use and then each definition from the block's start on.
	later []int32
	// step is the current one of the block.
	step int32
}

func (d *distances) compute(code *live.Code, file live.File) {
	d.code, d.file = code, file
	d.store.Reset()
	d.next = slab.Zeroed(d.next, len(code.Values))
	d.atEntry = slab.Zeroed(d.atEntry, len(code.Blocks))
	depth := int32(0)
	for i := range code.Blocks {
		b := &code.Blocks[i]
		d.atEntry[i] = slab.Filled(d.store.Take(len(b.LiveIn)+len(b.Phis)), len(b.LiveIn)+len(b.Phis), never)
		depth = max(depth, b.Depth)
	}
	// Each round carries the distances over one more back edge. They are only advice, so few will do.
	for range min(depth, 2) + 1 {
		for i := len(code.Blocks) - 1; i >= 0; i-- {
			b := &code.Blocks[i]
			d.scan(b)
			for j, v := range b.LiveIn {
				d.atEntry[i][j] = d.next[v]
			}
			for j, phi := range b.Phis {
				d.atEntry[i][len(b.LiveIn)+j] = d.next[phi.Dst]
			}
		}
	}
}

// scan sets next and later for the start of a block.
func (d *distances) scan(b *live.Block) {
	d.later, d.step = d.later[:0], 0
	for pass := range 2 {
		for _, e := range b.Edges {
			to, entry := &d.code.Blocks[e.To], d.atEntry[e.To]
			length := int32(len(b.Steps))
			if to.Depth < b.Depth {
				length += loopExit
			}
			note := func(v live.Value, distance int32) {
				if pass == 0 {
					d.next[v] = never
				} else {
					d.next[v] = min(d.next[v], length+distance)
				}
			}
			for i, v := range e.Live {
				note(v, entry[i])
			}
			for i, phi := range to.Phis {
				note(phi.Sources[e.Index], entry[len(to.LiveIn)+i])
			}
		}
	}
	for i := len(b.Steps) - 1; i >= 0; i-- {
		s := &b.Steps[i]
		for j := len(s.Defs) - 1; j >= 0; j-- {
			d.later = append(d.later, d.next[s.Defs[j].Value])
		}
		for j := len(s.Uses) - 1; j >= 0; j-- {
			d.later = append(d.later, d.next[s.Uses[j].Value])
			d.next[s.Uses[j].Value] = int32(i)
		}
	}
}

// pass moves next over a step.
func (d *distances) pass(s *live.Step) {
	d.step++
	for _, parts := range [...][]live.Part{s.Uses, s.Defs} {
		for _, p := range parts {
			d.next[p.Value], d.later = d.later[len(d.later)-1], d.later[:len(d.later)-1]
		}
	}
}

// room says how many values of a file a step leaves registers for: while it reads, its sources included,
// and across it. The counts assume that no result shares a register with a source, so that tuples always fit.
func room(code *live.Code, files *files, file live.File, s *live.Step) (reading, across int) {
	reading = files.count(file)
	if s.Kind == live.Copy {
		across = reading
		for _, def := range s.Defs {
			if code.Values[def.Value].File == file {
				across--
			}
		}
		return never, across
	}
	free, loose := files.usable, 0
	for i := range s.Operands {
		o := &s.Operands[i]
		switch {
		case o.File != file:
		case o.Is(live.Fixed):
			free.Remove(mir.Physical(o.Unit, int(o.Width)))
		case o.Is(live.Written):
			if !o.Is(live.Tied) {
				reading, loose = reading-int(o.Width), loose+int(o.Width)
			}
		default:
			reading, loose = reading-extraCells(s, o), loose+int(o.Width)
		}
	}
	if s.Kind == live.Call {
		clobbers := code.F.CallClobbers(s.In)
		free.Subtract(&clobbers)
	}
	if free == files.usable {
		return reading, never
	}
	return reading, max(live.CountIn(&free, file)-loose, 0)
}

// extraCells counts the registers of a source that do not stand for a value of their own.
func extraCells(s *live.Step, o *live.Operand) int {
	if o.Width == 1 && !o.Is(live.Tied) {
		return 0
	}
	n := 0
	for j, part := range s.Parts(o) {
		extra := part.Value == 0 || o.Is(live.Tied) && !part.Last
		for k := 0; k < len(s.Uses) && !extra; k++ {
			extra = k != int(o.At)+j && s.Uses[k].Value == part.Value
		}
		if extra {
			n++
		}
	}
	return n
}
