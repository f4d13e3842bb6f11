package translate

import (
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Pass) forgetConstants() {
	for _, v := range p.made {
		p.constants[v.ConstIndex()] = 0
	}
	p.made, p.constants = p.made[:0], slab.Grown(p.constants, p.module.NumConsts())
}

// constant returns a scalar or vector constant. A plain number is made once, at the top of the function.
func (p *Pass) constant(v ir.Value) mir.Reg {
	if r := p.constants[v.ConstIndex()]; r != 0 {
		return r
	}
	c := p.module.Const(v)
	if c.Kind > ir.ConstFloat || p.module.Bits(c.Type) > 64 {
		return p.leafConstant(*c)
	}
	entry := p.F.Blocks[0]
	top := mir.Builder{F: p.F, Block: entry, Next: entry.First, Pos: p.Pos}
	r := top.Constant(p.typeOf(c.Type), int64(c.Bits))
	p.constants[v.ConstIndex()], p.made = r, append(p.made, v)
	return r
}

func (p *Pass) appendConstant(regs []mir.Reg, c ir.Const) []mir.Reg {
	switch {
	case c.Kind == ir.ConstZero || c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison:
		p.eachLeaf(c.Type, 0, func(leaf ir.Type, _ uint64) {
			regs = append(regs, p.leafConstant(ir.Const{Kind: c.Kind, Type: leaf}))
		})
	case !p.module.IsAggregate(c.Type):
		regs = append(regs, p.leafConstant(c))
	default:
		for i := range int(p.module.Type(c.Type).Len) {
			regs = p.appendConstant(regs, p.module.Element(&c, i))
		}
	}
	return regs
}

func (p *Pass) leafConstant(c ir.Const) mir.Reg {
	t := p.typeOf(c.Type)
	switch c.Kind {
	case ir.ConstInt, ir.ConstFloat:
		return p.number(&c, t)
	case ir.ConstZero:
		return p.splat(t, 0)
	case ir.ConstUndef, ir.ConstPoison:
		return p.Value(isa.G_IMPLICIT_DEF, t)
	case ir.ConstAggregate:
		elements := make([]mir.Reg, t.Lanes())
		for i, v := range p.module.ConstArgs(&c) {
			elements[i] = p.constant(v)
		}
		return p.vector(elements)
	case ir.ConstGlobal, ir.ConstFunction, ir.ConstAlias:
		return p.addressOf(p.module.SymbolOf(&c), t)
	case ir.ConstExpr:
		in := ir.Inst{Op: c.Op, Pred: c.Pred, Flags: c.Flags, Type: c.Type, Elem: c.Elem}
		return p.compute(&in, p.module.ConstArgs(&c))
	}
	p.unsupported("this constant as an operand")
	return 0
}

func (p *Pass) number(c *ir.Const, t mir.Type) mir.Reg {
	if t.Bits() <= 64 {
		return p.Constant(t, int64(c.Bits))
	}
	words := make([]mir.Reg, (t.Bits()+63)/64)
	for i := range words {
		words[i] = p.Constant(mir.S64, int64(p.module.Word(c, i)))
	}
	return p.resize(isa.G_ANYEXT, t.Bits(), p.Value(isa.G_MERGE_VALUES, mir.Scalar(64*len(words)), words...))
}

func (p *Pass) symbol(name string) mir.Operand {
	return mir.Indexed(mir.KindSymbol, p.F.Intern(name), 0)
}

// addressOf returns the address of a symbol: a number in LDS, an absolute one where the loader patches
// the code, else one relative to the PC, through the global offset table if the symbol may be preempted.
func (p *Pass) addressOf(s *ir.Symbol, t mir.Type) mir.Reg {
	global, alias := p.module.GlobalOf(s.Addr), p.module.AliasOf(s.Addr)
	switch space := t.Space(); {
	case alias != nil && (space == target.LocalSpace || space == target.RegionSpace):
		return p.constant(alias.Aliasee)
	case global != nil && (space == target.LocalSpace || space == target.RegionSpace):
		return p.Constant(t, int64(p.fn.LDSAddress(global)))
	case t.Bits() != 64 && space != target.Constant32Space:
		p.unsupported("the address of @" + s.Name + " in its address space")
	case t.Bits() != 64:
		return p.cast(t, p.resize(isa.G_ANYEXT, 32, p.cast(mir.S64, p.addressOf(s, pointerTo(target.ConstantSpace)))))
	}
	name := p.symbol(s.Name)
	switch {
	case p.t.OS == target.PAL || p.t.OS == target.Mesa:
		return p.ValueOf(isa.G_GLOBAL_VALUE, t, name.WithReloc(mir.RelocAbs32Lo))
	case s.DSOLocal || s.Linkage.IsLocal() || s.Visibility != ir.DefaultVisibility && s.Linkage != ir.ExternWeak:
		return p.ValueOf(isa.G_GLOBAL_VALUE, t, name)
	}
	slot := p.ValueOf(isa.G_GLOBAL_VALUE, pointerTo(target.ConstantSpace), name.WithReloc(mir.RelocGOTRel32Lo))
	return p.loadInvariant(t, slot, 0, 8)
}
