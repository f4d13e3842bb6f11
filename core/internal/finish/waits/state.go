package waits

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/mir"
)

// operation is something in flight. One without a register stands for the latest event of its kind.
type operation struct {
	reg   mir.Reg
	event event
	// age is the fewest events that its counter can have counted since.
	age uint8
	by  *mir.Instr
}

// state is what may be in flight at a point.
type state struct {
	operations []operation
	// busy and pending summarize the operations.
	busy    mir.UnitSet
	pending eventSet
}

func (s *state) summarize() {
	s.busy, s.pending = mir.UnitSet{}, 0
	for _, o := range s.operations {
		s.busy.Add(o.reg)
		s.pending |= 1 << o.event
	}
}

// issue counts an event.
func (s *state) issue(m *model, e event, by *mir.Instr) {
	c := m.counterOf[e]
	for i := range s.operations {
		if o := &s.operations[i]; m.counterOf[o.event] == c && o.age < m.limit[c]-1 {
			o.age++
		}
	}
	s.hold(e, 0, by)
}

// hold ties a register to the event just issued.
func (s *state) hold(e event, r mir.Reg, by *mir.Instr) {
	s.operations, _ = merge(s.operations, operation{r, e, 0, by})
	s.busy.Add(r)
	s.pending |= 1 << e
}

// merge adds an operation to a list, or makes its like there as young as it is. It reports whether the list changed.
// Scalar loads are kept apart, since each guards the memory that it reads.
func merge(list []operation, o operation) ([]operation, bool) {
	for i := range list {
		if like := &list[i]; like.reg == o.reg && like.event == o.event && (o.event != scalarLoad || o.reg == 0 || like.by == o.by) {
			younger := o.age < like.age
			if younger {
				*like = o
			}
			return list, younger
		}
	}
	return append(list, o), true
}

// require tightens a wait so that it sees an operation finish.
func (s *state) require(m *model, w *counts, o operation) {
	if c := m.counterOf[o.event]; m.inOrder(c, s.pending) {
		w[c] = min(w[c], o.age)
	} else {
		w[c] = 0
	}
}

// retire drops the operations that a wait sees finish.
func (s *state) retire(m *model, w counts) {
	s.operations = slices.DeleteFunc(s.operations, func(o operation) bool {
		c := m.counterOf[o.event]
		return w[c] == 0 || o.age >= w[c] && m.inOrder(c, s.pending)
	})
	s.summarize()
}
