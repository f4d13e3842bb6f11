package core

import (
	"math"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/emu"
	"github.com/gfxc/gfxc/core/internal/emu/launch"
)

// Session is a launch that runs under the caller's control, with one wave watched. The other waves
// run as far as they would have, so a session ends with the result that Run gives. It is not safe
// for concurrent use.
type Session struct {
	job     runJob
	machine *emu.Machine
	wave    int64
	// step counts the instructions that the watched wave has begun. The session last stopped at step
	// shown, so a breakpoint there does not stop it again.
	step, shown int
	// last is the watched wave's state at its s_endpgm, since its registers are soon reused.
	last *emu.Snapshot
}

// WaveState is what can be seen of a session.
type WaveState struct {
	// Step counts the instructions that the watched wave has run.
	Step int `json:"step"`
	// Line is that of its next instruction, or 0 once it has ended.
	Line int `json:"line"`
	// Executed is as in RunResult, so far. Waves is how many the launch has.
	Executed int64 `json:"executed"`
	Waves    int   `json:"waves"`
	// Done is set once every wave has ended, and Cycles is then as in RunResult.
	Done   bool        `json:"done"`
	Cycles int64       `json:"cycles"`
	Fault  *Diagnostic `json:"fault"`

	// The registers are those that the descriptor declares. They are missing if a fault came before
	// the wave started. VGPRs and AGPRs are indexed by register, then lane.
	WaveSize int        `json:"waveSize"`
	Exec     uint64     `json:"exec"`
	VCC      uint64     `json:"vcc"`
	SCC      bool       `json:"scc"`
	M0       uint32     `json:"m0"`
	SGPRs    []uint32   `json:"sgprs"`
	VGPRs    [][]uint32 `json:"vgprs"`
	AGPRs    [][]uint32 `json:"agprs"`

	Pending []PendingAccess `json:"pending"`
	LDS     []byte          `json:"lds"`
	Buffers []BufferState   `json:"buffers"`
}

// PendingAccess is a memory instruction that no wait has yet proved finished.
type PendingAccess struct {
	Line int `json:"line"`
	// Counter is the one that a wait must name, such as "vmcnt".
	Counter string `json:"counter"`
	// Registers are those that it will write, such as "v[2:3]", or empty.
	Registers string `json:"registers"`
}

// BufferState is the content of one of a launch's buffers.
type BufferState struct {
	Argument int    `json:"argument"`
	Type     string `json:"type"`
	Bytes    []byte `json:"bytes"`
}

// Debug starts a session that watches a wave, counted over the whole launch, and stops before that
// wave's first instruction. Lines are those of the assembly, so give it that rather than IR. The
// session is nil after an error, and of the result only the diagnostics are set.
func Debug(assembly, launchJSON string, wave int, options RunOptions) (session *Session, result RunResult) {
	s := &Session{job: runJob{result: &result, options: options}, wave: int64(wave)}
	defer s.job.recoverFault()
	if !s.job.loadProgram(assembly) || !s.job.loadLaunch(launchJSON) {
		return nil, result
	}
	if s.machine = s.job.start(); s.machine == nil {
		return nil, result
	}
	if waves := s.machine.Waves(); s.wave < 0 || s.wave >= waves {
		s.job.reportLaunch(*diag.Errorf(0, "there is no wave %d: the launch has waves 0 to %d", wave, waves-1))
		return nil, result
	}
	s.Seek(0)
	return s, result
}

// Seek runs to just after the watched wave's step-th instruction, or to its end or a fault if that
// comes first. Going back runs the launch again from its start.
func (s *Session) Seek(step int) {
	if step = max(step, 0); step < s.step {
		s.job.result = &RunResult{} // the notes have been given once
		s.machine, s.step, s.last = s.job.start(), 0, nil
	}
	s.runUntil(math.MaxInt, func(watched bool, _ *asm.Inst) bool {
		return watched && s.step >= step || s.last != nil
	})
}

// Continue runs until the watched wave is about to run one of some lines, or to a fault or the end of
// the launch. It returns false if the waves have first run budget instructions in all; call it again to go on.
func (s *Session) Continue(breakLines []int, budget int) (stopped bool) {
	return s.runUntil(budget, func(watched bool, next *asm.Inst) bool {
		return watched && s.step != s.shown && len(breakLines) > 0 && slices.Contains(breakLines, s.line(next.Pos))
	})
}

func (s *Session) runUntil(budget int, stop func(watched bool, next *asm.Inst) bool) (stopped bool) {
	stopped = true
	s.machine.RunUntil(func(wave int64, next *asm.Inst) bool {
		watched := wave == s.wave
		if stop(watched, next) {
			s.shown = s.step
			return true
		}
		if budget--; budget < 0 {
			stopped = false
			return true
		}
		if watched {
			if s.step++; strings.HasPrefix(next.Opcode, "s_endpgm") {
				s.last = s.machine.Inspect(wave)
			}
		}
		return false
	})
	return stopped
}

func (s *Session) line(pos diag.Pos) int {
	return locate(s.job.text, diag.Message{Pos: pos}).Line
}

// State returns a copy of the watched wave's state and of the memory.
func (s *Session) State() WaveState {
	m := s.machine
	state := WaveState{Step: s.step, Executed: m.Executed, Waves: int(m.Waves()), Done: m.Done(), Cycles: m.Cycles}
	if fault := m.Fault(); fault != nil {
		state.Fault = new(locate(s.job.text, *fault))
	}
	for i, arg := range m.Args() {
		if arg.Kind == launch.Buffer {
			state.Buffers = append(state.Buffers, BufferState{i, string(arg.Type), slices.Clone(arg.Data)})
		}
	}
	wave := s.last
	if wave == nil {
		if wave = m.Inspect(s.wave); wave == nil {
			return state
		}
		state.Line = s.line(wave.Next)
		for _, p := range wave.Pending {
			state.Pending = append(state.Pending, PendingAccess{s.line(p.Pos), p.Counter, p.Registers})
		}
	}
	state.WaveSize, state.Exec, state.VCC, state.SCC, state.M0 = wave.WaveSize, wave.Exec, wave.VCC, wave.SCC, wave.M0
	state.SGPRs, state.VGPRs, state.AGPRs, state.LDS = wave.SGPRs, wave.VGPRs, wave.AGPRs, wave.LDS
	return state
}
