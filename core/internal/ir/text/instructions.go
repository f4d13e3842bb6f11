package text

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/ir/verify"
)

func (p *parser) instruction() {
	in := ir.Inst{Pos: p.pos(), Type: ir.Void}
	if p.blockStart < 0 && !p.damaged {
		p.startBlock("", p.nextNumber, in.Pos)
	}
	name, number := "", p.nextNumber
	if p.tok == tokLocal {
		name, number = p.text, p.number
		p.next()
		p.expect('=')
	}
	if p.tok == tokWord {
		in.Op = opcodeOf(p.text)
	}
	if in.Op == ir.Deleted {
		p.substitute(&in, name, number)
		return
	}
	if in.Op == ir.Call {
		if in.Flags = tailFlag(p.text); in.Flags != 0 {
			p.next()
		}
		if p.expectWord("call"); !p.call(&in) {
			return
		}
	} else {
		p.next()
		p.operandsOf(&in)
	}
	p.trailers(&in)
	p.place(&in, name, number)
}

func (p *parser) push(v ir.Value) { p.values = append(p.values, v) }

// typedOperand reads a type and a value, adds the value to the operands and returns the type.
func (p *parser) typedOperand() ir.Type {
	t := p.valueType()
	p.push(p.value(t))
	return t
}

func (p *parser) typedOperands(n int) {
	for p.typedOperand(); n > 1; n-- {
		p.expect(',')
		p.typedOperand()
	}
}

// pairOfOperands reads one type and two values.
func (p *parser) pairOfOperands() ir.Type {
	t := p.typedOperand()
	p.expect(',')
	p.push(p.value(t))
	return t
}

func (p *parser) labelOperand() {
	p.expectWord("label")
	p.push(p.blockName())
}

// continuesOperands passes over a comma that another operand follows, and not a property or an attachment.
func (p *parser) continuesOperands() bool {
	if p.tok != ',' {
		return false
	}
	if c := p.peek(); c == '!' || c == 'a' {
		return false
	}
	p.next()
	return true
}

func (p *parser) operandsOf(in *ir.Inst) {
	switch op := in.Op; {
	case op.IsTerminator():
		p.terminator(in)
	case op >= ir.Load && op <= ir.Fence:
		p.memoryAccess(in)
	default:
		in.Flags = p.flags()
		p.computation(in)
	}
}

func (p *parser) computation(in *ir.Inst) {
	switch op := in.Op; {
	case op.IsBinary():
		in.Type = p.pairOfOperands()
		return
	case op.IsCast():
		p.typedOperand()
		p.expectWord("to")
		in.Type = p.valueType()
		return
	}
	switch in.Op {
	case ir.Phi:
		p.phi(in)
		return
	case ir.Alloca:
		p.alloca(in)
		return
	case ir.VAArg:
		p.typedOperand()
		p.expect(',')
		in.Type = p.valueType()
		return
	case ir.FNeg, ir.Freeze:
		p.typedOperand()
	case ir.ICmp, ir.FCmp:
		in.Pred = p.predicate(in.Op)
		p.pairOfOperands()
	case ir.ExtractElement:
		p.typedOperands(2)
	case ir.Select, ir.InsertElement, ir.ShuffleVector:
		p.typedOperands(3)
	case ir.ExtractValue, ir.InsertValue:
		p.typedOperands(1 + int(in.Op-ir.ExtractValue))
		for p.continuesOperands() {
			p.push(p.memberIndex())
		}
		verify.OperandCount(in, len(p.values))
	case ir.GetElementPtr:
		in.Elem = p.parseType()
		p.expect(',')
		for more := true; more; more = p.continuesOperands() {
			p.typedOperand()
		}
	}
	in.Type = resultType(p.f, in, p.values)
}

// resultType returns the type of an instruction whose text does not give it. The verifier checks the rest.
func resultType(f *ir.Function, in *ir.Inst, args []ir.Value) ir.Type {
	m, first := f.Module, f.TypeOf(args[0])
	switch in.Op {
	case ir.ICmp, ir.FCmp:
		return m.WithScalar(first, ir.I1)
	case ir.Select:
		return f.TypeOf(args[1])
	case ir.ExtractElement:
		return m.Scalar(first)
	case ir.ShuffleVector:
		if m.Kind(first) == ir.VectorKind {
			return m.WithScalar(f.TypeOf(args[2]), m.Scalar(first))
		}
	case ir.ExtractValue:
		return verify.MemberType(m, in, first, args[1:])
	case ir.GetElementPtr:
		for _, index := range args[1:] {
			if m.Kind(first) == ir.PointerKind {
				first = m.WithScalar(f.TypeOf(index), first)
			}
		}
	}
	return first
}

func (p *parser) terminator(in *ir.Inst) {
	switch in.Op {
	case ir.Ret:
		if p.is("void") && p.peek() != '(' {
			p.next()
		} else {
			p.typedOperand()
		}
	case ir.Br:
		if !p.is("label") {
			in.Op = ir.CondBr
			p.typedOperand()
			p.expect(',')
			p.labelOperand()
			p.expect(',')
		}
		p.labelOperand()
	case ir.Switch:
		t := p.typedOperand()
		p.expect(',')
		p.labelOperand()
		for p.expect('['); !p.accept(']'); {
			p.push(p.member(t))
			p.expect(',')
			p.labelOperand()
		}
	}
}

func (p *parser) phi(in *ir.Inst) {
	in.Type = p.valueType()
	for more := p.tok == '['; more; more = p.continuesOperands() {
		p.expect('[')
		p.push(p.value(in.Type))
		p.expect(',')
		p.push(p.blockName())
		p.expect(']')
	}
}

func (p *parser) alloca(in *ir.Inst) {
	p.acceptWord("inalloca")
	p.acceptWord("swifterror")
	in.Type, in.Elem = ir.Ptr, p.valueType()
	in.AlignLog2 = uint8(bits.TrailingZeros64(p.m.AlignOf(in.Elem)))
	if p.continuesOperands() {
		p.typedOperand()
	} else {
		p.push(p.m.Int(ir.I32, 1))
	}
}

func (p *parser) memoryAccess(in *ir.Inst) {
	atomic := p.acceptWord("atomic") || in.Op > ir.Store
	in.Flags = p.flags()
	accessed := ir.I8
	switch in.Op {
	case ir.Load:
		in.Type = p.valueType()
		accessed = in.Type
		p.expect(',')
		p.typedOperand()
	case ir.Store:
		p.typedOperands(2)
		accessed = p.f.TypeOf(p.values[0])
	case ir.AtomicRMW:
		in.RMW = ir.RMWOp(p.oneOf(rmwOperations[:]))
		p.typedOperands(2)
		in.Type = p.f.TypeOf(p.values[1])
		accessed = in.Type
	case ir.CmpXchg:
		p.typedOperands(3)
		accessed = p.f.TypeOf(p.values[1])
		in.Type = p.m.StructType([]ir.Type{accessed, ir.I1}, false)
	}
	in.AlignLog2 = uint8(bits.TrailingZeros64(p.m.AlignOf(accessed)))
	if atomic {
		in.AlignLog2 = uint8(bits.Len64(max(p.m.StoreSize(accessed), 1) - 1))
		in.Scope = p.scope()
		in.Ordering = p.ordering()
	}
	if in.Op == ir.CmpXchg {
		in.FailureOrdering = p.ordering()
	}
}

// trailers reads the alignment, the address space and the attachments that may end an instruction.
func (p *parser) trailers(in *ir.Inst) {
	for p.accept(',') {
		switch {
		case p.tok == tokMetadata && p.text == "dbg":
			in.Dbg = p.attachedNode()
		case p.tok == tokMetadata:
			p.attachment(&in.Attachments)
		case in.Op >= ir.Alloca && in.Op <= ir.CmpXchg && p.acceptWord("align"):
			in.AlignLog2 = p.alignment()
		case in.Op == ir.Alloca && p.is("addrspace"):
			in.Type = p.m.PointerType(p.optionalAddrSpace())
		default:
			p.unexpected("an attachment such as '!dbg'")
		}
	}
}
