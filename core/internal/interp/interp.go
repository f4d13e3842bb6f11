// Package interp runs a kernel by the rules of LLVM IR alone. It is the oracle that compiled code is
// compared with, so it shares no arithmetic with the compiler or the emulator. Only tests link it.
//
// A module and a launch come in, and the launch's arguments as the kernel leaves them go out. Each
// function is decoded once into closures over a frame of scalar cells. Work-items then run one at a
// time, from barrier to barrier.
//
// A program whose result the IR does not fix is an error, not a guess: poison or undef that reaches
// global memory, an address, a branch or a divisor; the bits of a computed NaN; an access that is
// out of bounds or less aligned than it says; a barrier that only some work-items reach.
//
// Cross-lane operations need to know which lanes are together. In a module that has them, a wave
// always runs the lanes that are earliest in the text. That is the greatest reconvergence, provided
// that blocks are written in the order of their nesting.
package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// Options are the choices that the IR leaves to the machine.
type Options struct {
	// WaveSize is 32 or 64.
	WaveSize int
	// Contrary runs workgroups and work-items in descending order and places objects at other
	// addresses. A result that changes with it comes from a race or from a pointer's bits.
	Contrary bool
	// FindRaces rejects a program in which work-items share memory without a barrier or atomics.
	FindRaces bool
	// MaxSteps bounds the instructions that the whole launch executes. Zero means no bound.
	MaxSteps int
}

// rejection is the panic that ends a run which has no single right result, or is not supported.
type rejection string

func reject(format string, args ...any) { panic(rejection(fmt.Sprintf(format, args...))) }

type machine struct {
	Options
	module    *ir.Module
	launch    *launch.Launch
	memory    memory
	addresses map[*ir.Global]uint64
	functions []*function // by ir.Function.ID, decoded on first call
	lockstep  bool
	steps     int
	pos       diag.Pos // of the instruction being decoded or run

	groupsStarted, barriers    int
	group                      [3]int
	dispatchPacket, hiddenArgs uint64
}

type itemState uint8

const (
	running itemState = iota
	paused            // to let earlier lanes catch up
	atBarrier
	finished
)

// item is a work-item.
type item struct {
	*machine
	id      [3]int
	number  int // within the workgroup
	lane    int
	state   itemState
	frames  []frame
	private []*object
}

type frame struct {
	fn    *function
	pc    int
	cells []cell
	// result is where the caller wants the returned value, and objects how many private ones it had.
	result  []cell
	objects int
}

func (w *item) top() *frame { return &w.frames[len(w.frames)-1] }

// Run executes a launch and returns its arguments afterwards. It does not change the launch.
func Run(module *ir.Module, l *launch.Launch, options Options) (args []launch.Arg, err error) {
	m := &machine{Options: options, module: module, launch: l}
	m.functions = make([]*function, module.NumFunctionIDs())
	m.lockstep = slices.ContainsFunc(module.Functions, isCrossLane)
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case rejection:
			args, err = nil, diag.Errorf(m.pos, "%s", string(failure))
		default:
			panic(failure)
		}
	}()
	kernel := module.Function(l.Kernel)
	if kernel == nil || !kernel.IsKernel() || len(kernel.Params) != len(l.Args) {
		reject("the module has no kernel %q with %d parameters", l.Kernel, len(l.Args))
	}
	m.placeGlobals()
	m.placeDispatch()
	args = slices.Clone(l.Args)
	params := m.placeArguments(kernel, args)
	for _, group := range inOrder(m, coordinates(l.Grid)) {
		m.group = group
		m.runGroup(m.decoded(kernel), params)
	}
	m.memory.requireDefined()
	return args, nil
}

func coordinates(size [3]int) [][3]int {
	all := make([][3]int, size[0]*size[1]*size[2])
	for i := range all {
		all[i] = [3]int{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}
	}
	return all
}

func inOrder[T any](m *machine, list []T) []T {
	if m.Contrary {
		list = slices.Clone(list)
		slices.Reverse(list)
	}
	return list
}

func (m *machine) runGroup(kernel *function, params []cell) {
	m.memory.clearLDS()
	m.groupsStarted++
	var items []*item
	for i, id := range coordinates(m.launch.Block) {
		w := &item{machine: m, id: id, number: i, lane: i % m.WaveSize}
		copy(w.enter(kernel, nil), params)
		items = append(items, w)
	}
	waves := inOrder(m, slices.Collect(slices.Chunk(items, m.WaveSize)))
	for {
		for _, wave := range waves {
			m.runWave(wave)
		}
		if !slices.ContainsFunc(items, func(w *item) bool { return w.state == atBarrier }) {
			return
		}
		for _, w := range items {
			if w.state != atBarrier || comparePlaces(w, items[0]) != 0 {
				reject("not all work-items reach the same barrier")
			}
		}
		for _, w := range items {
			w.state = paused
		}
		m.barriers++
	}
}

// runWave runs every lane to a barrier or to its end.
func (m *machine) runWave(wave []*item) {
	var together []*item
	for {
		together = earliest(wave, together[:0])
		if len(together) == 0 {
			return
		}
		at := together[0].top()
		if next := &at.fn.steps[at.pc]; next.acrossLanes != nil {
			m.pos = next.pos
			next.acrossLanes(together)
			for _, w := range together {
				w.top().pc++
			}
		}
		for _, w := range inOrder(m, together) {
			w.run()
		}
	}
}

// earliest appends the paused lanes that are at the earliest place.
func earliest(wave, together []*item) []*item {
	for _, w := range wave {
		if w.state > paused {
			continue
		}
		order := 0
		if len(together) > 0 {
			order = comparePlaces(w, together[0])
		}
		if order < 0 {
			together = together[:0]
		}
		if order <= 0 {
			together = append(together, w)
		}
	}
	return together
}

// comparePlaces orders work-items by the text. One that is still in a call precedes one that has returned.
func comparePlaces(a, b *item) int {
	for i := range min(len(a.frames), len(b.frames)) {
		x, y := &a.frames[i], &b.frames[i]
		if order := cmp.Or(x.fn.id-y.fn.id, x.pc-y.pc); order != 0 {
			return order
		}
	}
	return len(b.frames) - len(a.frames)
}

func (w *item) run() {
	for w.state = running; w.state == running; {
		at := w.top()
		next := &at.fn.steps[at.pc]
		if next.acrossLanes != nil {
			w.state = paused
			return
		}
		w.pos = next.pos
		at.pc++
		next.run(w, at.cells)
		if w.steps++; w.steps == w.MaxSteps {
			reject("the launch does not end within %d instructions", w.MaxSteps)
		}
	}
}

// reconverge lets other lanes of the wave catch up, if any operation can tell.
func (w *item) reconverge() {
	if w.lockstep {
		w.state = paused
	}
}

// enter pushes a frame and returns its cells, which start with the parameters.
func (w *item) enter(fn *function, result []cell) []cell {
	var cells []cell
	if n := len(fn.spare); n > 0 {
		cells, fn.spare = fn.spare[n-1], fn.spare[:n-1]
	} else {
		cells = slices.Clone(fn.template)
	}
	w.frames = append(w.frames, frame{fn: fn, cells: cells, result: result, objects: len(w.private)})
	return cells
}

func (w *item) leave(value []cell) {
	at := w.top()
	copy(at.result, value)
	at.fn.spare = append(at.fn.spare, at.cells)
	w.private = w.private[:at.objects]
	w.frames = w.frames[:len(w.frames)-1]
	if w.reconverge(); len(w.frames) == 0 {
		w.state = finished
	}
}
