package text

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// substitute reads an instruction that has no opcode of its own, as the ones that do the same on a GPU.
func (p *parser) substitute(in *ir.Inst, name string, number int64) {
	switch {
	case p.acceptWord("invoke") || p.acceptWord("callbr"):
		in.Op = ir.Call
		if !p.call(in) {
			diag.Fail(in.Pos, "a debug intrinsic can only be called with 'call'")
		}
		if asm := p.m.AsmOf(p.values[0]); asm != nil && strings.Contains(asm.Text, ":l}") {
			diag.Fail(in.Pos, "inline assembly that jumps to a label is not supported, since lanes cannot follow it")
		}
		p.place(in, name, number)
		in, name = &ir.Inst{Op: ir.Switch, Type: ir.Void, Pos: in.Pos}, ""
		p.callDestinations()
	case p.acceptWord("landingpad"):
		in.Op, in.Type = ir.Freeze, p.valueType()
		p.push(p.m.Poison(in.Type))
		for p.acceptWord("cleanup"); p.acceptWord("catch") || p.acceptWord("filter"); {
			p.typedConstant()
		}
	case p.acceptWord("resume"):
		in.Op = ir.Unreachable
		p.value(p.valueType())
	default:
		p.failOpcode()
	}
	p.trailers(in)
	p.place(in, name, number)
}

// callDestinations reads the labels of an invoke or a callbr, as a switch that always takes the first: nothing
// throws, and a lane that llvm.amdgcn.kill sends to another label is dead.
func (p *parser) callDestinations() {
	other := func() {
		p.push(p.m.Int(ir.I32, uint64(len(p.values))))
		p.labelOperand()
	}
	p.push(p.m.Zero(ir.I32))
	p.expectWord("to")
	p.labelOperand()
	if p.acceptWord("unwind") {
		other()
		return
	}
	for p.expect('['); !p.accept(']'); p.accept(',') {
		other()
	}
}

func (p *parser) failOpcode() {
	switch {
	case p.tok == tokEnd:
		diag.Fail(p.lastPos(), "the function %s has no closing '}': "+cutShort, quote("@"+p.f.Name))
	case p.is("define") || p.is("declare") || p.is("attributes"):
		diag.Fail(p.pos(), "the function %s has no closing '}' before this", quote("@"+p.f.Name))
	case p.is("indirectbr"):
		diag.Fail(p.pos(), "indirectbr is not supported: AMD GPUs have no indirect branches; use a switch")
	case p.tok == tokWord && listed(" catchswitch catchpad catchret cleanuppad cleanupret ", p.text):
		diag.Fail(p.pos(), "%s is not supported: AMD GPUs have no exceptions; build with -fno-exceptions", p.text)
	}
	p.unexpected("an instruction")
}
