package conform

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// llc's legalizer turns the buffer and image intrinsics into opcodes of its own. These turn them back.

// resourceAccess reports whether it knew the opcode and its operands.
func (e *expander) resourceAccess(name string) bool {
	family, operation, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(name, "G_AMDGPU_")), "buffer_")
	switch {
	case strings.HasSuffix(name, "_D16") && e.F.Target.Has(target.UnpackedD16):
		return false
	case strings.HasPrefix(family, "intrin_image_"):
		return e.image()
	case family == "s_" && strings.HasPrefix(operation, "load") && e.hasOperands("rrr-"):
		e.load("s.buffer.load", operation, e.in.Ops[1:])
		return true
	}
	return (family == "" || family == "t") && operation != "" && e.buffer(family, operation)
}

// buffer reads any data, a resource, an index, two offsets and a constant one, a format if the access is
// typed, the options, and whether the index counts.
func (e *expander) buffer(typed, operation string) bool {
	ops, defs := e.in.Ops, e.in.NumDefs()
	at := len(ops) - 7 - len(typed)
	if at < 1 || !e.hasOperands(strings.Repeat("r", at+4)) {
		return false
	}
	name, args := "raw.", slices.Clone(ops[defs:at+1])
	if ops[len(ops)-1].Imm != 0 {
		name, args = "struct.", append(args, ops[at+1])
	}
	offset := e.Value(isa.G_ADD, mir.S32, ops[at+2].Reg, e.Constant(mir.S32, ops[at+4].Imm))
	args = append(append(args, mir.Use(offset), ops[at+3]), ops[at+5:len(ops)-1]...)

	name += typed + "buffer."
	verb, _, _ := strings.Cut(operation, "_")
	if typed == "" && strings.Contains(operation, "format") {
		verb += ".format"
	}
	switch {
	case verb == "atomic":
		e.call(name+strings.ReplaceAll(operation, "_", "."), ops[:defs], args)
	case defs == 1:
		e.load(name+verb, operation, args)
	default:
		if t := narrowType(operation); t != 0 {
			args[0].Reg = e.Value(isa.G_TRUNC, t, args[0].Reg)
		}
		e.call(name+verb, nil, args)
	}
	return true
}

// narrowType returns what an access of less than a dword moves, and 0 for any other.
func narrowType(operation string) mir.Type {
	switch {
	case strings.Contains(operation, "byte"):
		return mir.S8
	case strings.Contains(operation, "short"):
		return mir.S16
	}
	return 0
}

// load gives the intrinsic a narrow result, and a second for the status, where llc has made one tuple of them.
func (e *expander) load(name, operation string, args []mir.Operand) {
	t, hasStatus := e.typeOf(0), strings.HasSuffix(operation, "tfe")
	if hasStatus {
		t = mir.Vector(max(t.Dwords()-1, 1), mir.S32)
	}
	results := []mir.Operand{mir.Def(e.F.NewValue(cmp.Or(narrowType(operation), t)))}
	if hasStatus {
		results = append(results, mir.Def(e.F.NewValue(mir.S32)))
	}
	e.call(name, results, args)
	value := results[0].Reg
	if e.F.TypeOf(value) != t && strings.HasPrefix(operation, "load_s") {
		value = e.Value(isa.G_SEXT, t, value)
	} else if e.F.TypeOf(value) != t {
		value = e.Value(isa.G_ZEXT, t, value)
	}
	if hasStatus {
		e.build(append(e.elements(value), results[1].Reg))
	} else {
		e.result(value)
	}
}

// image unpacks each operand that llc has filled with the ones after it, leaving $noreg in their places.
// Its last operand says whether it has also packed 16-bit coordinates, which is not undone.
func (e *expander) image() bool {
	ops, defs := e.in.Ops, e.in.NumDefs()
	last := len(ops) - 1
	if defs > 1 || last < defs+3 || ops[defs].Kind != mir.KindIntrinsic || ops[last] != mir.Imm(0) {
		return false
	}
	args := slices.Clone(ops[defs+1 : last])
	var packed []mir.Reg
	for i := range args {
		if i+1 < len(args) && args[i].Reg.IsVirtual() && args[i+1] == (mir.Operand{}) {
			packed = e.elements(args[i].Reg)
		} else if args[i] != (mir.Operand{}) || len(packed) == 0 {
			continue
		}
		args[i], packed = mir.Use(packed[0]), packed[1:]
	}
	name := strings.TrimPrefix(e.F.NameOf(ops[defs]), "amdgcn.")
	switch hasStatus := ops[last-2].Imm != 0; {
	case defs == 0 || !hasStatus:
		e.call(name, ops[:defs], args)
	case strings.HasSuffix(e.name(), "_D16"):
		return false
	default:
		e.load(name, "tfe", args)
	}
	return true
}

func (e *expander) call(name string, results, args []mir.Operand) {
	callee := mir.Indexed(mir.KindIntrinsic, e.F.Intern("amdgcn."+name), 0)
	e.Emit(isa.G_INTRINSIC_W_SIDE_EFFECTS, slices.Concat(results, []mir.Operand{callee}, args)...)
}
