package mir

import "github.com/gfxc/gfxc/core/internal/isa"

// Source returns as much of an operand as decides whether it is legal.
func (f *Func) Source(o Operand) isa.Source {
	switch {
	case o.IsImm():
		return isa.Source{Kind: isa.ImmSource, Value: o.Imm}
	case o.Kind == KindFrame || o.Kind == KindSymbol:
		return isa.Source{Kind: isa.SymbolSource, Value: o.Imm ^ int64(o.Kind)<<60 ^ int64(o.Sub.First)<<56}
	case o.Reg == 0 || o.Reg.IsPhysical() && o.Reg.Unit() == UnitNull:
		return isa.Source{}
	case o.Reg == VCC || o.Reg == VCCLo:
		return isa.Source{Kind: isa.VCCSource}
	case o.Reg == M0:
		return isa.Source{Kind: isa.M0Source}
	}
	switch f.BankOf(o.Reg) {
	case VGPR:
		return isa.Source{Kind: isa.VGPRSource}
	case AGPR:
		return isa.Source{Kind: isa.AGPRSource}
	case NoBank:
		return isa.Source{}
	}
	return isa.Source{Kind: isa.SGPRSource, Value: int64(o.Reg)<<16 | int64(o.Sub.First)<<8 | int64(o.Sub.Halves)}
}

// Sources returns Src0, Src1 and Src2 of a machine instruction, as isa.Legal takes them.
func (f *Func) Sources(in *Instr) (sources [3]isa.Source) {
	d := in.Op.Desc()
	for k := range sources {
		if i := d.Index(isa.Src0 + isa.Role(k)); i >= 0 {
			sources[k] = f.Source(in.Ops[i])
		}
	}
	return sources
}
