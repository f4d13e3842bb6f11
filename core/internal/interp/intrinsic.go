package interp

import (
	"math"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// intrinsic decodes a call to an intrinsic that needs only its own work-item.
func (d *decoder) intrinsic(name string, o *operation) action {
	switch name {
	case "lifetime.start", "lifetime.end", "assume", "experimental.noalias.scope.decl", "amdgcn.wave.barrier",
		"amdgcn.sched.barrier", "amdgcn.sched.group.barrier", "amdgcn.s.setprio", "amdgcn.s.sleep":
		return func(*item, []cell) {}
	case "expect", "amdgcn.set.inactive":
		return func(_ *item, cells []cell) { copy(o.result.of(cells), o.args[0].of(cells)) }
	case "amdgcn.s.barrier":
		return func(w *item, _ []cell) { w.state = atBarrier }
	case "memcpy", "memmove", "memset", "memcpy.inline", "memset.inline":
		return d.blockOperation(strings.TrimSuffix(name, ".inline"), o)
	case "masked.load", "masked.gather":
		return d.maskedAccess(false, o.args[0], o.args[1], o.args[2], o.result)
	case "masked.store", "masked.scatter":
		return d.maskedAccess(true, o.args[1], o.args[2], o.args[0], o.result)
	case "ptrmask":
		name = "and"
	case "frexp":
		return d.frexp(o)
	}
	if operation, ok := strings.CutSuffix(name, ".with.overflow"); ok {
		return d.withOverflow(operation, o)
	}
	if operation, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		return d.reduction(operation, o)
	}
	if strings.HasPrefix(name, "amdgcn.") {
		return d.targetIntrinsic(name, o)
	}
	return o.elementwise(d.namedOp(name, o.arg(0).typ, o))
}

// namedOp returns an element-wise operation whose first operand has type t.
func (d *decoder) namedOp(name string, t ir.Type, o *operation) scalarOp {
	if d.module.Kind(d.module.Scalar(t)) == ir.FloatKind {
		return d.floatIntrinsic(name, formatOf(d.module, t), o)
	}
	width, resultWidth := widthOf(d.module, t), widthOf(d.module, o.Type)
	if name == "fshl" || name == "fshr" {
		return func(a, b, c cell) cell { return cell{word: funnelShift(name == "fshl", a.word, b.word, c.word, width)} }
	}
	op, isPoison := integerOps[name], poisonRule(name)
	if op == nil {
		reject("llvm.%s is not supported", name)
	}
	return func(a, b, _ cell) cell {
		if isPoison(a.word, b.word, width) {
			return poison
		}
		return cell{word: op(a.word, b.word, width).truncate(resultWidth)}
	}
}

func (d *decoder) floatIntrinsic(name string, f format, o *operation) scalarOp {
	switch name {
	case "fma", "fmuladd":
		return func(a, b, c cell) cell { return f.round(f.fma(f.value(a), f.value(b), f.value(c))) }
	case "fabs", "copysign":
		return func(a, sign, _ cell) cell {
			if sign.state != defined {
				return poison
			}
			return cell{word{lo: a.lo&^f.sign() | sign.lo&f.sign()}, a.state}
		}
	case "ldexp":
		width := widthOf(d.module, o.args[1].typ)
		return func(a, b, _ cell) cell {
			const beyondAnyRange = 1 << 12
			exponent := min(max(int64(b.extend(width).lo), -beyondAnyRange), beyondAnyRange)
			return f.round(math.Ldexp(f.value(a), int(exponent)))
		}
	case "is.fpclass", "amdgcn.class":
		return func(a, mask, _ cell) cell { return boolean(mask.bit(f.class(a))) }
	case "lrint", "llrint", "lround", "llround":
		width, round := widthOf(d.module, o.Type), floatOps[strings.TrimLeft(name, "l")]
		return func(a, _, _ cell) cell {
			if result, fits := toInteger(round(f.value(a), 0), width, true); fits {
				return cell{word: result}
			}
			return poison
		}
	case "fptosi.sat", "fptoui.sat":
		width := widthOf(d.module, o.Type)
		return func(a, _, _ cell) cell {
			result, _ := toInteger(f.value(a), width, name == "fptosi.sat")
			return cell{word: result}
		}
	}
	if floatOps[name] == nil {
		reject("llvm.%s is not supported", name)
	}
	return f.operation(name, o.Flags)
}

// pair returns the action of an intrinsic that gives two values for each element.
func (o *operation) pair(op func(a, b cell) (cell, cell)) action {
	return func(_ *item, cells []cell) {
		result, n := o.result.of(cells), o.args[0].count
		for i := range n {
			a, b := o.args[0].at(cells, i), o.arg(1).at(cells, i)
			result[i], result[n+i] = poison, poison
			if max(a.state, b.state) != poisoned {
				result[i], result[n+i] = op(a, b)
			}
		}
	}
}

func (d *decoder) withOverflow(name string, o *operation) action {
	op := map[string]checkedOp{"add": checkedAdd, "sub": checkedSub, "mul": checkedMul}[name[1:]]
	width, signed := widthOf(d.module, o.args[0].typ), name[0] == 's'
	return o.pair(func(a, b cell) (cell, cell) {
		result, unsignedWrap, signedWrap := op(a.word, b.word, width)
		return cell{word: result}, boolean(signed && signedWrap || !signed && unsignedWrap)
	})
}

func (d *decoder) frexp(o *operation) action {
	f, width := formatOf(d.module, o.args[0].typ), widthOf(d.module, d.module.Type(o.Type).Fields[1])
	return o.pair(func(a, _ cell) (cell, cell) {
		fraction, exponent := math.Frexp(f.value(a))
		if math.IsNaN(fraction) || math.IsInf(fraction, 0) {
			return f.round(fraction), poison
		}
		return f.round(fraction), cell{word: signedWord(int64(exponent)).truncate(width)}
	})
}

// reducingOp returns the operation that a reduction repeats.
func (d *decoder) reducingOp(name string, o *operation) scalarOp {
	switch name {
	case "fmin", "fmax":
		name = name[1:] + "num"
	case "fminimum", "fmaximum":
		name = name[1:]
	case "min", "max":
		name = "s" + name
	}
	return d.namedOp(name, o.Type, o)
}

// reduction folds all the operands' elements in order, which puts a start value first.
func (d *decoder) reduction(name string, o *operation) action {
	op := d.reducingOp(name, o)
	return func(_ *item, cells []cell) {
		total, rest := o.args[0].at(cells, 0), o.args[0].of(cells)[1:]
		if len(o.args) == 2 {
			rest = o.args[1].of(cells)
		}
		for _, c := range rest {
			total = op.apply(total, c, cell{})
		}
		cells[o.result.start] = total
	}
}
