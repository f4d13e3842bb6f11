package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// operandEnd holds the bytes that end an operand.
const operandEnd = ",:{"

func (r *Reader) textOperand(text string) mir.Operand {
	return mir.Indexed(mir.KindText, r.f.Intern(text), 0)
}

// operandFlags passes the words that may come before a register, and reports whether there were any.
func (r *Reader) operandFlags() (flags mir.OperandFlags, found bool) {
	for ; ; found = true {
		switch r.peekWord() {
		case "implicit":
			flags |= mir.FlagImplicit
		case "implicit-def":
			flags |= mir.FlagImplicit | mir.FlagDef
		case "def":
			flags |= mir.FlagDef
		case "dead":
			flags |= mir.FlagDead
		case "killed":
			flags |= mir.FlagKilled
		case "undef":
			flags |= mir.FlagUndef
		case "early-clobber":
			flags |= mir.FlagEarlyClobber
		case "renamable", "internal", "debug-use":
		default:
			return flags, found
		}
		r.word()
	}
}

func (r *Reader) operand() mir.Operand {
	flags, isRegister := r.operandFlags()
	start := r.next
	switch c := r.peek(); {
	case isRegister || c == '$':
		return r.register(flags)
	case c == '%':
		return r.percentOperand()
	case c == '-' || isDigit(c):
		return mir.Imm(r.integer())
	}
	if o, ok := r.keywordOperand(); ok {
		return o
	}
	r.next = start
	text := r.balanced(operandEnd)
	if text == "" {
		r.fail("expected an operand")
	}
	if isPlainName(text) && (strings.HasPrefix(text, "csr_") || strings.HasPrefix(text, "amdgpu_")) {
		return mir.Indexed(mir.KindClobbers, r.f.Intern(text), 0)
	}
	return r.textOperand(text)
}

func (r *Reader) percentOperand() mir.Operand {
	rest, pos := r.rest(), r.pos()
	switch {
	case strings.HasPrefix(rest, "%bb."):
		return mir.Label(r.blockReference())
	case r.accept("%subreg."):
		name := r.word()
		sub, ok := subNamed(name)
		if !ok {
			diag.Fail(pos, "unknown subregister index '%s'", name)
		}
		return mir.Operand{Tag: mir.Tag{Kind: mir.KindSub}, Sub: sub}
	case strings.HasPrefix(rest, "%stack.") || strings.HasPrefix(rest, "%fixed-stack."):
		r.namesFrame = true
		return mir.Indexed(mir.KindFrame, r.frameObject(), int32(r.offset()))
	case strings.HasPrefix(rest, "%const.") || strings.HasPrefix(rest, "%jump-table.") || strings.HasPrefix(rest, "%ir-block."):
		return r.textOperand(r.balanced(operandEnd))
	}
	return r.register(0)
}

// frameObject passes "%stack.0.name" or "%fixed-stack.0" and returns the index in Func.Frame.
func (r *Reader) frameObject() int {
	pos := r.pos()
	r.expect("%")
	list, rest, _ := strings.Cut(r.word(), ".")
	digits, _, _ := strings.Cut(rest, ".")
	id, err := strconv.Atoi(digits)
	index, ok := r.frame[frameKey{id, list == "stack"}]
	if err != nil || !ok {
		diag.Fail(pos, "the stack object %%%s.%s is not defined", list, digits)
	}
	return index
}

func (r *Reader) register(flags mir.OperandFlags) mir.Operand {
	pos, o := r.pos(), mir.Operand{Tag: mir.Tag{Flags: flags}}
	switch {
	case r.accept("$"):
		name := r.word()
		if o.Reg = physicalNamed(name); o.Reg == 0 && name != "noreg" {
			r.next = pos.Offset()
			o = r.textOperand(r.balanced(operandEnd + "="))
			o.Flags = flags
			return o
		}
	case r.accept("%"):
		r.virtualOperand(&o, pos)
	default:
		r.fail("expected a register")
	}
	if r.peek() == '(' {
		r.expect("(")
		if r.acceptWord("tied-def") {
			o.Imm = r.integer() + 1
		} else if t := r.lowLevelType(); o.Reg.IsVirtual() {
			if known := r.f.TypeOf(o.Reg); known != 0 && known != t {
				diag.Fail(pos, "%%%s already has the type %s", r.mentions[o.Reg].name, known)
			}
			r.f.Regs[o.Reg].Type = t
		}
		r.expect(")")
	}
	return o
}

func (r *Reader) virtualOperand(o *mir.Operand, pos diag.Pos) {
	name, part, hasPart := strings.Cut(r.word(), ".")
	if name == "" {
		diag.Fail(pos, "expected a register's number or name after '%%'")
	}
	o.Reg = r.virtual(name, pos)
	r.mentions[o.Reg].inBody = true
	if hasPart {
		var ok bool
		if o.Sub, ok = subNamed(part); !ok {
			diag.Fail(pos, "unknown subregister index '%s'", part)
		}
	}
	if !strings.HasPrefix(r.rest(), "::") && r.accept(":") {
		pos = r.pos()
		r.setClass(o.Reg, r.word(), pos)
	}
}

// lowLevelType passes a type. LLVM 23's i32, f32 and bf16 are read as scalars of their size.
func (r *Reader) lowLevelType() mir.Type {
	if !r.accept("<") {
		return r.elementType()
	}
	pos, lanes := r.pos(), r.integer()
	if lanes < 1 || lanes > mir.MaxLanes {
		diag.Fail(pos, "a vector must have 1 to %d elements", mir.MaxLanes)
	}
	r.expect("x")
	element := r.elementType()
	r.expect(">")
	return mir.Vector(int(lanes), element)
}

func (r *Reader) elementType() mir.Type {
	word := r.peekWord()
	kind := strings.TrimRight(word, "0123456789")
	n, err := strconv.Atoi(word[len(kind):])
	switch {
	case err != nil:
	case kind == "p" && n < 63:
		r.word()
		return mir.Pointer(n, target.PointerBits(n))
	case (kind == "s" || kind == "i" || kind == "f" || kind == "bf") && n > 0 && n <= mir.MaxBits:
		r.word()
		return mir.Scalar(n)
	}
	r.fail("expected a type such as s32, p1 or <2 x s16>")
	return 0
}

// keywordOperand reads a symbol, a predicate, an intrinsic or a typed constant.
func (r *Reader) keywordOperand() (mir.Operand, bool) {
	if r.accept("@") {
		name := symbolNamed(r.name())
		return mir.Indexed(mir.KindSymbol, r.f.Intern(name), int32(r.offset())), true
	}
	switch word := r.word(); word {
	case "target-flags":
		name := r.parenthesized()
		for reloc, known := range relocNames {
			if name == known && r.peek() == '@' {
				o, _ := r.keywordOperand()
				return o.WithReloc(mir.Reloc(reloc)), true
			}
		}
	case "intpred":
		return r.predicate(mir.EQ, mir.SLE), true
	case "floatpred":
		return r.predicate(mir.FalseF, mir.TrueF), true
	case "intrinsic":
		name, ok := strings.CutPrefix(r.parenthesized(), "@llvm.")
		return mir.Indexed(mir.KindIntrinsic, r.f.Intern(name), 0), ok
	case "half", "bfloat", "float", "double":
		bits, ok := parseFloat(word, r.balanced(operandEnd))
		return mir.Imm(int64(bits)), ok && r.inConstant
	default:
		if _, err := strconv.Atoi(strings.TrimPrefix(word, "i")); err == nil && r.inConstant {
			return r.integerConstant(word)
		}
	}
	return mir.Operand{}, false
}

func (r *Reader) integerConstant(typeName string) (mir.Operand, bool) {
	switch value := r.word(); value {
	case "true":
		return mir.Imm(-1), true
	case "false":
		return mir.Imm(0), true
	default:
		n, ok := parseInteger(value)
		bits, _ := strconv.Atoi(typeName[1:])
		return mir.Imm(n), ok && (bits <= 64 || n >= 0 || value[0] == '-')
	}
}

func (r *Reader) parenthesized() string {
	r.expect("(")
	text := r.balanced(")")
	r.expect(")")
	return text
}

func (r *Reader) predicate(first, last mir.Predicate) mir.Operand {
	pos, name := r.pos(), r.parenthesized()
	for p := first; p <= last; p++ {
		if p.String() == name {
			return mir.Pred(p)
		}
	}
	diag.Fail(pos, "unknown predicate '%s'", name)
	return mir.Operand{}
}

// parseFloat returns the bits of a literal in its own type.
func parseFloat(typeName, literal string) (uint64, bool) {
	for _, prefix := range [...]string{"0xH", "0xR", "f0x"} {
		if digits, ok := strings.CutPrefix(literal, prefix); ok {
			bits, err := strconv.ParseUint(digits, 16, 64)
			return bits, err == nil
		}
	}
	double, ok := parseDouble(literal)
	switch typeName {
	case "float":
		return narrowFloat(double, 8, 23), ok
	case "half":
		return narrowFloat(double, 5, 10), ok
	case "bfloat":
		return narrowFloat(double, 8, 7), ok
	}
	return double, ok
}

func parseDouble(literal string) (uint64, bool) {
	if strings.HasPrefix(literal, "0x") && !strings.ContainsAny(literal, "pP") {
		bits, ok := parseInteger(literal)
		return uint64(bits), ok
	}
	const quietNaN = 0x7ff8 << 48
	switch literal {
	case "+qnan":
		return quietNaN, true
	case "-qnan":
		return 1<<63 | quietNaN, true
	}
	value, err := strconv.ParseFloat(literal, 64)
	return math.Float64bits(value), err == nil
}

// narrowFloat rounds a double to the nearest number of a smaller format.
func narrowFloat(double uint64, exponentBits, fractionBits int) uint64 {
	sign := double >> 63 << (exponentBits + fractionBits)
	infinity := uint64(1<<exponentBits-1) << fractionBits
	magnitude := math.Abs(math.Float64frombits(double))
	if math.IsNaN(magnitude) || math.IsInf(magnitude, 0) {
		return sign | infinity | double&(1<<52-1)>>(52-fractionBits)
	}
	if magnitude == 0 {
		return sign
	}
	leastExponent := 2 - 1<<(exponentBits-1)
	exponent := max(math.Ilogb(magnitude), leastExponent)
	significand := uint64(math.RoundToEven(math.Ldexp(magnitude, fractionBits-exponent)))
	return sign | min(uint64(exponent-leastExponent)<<fractionBits+significand, infinity)
}
