package mir

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

// Properties say how far a function has come. The package comment describes the main ones.
type Properties uint16

const (
	SSA Properties = 1 << iota
	Legalized
	Structured
	// DivergenceLowered: a boolean phi at a join of lanes merges by EXEC, and no uniform value outlives a divergent loop.
	DivergenceLowered
	BanksSelected
	// BanksLegal: every instruction has a form for the banks of its operands.
	BanksLegal
	Selected
	// ExecLowered: real instructions on EXEC have replaced SI_IF and its kin.
	ExecLowered
	Spilled
	Allocated
	// FrameLowered: no frame operands are left, and prologues and epilogues are in place.
	FrameLowered
)

// Strategy is what the scheduler aims for.
type Strategy uint8

const (
	MostOccupancy Strategy = iota
	FewestRegisters
	MostILP
)

// Options are the flags that passes read.
type Options struct {
	// Unoptimized is set by -O0.
	Unoptimized bool
	Strategy    Strategy
	// NoAddressSpaceAlias drops the rule that different address spaces are disjoint.
	NoAddressSpaceAlias bool
	// NoSchedulerAlias stops the scheduler from asking alias analysis.
	NoSchedulerAlias bool
	// Verify asks for the checks of -verify-machineinstrs.
	Verify bool
	// Explain asks passes to record their reasons.
	Explain bool
	// CodeObjectVersion is 4, 5 or 6.
	CodeObjectVersion int
}

// Func is one function.
type Func struct {
	Name string
	Pos  diag.Pos
	// IR is the function that this one was translated from. It is nil for pasted MIR that has none.
	IR      *ir.Function
	Target  *target.Target
	Options Options
	Has     Properties
	ABI     ABI
	Usage   Usage
	// Kills is set if lanes may be switched off in the middle of a block.
	Kills bool
	Spare Spare
	// Callee returns the usage of a function of the module that is already compiled and that the linker
	// cannot replace, or nil. Callees are compiled first, except within a cycle of calls.
	Callee func(name string) *Usage

	// Blocks is the layout. The entry is first and has no predecessors.
	Blocks []*Block
	// Regs is indexed by virtual register. Entry 0 is unused.
	Regs  []RegInfo
	Frame []FrameObject
	// Strings holds the names that operands refer to. Entry 0 is empty.
	Strings []string
	Reasons []Reason
	Record  Record
	// Notes are the warnings and notes about the function.
	Notes diag.List
	// Pasted is what the MIR reader keeps for the printer. It is nil unless the function was read as MIR.
	Pasted any

	byID          []*Block
	numInstrs     int32
	stringIndex   map[string]int
	flow          Flow
	flowIsCurrent bool
	shared        []any

	blockStore slab.Arena[Block]
	instrs     slab.Arena[Instr]
	operands   slab.Arena[Operand]
	mems       slab.Arena[Mem]
}

// Reset starts an empty function in the storage of the last one.
func (f *Func) Reset(name string, t *target.Target, options Options) {
	f.Name, f.Pos, f.IR, f.Target, f.Options, f.Has = name, 0, nil, t, options, SSA
	f.ABI, f.Usage, f.Spare, f.Pasted = DefaultABI(t), Usage{}, Spare{}, nil
	f.Blocks, f.byID, f.Frame, f.Reasons, f.Notes = f.Blocks[:0], f.byID[:0], f.Frame[:0], f.Reasons[:0], nil
	f.Regs = append(f.Regs[:0], RegInfo{})
	f.Strings = append(f.Strings[:0], "")
	f.Record = Record{}
	f.numInstrs, f.flowIsCurrent, f.Kills = 0, false, false
	clear(f.stringIndex)
	f.blockStore.Reset()
	f.instrs.Reset()
	f.operands.Reset()
	f.mems.Reset()
}

// Shared returns the one value of a type that the passes over a function take turns to use, so that
// each does not need storage of its own. What a pass leaves in it means nothing to the next. It outlasts Reset.
func Shared[T any](f *Func) *T {
	for _, value := range f.shared {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	made := new(T)
	f.shared = append(f.shared, made)
	return made
}

// Intern returns the index of a string in f.Strings, adding it if need be.
func (f *Func) Intern(s string) int {
	index, ok := f.stringIndex[s]
	if !ok {
		if f.stringIndex == nil {
			f.stringIndex = map[string]int{}
		}
		index = len(f.Strings)
		f.Strings, f.stringIndex[s] = append(f.Strings, s), index
	}
	return index
}

// NameOf returns the string of a symbol, intrinsic or text operand.
func (f *Func) NameOf(o Operand) string { return f.Strings[o.Index()] }

// NewReg returns a new virtual register.
func (f *Func) NewReg(info RegInfo) Reg {
	f.Regs = append(slab.Room(f.Regs, 1), info)
	return Reg(len(f.Regs) - 1)
}

// NewValue returns a new generic register.
func (f *Func) NewValue(t Type) Reg { return f.NewReg(RegInfo{Type: t}) }

// NewVirtual returns a new selected register.
func (f *Func) NewVirtual(bank Bank, dwords int) Reg {
	return f.NewReg(RegInfo{Bank: bank, Dwords: uint8(dwords)})
}

// NewLike returns a new register with the type, bank and width of another.
func (f *Func) NewLike(r Reg) Reg {
	info := f.Regs[r]
	info.Def = nil
	return f.NewReg(info)
}

// TypeOf returns the type of a virtual register.
func (f *Func) TypeOf(r Reg) Type { return f.Regs[r].Type }

// DefOf returns the instruction that defines a register in SSA form, or nil if it is not virtual.
func (f *Func) DefOf(r Reg) *Instr {
	if !r.IsVirtual() {
		return nil
	}
	return f.Regs[r].Def
}

// BankOf returns the bank of any register, and NoBank for none.
func (f *Func) BankOf(r Reg) Bank {
	if r.IsPhysical() {
		return r.Unit().Bank()
	}
	return f.Regs[r].Bank
}

// Dwords returns how many registers a register operand spans.
func (f *Func) Dwords(o Operand) int {
	if !o.Sub.IsWhole() {
		return o.Sub.Dwords()
	}
	if o.Reg.IsPhysical() {
		return o.Reg.Dwords()
	}
	info := &f.Regs[o.Reg]
	switch {
	case info.Dwords != 0:
		return int(info.Dwords)
	case info.Bank == LaneMask:
		return f.Target.MaskDwords()
	}
	return info.Type.Dwords()
}

// Exec returns the EXEC register at the width of the wave.
func (f *Func) Exec() Reg { return Physical(UnitEXEC, f.Target.MaskDwords()) }

// VCC returns the VCC register at the width of the wave.
func (f *Func) VCC() Reg { return Physical(UnitVCC, f.Target.MaskDwords()) }

// CountUses returns how often each virtual register is read, in the storage of counts.
func (f *Func) CountUses(counts []int32) []int32 {
	counts = slab.Zeroed(counts, len(f.Regs))
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			for _, o := range in.Ops {
				if o.Reg.IsVirtual() && !o.IsDef() {
					counts[o.Reg]++
				}
			}
		}
	}
	return counts
}

// Unsupported fails the compile with an error that names a construct and the target.
func (f *Func) Unsupported(pos diag.Pos, construct string) {
	diag.Fail(pos, "%s is not supported on %s", construct, f.Target.Name)
}
