package emu

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/target"
)

// counter is one of the hardware's counts of unfinished memory instructions.
type counter uint8

const (
	loadCount   counter = iota // vmcnt or loadcnt
	storeCount                 // vscnt or storecnt; before RDNA, stores count with loads
	ldsCount                   // lgkmcnt or dscnt
	scalarCount                // kmcnt
	exportCount
	numCounters
)

func (m *Machine) counterName(c counter) string {
	if m.target.Has(target.SplitCounters) {
		return [...]string{"loadcnt", "storecnt", "dscnt", "kmcnt", "expcnt"}[c]
	}
	return [...]string{"vmcnt", "vscnt", "lgkmcnt", "lgkmcnt", "expcnt"}[c]
}

// scalarCounter returns the counter of scalar memory, which is that of LDS until they are split.
func (m *Machine) scalarCounter() counter {
	if m.target.Has(target.SplitCounters) {
		return scalarCount
	}
	return ldsCount
}

// stream groups the instructions on one counter that finish in the order of their issue.
type stream uint8

const (
	ordered stream = iota // LDS, vector memory, and exports of colour
	positions
	parameters
	unordered // scalar loads may finish in any order
)

// flight is an instruction that a counter has not yet been seen to count down.
type flight struct {
	in     *inst
	stream stream
	// holds says which of its registers are not free: those it will write, or those it has yet to read.
	holds role
	ready int64
	// A load into LDS will write the bytes from ldsStart up to ldsEnd.
	ldsStart, ldsEnd uint32
}

type counters struct {
	queues [numCounters][]flight
	// busy counts the flights that hold each register, and inFlight sums it.
	busy     [asm.RegEnd]uint16
	inFlight int
}

// The largest values of expcnt and of the other counters. The hardware stalls rather than exceed them.
const (
	mostExports = 7
	mostCounted = 63
)

func (w *wave) issue(c counter, f flight, latency int64) {
	f.ready = w.clock + latency
	w.queues[c] = append(w.queues[c], f)
	w.hold(&f, 1)
	if c == exportCount {
		w.await(c, mostExports)
	} else if len(w.queues[c]) > 2*mostCounted {
		w.await(c, mostCounted)
	}
}

func (w *wave) hold(f *flight, change int) {
	if f.ldsEnd != 0 {
		w.group.transfers += change
	}
	if f.holds == 0 {
		return
	}
	for _, u := range f.in.uses {
		if u.role&f.holds != 0 {
			w.inFlight += change
			for r := u.reg; r < u.end(); r++ {
				w.busy[r] += uint16(change)
			}
		}
	}
}

// await lets a counter fall to a value. That proves an instruction finished only if at least so many
// came after it in its own stream: were it unfinished they would be too, and the count would be higher.
func (w *wave) await(c counter, value int) {
	queue := w.queues[c]
	var later [unordered + 1]int
	kept := len(queue)
	for i := len(queue) - 1; i >= 0; i-- {
		f := queue[i]
		if later[f.stream] >= value || len(queue)-i > 2*mostCounted {
			w.clock = max(w.clock, f.ready)
			w.hold(&f, -1)
		} else {
			kept--
			queue[kept] = f
		}
		if f.stream != unordered {
			later[f.stream]++
		}
	}
	w.queues[c] = slices.Delete(queue, 0, kept)
}

// dropTransfers finishes the loads into LDS of a wave that ends.
func (w *wave) dropTransfers() {
	if w.group.transfers > 0 {
		w.await(loadCount, 0)
	}
}

// checkInFlight faults if the instruction touches a register that an unfinished one holds.
func (w *wave) checkInFlight(in *inst) {
	if w.inFlight == 0 {
		return
	}
	for _, u := range in.uses {
		for r := u.reg; r < u.end(); r++ {
			if w.busy[r] != 0 {
				w.checkHolders(in, use{r, 1, u.role})
			}
		}
	}
}

func (w *wave) checkHolders(in *inst, u use) {
	for c, queue := range w.queues {
		for i := range queue {
			f := &queue[i]
			if f.in.find(f.holds, u) == nil {
				continue
			}
			name := w.counterName(counter(c))
			switch loading := f.holds&writes != 0; {
			case loading && u.role&reads != 0:
				w.fail("missing wait on %s: %s is read while `%s` may still be writing it", name, u, f.in.Text)
			case loading && !w.writesAfter(in, counter(c), f):
				w.fail("missing wait on %s: %s is overwritten while `%s` may still be writing it", name, u, f.in.Text)
			case !loading && u.role&writes != 0:
				w.fail("missing wait on %s: %s is overwritten while `%s` may still be reading it", name, u, f.in.Text)
			}
		}
	}
}

// writesAfter reports whether a load's result is sure to arrive after that of an earlier one.
func (w *wave) writesAfter(in *inst, c counter, earlier *flight) bool {
	if c == loadCount {
		return in.is(vmem) && w.target.Has(target.VMEMWritesInOrder)
	}
	return c == ldsCount && in.is(lds) && earlier.stream == ordered
}

// find returns a use, in one of some roles, of any of a range of registers.
func (in *inst) find(roles role, registers use) *use {
	for i := range in.uses {
		if u := &in.uses[i]; u.role&roles != 0 && u.overlaps(registers) {
			return u
		}
	}
	return nil
}

// checkTransfers faults if a load into LDS, by any wave, may not yet have written bytes that are read.
func (w *wave) checkTransfers(start, size uint32) {
	for _, other := range w.group.waves {
		for _, f := range other.queues[loadCount] {
			if start < f.ldsEnd && f.ldsStart < start+size {
				w.fail("missing wait on %s: LDS address %#x is read while `%s` in wave %d may still be writing it",
					w.counterName(loadCount), start, f.in.Text, other.index)
			}
		}
	}
}

// wait is a decoded wait instruction.
type wait struct {
	// values holds what each counter must fall to, or noWait.
	values [numCounters]int
	// drains is the set of the ALU's dependency counters that it waits to be zero.
	drains dependency
}

const noWait = -1

// dependency is a set of the fields of s_waitcnt_depctr, as masks of its operand.
type dependency uint16

const (
	saluWrites  dependency = 0x0001
	vccWrites   dependency = 0x0002
	memoryReads dependency = 0x001c
	sgprWrites  dependency = 0x0e00
	vgprWrites  dependency = 0xf000
)

var dependencyNames = [...]struct {
	name  string
	field dependency
}{
	{"depctr_sa_sdst", saluWrites}, {"depctr_va_vcc", vccWrites}, {"depctr_vm_vsrc", memoryReads},
	{"depctr_va_sdst", sgprWrites}, {"depctr_va_vdst", vgprWrites},
}

// waitInstruction decodes a wait, and reports whether name is one.
func (d *decoder) waitInstruction(name string) bool {
	kind, counted, _ := strings.Cut(name, "_")
	if kind != "wait" && kind != "waitcnt" || counted == "event" {
		return false
	}
	d.class, d.run = control|idle, (*wave).runWait
	d.wait = &wait{values: [numCounters]int{noWait, noWait, noWait, noWait, noWait}}
	switch first, second, combined := strings.Cut(counted, "_"); {
	case counted == "" && len(d.rest) > 0:
		d.packedWait(int(d.number()))
	case counted == "":
		for _, m := range d.Modifiers {
			d.waitFor(m.Name, int(d.Number(m.Text)))
		}
	case counted == "depctr", counted == "alu":
		d.dependencyWait()
	case counted == "idle":
		*d.wait = wait{drains: 0xffff}
	case combined:
		values := int(d.number())
		d.waitFor(first, values>>8&63)
		d.waitFor(second, values&63)
	default:
		if kind == "waitcnt" && d.take().Reg != asm.Null {
			d.fail("a count in a register is not emulated")
		}
		d.waitFor(counted, int(d.number()&63))
	}
	return true
}

func (d *decoder) waitFor(name string, value int) {
	for c := range numCounters {
		if d.m.counterName(c) == name {
			d.wait.values[c] = max(value, 0)
			return
		}
	}
	if name != "samplecnt" && name != "bvhcnt" {
		d.fail("%s has no counter %s", d.m.target.Name, name)
	}
}

// packedWait reads the number that encodes the counters of s_waitcnt.
func (d *decoder) packedWait(code int) {
	loads, exports, shared := code&15, code>>4&7, code>>8&15
	switch {
	case d.has(target.GFX11Insts):
		loads, exports, shared = code>>10&63, code&7, code>>4&63
	case d.has(target.GFX10Insts):
		shared = code >> 8 & 63
		fallthrough
	case d.has(target.GFX9Insts):
		loads |= code >> 14 & 3 << 4
	}
	d.wait.values[loadCount], d.wait.values[exportCount], d.wait.values[ldsCount] = loads, exports, shared
}

func (d *decoder) dependencyWait() {
	code := dependency(0xffff)
	if len(d.rest) > 0 {
		code = dependency(d.number())
	}
	for _, named := range dependencyNames {
		if code&named.field == 0 || d.Int(named.name, 1) == 0 {
			d.wait.drains |= named.field
		}
	}
}

func (w *wave) runWait(in *inst) {
	for c, value := range in.wait.values {
		if value != noWait && len(w.queues[c]) > 0 {
			w.await(counter(c), value)
		}
	}
}
