package text

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (r *Reader) instr() {
	pos := r.pos()
	r.ops = r.ops[:0]
	r.results()
	var read instrText
	flags := r.instrFlags(&read)
	read.name = r.word()
	r.inConstant = read.name == "G_CONSTANT" || read.name == "G_FCONSTANT"
	r.operands(&read)
	read.op = r.opcode(read.name)
	for _, o := range r.ops {
		if o.IsDef() && o.Reg.IsVirtual() && (r.f.DefOf(o.Reg) != nil || !o.Sub.IsWhole()) {
			r.redefines = true
		}
	}
	in := r.f.NewInstr(read.op, pos, r.ops...)
	if in.Flags = flags; r.bundled {
		in.Flags |= mir.Bundled
	}
	if in.Op == isa.OPAQUE {
		in.Aux = uint32(r.f.Intern(read.name))
	}
	r.block.Insert(in, nil)
	r.pasted.instrs = append(r.pasted.instrs, read)
	r.generic = r.generic || r.f.IsGeneric(in)
	r.structured = r.structured || in.IsControl()
	if r.accept("::") {
		in.Mem = r.memoryOperands()
	}
	if isFence(in) && shapeFault(in) == "" {
		r.fence(in)
	}
	if !r.bundled && r.accept("{") {
		r.bundled = true
	}
}

func (r *Reader) results() {
	start := r.next
	_, hasFlags := r.operandFlags()
	if c := r.peek(); !hasFlags && c != '%' && c != '$' {
		return
	}
	r.next = start
	for more := true; more; more = r.accept(",") {
		flags, _ := r.operandFlags()
		r.ops = append(r.ops, r.register(flags|mir.FlagDef))
	}
	r.expect("=")
}

// instrFlags passes the words before the opcode, which unlike them starts with a capital.
func (r *Reader) instrFlags(read *instrText) (flags mir.Flags) {
	for _, known := range ownFlagNames {
		if strings.Contains(r.source[r.lineStart:r.end], known.name) {
			flags |= known.flag
		}
	}
	for c := r.peek(); c < 'A' || c > 'Z'; c = r.peek() {
		word := r.peekWord()
		if i := slices.IndexFunc(flagNames[:], func(known flagName) bool { return known.name == word }); i >= 0 {
			flags |= flagNames[i].flag
		} else if slices.Contains(otherFlags[:], word) {
			read.flags += word + " "
		} else {
			r.fail("expected an opcode, such as COPY or S_MOV_B32")
		}
		r.word()
	}
	return flags
}

var otherFlags = [...]string{"nofpexcept", "nusw", "nneg", "samesign", "noconvergent", "unpredictable", "nomerge", "frame-destroy"}

// trailerWords start what may follow the operands.
var trailerWords = [...]string{"debug-location", "debug-instr-number", "pre-instr-symbol", "post-instr-symbol",
	"heap-alloc-marker", "pcsections", "mmra", "cfi-type", "deactivation-symbol"}

func (r *Reader) operands(read *instrText) {
	if r.done() || r.peek() == '{' || r.peek() == ':' {
		return
	}
	for more := true; more; more = r.accept(",") {
		if slices.Contains(trailerWords[:], r.peekWord()) {
			read.trailer = r.balanced(":{")
			return
		}
		r.ops = append(r.ops, r.operand())
	}
}

// opcode returns the opcode of a name, and brings the operands to the form that mir.Instr has.
func (r *Reader) opcode(name string) isa.Op {
	op := isa.Lookup(name)
	if name == genericCall {
		op = isa.SI_CALL
	}
	explicit := explicitOperands(r.ops)
	switch {
	case op == isa.INLINEASM && r.inlineAsm():
		return op
	case op == 0 || op == isa.INLINEASM || op.IsMachine() && !matchesTable(op, r.ops):
		return isa.OPAQUE
	case slices.ContainsFunc(r.ops[len(explicit):], func(o mir.Operand) bool { return !o.IsImplicit() }):
		return isa.OPAQUE
	}
	for i, operand := range op.Desc().Operands {
		if o := &r.ops[i]; o.IsImm() && operand.Dwords == 1 && o.Imm == int64(uint32(o.Imm)) {
			o.Imm = int64(int32(o.Imm))
		}
	}
	r.ops = append(explicit, r.storedImplicit(op, r.ops[len(explicit):])...)
	return op
}

// storedImplicit returns the implicit operands that an instruction keeps, at the width of the wave. It
// adds those that the text left out.
func (r *Reader) storedImplicit(op isa.Op, given []mir.Operand) []mir.Operand {
	r.implicit = appendImplicit(r.implicit[:0], op, given)
	// The list now has each unstored read once for the opcode and once for each time that it was given.
	var once, twice isa.Implicit
	kept := r.implicit[:0]
	for _, o := range r.implicit {
		member := implied(op, o)
		if isUnstored(op, o) && twice&member == 0 {
			once, twice = once|member, twice|once&member
			continue
		}
		if member&(isa.VCC|isa.EXEC) != 0 && !isUnstored(op, o) {
			o.Reg = o.Reg.Part(0, r.f.Target.MaskDwords())
		}
		kept = append(kept, o)
	}
	return kept
}

// inlineAsm drops the flag words of inline assembly, if they say no more than its operands do.
func (r *Reader) inlineAsm() bool {
	if len(r.ops) < 2 || r.ops[0].Kind != mir.KindText || !r.ops[1].IsImm() {
		return false
	}
	quoted, ok := strings.CutPrefix(r.f.NameOf(r.ops[0]), "&")
	plain := append(r.implicit[:0], r.textOperand(unquote(quoted)), r.ops[1])
	for rest := r.ops[2:]; ok && len(rest) > 0; rest = rest[1:] {
		if rest[0].IsImm() {
			// The bits above these hold a register class or a tie.
			word := uint16(rest[0].Imm)
			ok = word >= asmUse && word <= asmImmediate && len(rest) > 1
			rest = rest[min(1, len(rest)-1):]
		}
		o := rest[0]
		if o.Kind == mir.KindReg && o.Imm != 0 {
			o.Imm = o.Imm/2 + 1
			ok = ok && o.Imm > 2 && o.Imm <= int64(len(plain))
		}
		plain, ok = append(plain, o), ok && o.Kind != mir.KindText
	}
	if r.implicit = plain; ok {
		r.ops = append(r.ops[:0], plain...)
	}
	return ok
}

func (r *Reader) fence(in *mir.Instr) {
	ordering, scope := in.Ops[0].Imm, in.Ops[1].Imm
	if ordering < int64(mir.Acquire) || ordering > int64(mir.SeqCst) || scope < 0 || scope >= int64(len(r.pasted.scopes)) {
		diag.Fail(in.Pos, "a fence needs an ordering from %d to %d and a scope below %d", mir.Acquire, mir.SeqCst, len(r.pasted.scopes))
	}
	in.Mem = r.f.NewMem(mir.Mem{Ordering: mir.Ordering(ordering)})
	setScope(in.Mem, r.pasted.scopes[scope])
}
