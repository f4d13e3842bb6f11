package waits

import (
	"slices"
	"strconv"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// explain records a reason for each of the waits that were just put before the builder's place.
func (p *Pass) explain(b *mir.Builder, user *mir.Instr) {
	var others []*mir.Instr
	for _, o := range p.causes {
		if o.by != nil && !slices.Contains(others, o.by) {
			others = append(others, o.by)
		}
	}
	if user != nil && user.Op != isa.MEMORY_WAIT {
		others = append(others, user)
	}
	text := p.purpose(user) + " " + p.counting()
	for wait := b.Previous(); wait != nil; wait = wait.Prev {
		if _, ok := p.decode(wait); !ok {
			break
		}
		p.f.Explain(mir.Reason{Kind: mir.WhyWait, Instr: wait, Pos: b.Pos, Text: text, Others: others})
	}
}

func (p *Pass) purpose(user *mir.Instr) string {
	cause := p.causes[0]
	what := eventNames[cause.event]
	switch {
	case user == nil:
		return "The loop needs the result of " + what + ", and waiting here keeps the wait out of every trip."
	case user.Op == isa.MEMORY_WAIT:
		return "A fence, an atomic or a volatile access requires " + what + " to be complete."
	case cause.reg == 0:
		return "The next instruction may not start while " + what + " is in flight."
	case cause.event >= exportRead:
		return "The next instruction overwrites a register that " + what + " has yet to read."
	case user.Reads(cause.reg):
		return "The next instruction reads the result of " + what + "."
	case !user.Writes(cause.reg):
		return "The next instruction may let memory change that " + what + " has yet to read."
	}
	return "The next instruction overwrites a register that " + what + " has yet to write."
}

func (p *Pass) counting() string {
	c := p.model.counterOf[p.causes[0].event]
	switch n := p.wait[c]; {
	case !p.model.inOrder(c, p.pending):
		return "What this counter counts here can finish in any order, so it must reach zero."
	case n == 0:
		return "That is the latest operation on its counter."
	case n == 1:
		return "One later operation can stay in flight."
	default:
		return strconv.Itoa(int(n)) + " later operations can stay in flight."
	}
}
