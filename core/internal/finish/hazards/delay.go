package hazards

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// The values of an s_delay_alu field, and the places of its fields.
const (
	transDelayBase = 4
	saluDelay      = 9
	skipShift      = 4
	secondShift    = 7
	longestSkip    = 5
)

// The cycles after which a result needs no delay.
const (
	valuLatency  = 5
	transLatency = 10
	saluLatency  = 2
)

// result is an ALU instruction whose result may not be ready, with the counts of its kind up to it.
type result struct {
	in            *mir.Instr
	ready, number int
}

// delays follows one block. Missing a delay costs time but not correctness, so each starts afresh.
type delays struct {
	f                   *mir.Func
	cycle, valu, trans  int
	valuResults         [4]result
	transResults        [3]result
	saluResult          result
	open                *mir.Instr // an s_delay_alu whose second field is free
	instructionsSinceIt int
}

// insertDelays tells gfx11 and later which recent results each vector instruction reads. The wave then
// yields to another instead of stalling the ALU.
func insertDelays(f *mir.Func, b *mir.Block) {
	s := delays{f: f}
	for in := b.First; in != nil; in = in.Next {
		d := in.Op.Desc()
		paired := in.Flags&mir.Bundled != 0
		switch {
		case d.Encoding.IsVALU():
			if !paired {
				s.delay(in)
			}
			s.issueVector(in, paired)
		case d.Encoding.IsSALU() && d.NumDefs > 0:
			s.saluResult = result{in: in, ready: s.cycle + saluLatency}
		case d.Event != isa.NoEvent && d.Encoding != isa.SMEM || in.Op == isa.S_WAITCNT_DEPCTR:
			// These wait for the vector ALU themselves.
			s.valuResults, s.transResults = [4]result{}, [3]result{}
		case !in.Op.IsMachine():
			s.open = nil
		}
		if !paired {
			s.cycle++
			s.instructionsSinceIt++
		}
	}
}

func (s *delays) issueVector(in *mir.Instr, paired bool) {
	switch {
	case paired:
	case in.Has(isa.Trans):
		s.trans++
		s.transResults[s.trans%len(s.transResults)] = result{in, s.cycle + transLatency, s.trans}
	default:
		s.valu++
		s.valuResults[s.valu%len(s.valuResults)] = result{in, s.cycle + valuLatency, s.valu}
	}
}

func partner(in *mir.Instr) *mir.Instr {
	if in.Next != nil && in.Next.Flags&mir.Bundled != 0 {
		return in.Next
	}
	return nil
}

func readsResult(producer, in *mir.Instr) bool {
	for ; producer != nil; producer = partner(producer) {
		for reader := in; reader != nil; reader = partner(reader) {
			if anyResult(producer, reader.Reads) {
				return true
			}
		}
	}
	return false
}

// latest returns the newest of some results that an instruction reads before it is ready.
func (s *delays) latest(results []result, in *mir.Instr) (found result) {
	for _, r := range results {
		if r.ready > s.cycle && r.number >= found.number && readsResult(r.in, in) {
			found = r
		}
	}
	return found
}

func (s *delays) delay(in *mir.Instr) {
	trans, valu := s.latest(s.transResults[:], in), s.latest(s.valuResults[:], in)
	salu := s.latest([]result{s.saluResult}, in)
	if trans.in != nil {
		s.request(in, trans, transDelayBase+s.trans-trans.number+1)
	}
	if valu.in != nil {
		s.request(in, valu, s.valu-valu.number+1)
	}
	if salu.in != nil && (trans.in == nil || valu.in == nil) {
		s.request(in, salu, saluDelay)
	}
}

// request adds one delay, in the free field of an earlier s_delay_alu if that is near enough.
func (s *delays) request(in *mir.Instr, r result, value int) {
	s.cycle = max(s.cycle, r.ready)
	if s.open != nil && s.instructionsSinceIt <= longestSkip {
		s.open.Ops[0].Imm |= int64(s.instructionsSinceIt<<skipShift | value<<secondShift)
		s.open = nil
		return
	}
	b := s.f.Before(in)
	s.open, s.instructionsSinceIt = b.Machine(isa.S_DELAY_ALU, mir.Imm(int64(value))), 0
	if s.f.Explaining() {
		s.f.Explain(mir.Reason{Kind: mir.WhyHazard, Instr: s.open, Pos: in.Pos, Others: []*mir.Instr{r.in, in},
			Text: "The next instruction reads a result that is not ready. The hint lets another wave use the ALU meanwhile."})
	}
}
