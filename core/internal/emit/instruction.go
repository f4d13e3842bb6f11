package emit

import (
	"github.com/gfxc/gfxc/core/internal/analysis/codesize"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Printer) instruction(in *mir.Instr) {
	d := in.Op.Desc()
	if d.Encoding == isa.Pseudo {
		p.pseudo(in)
		return
	}
	name := p.names[in.Op]
	if name == "" {
		if !in.Op.On(p.t) {
			p.f.Unsupported(in.Pos, "the instruction "+in.Op.Stem(p.t))
		}
		name = in.Op.Mnemonic(p.t)
		p.names[in.Op] = name
	}
	opensPair := codesize.IsSecondOfPair(in.Next)
	switch {
	case opensPair:
		p.str("\tv_dual", in.Op.Stem(p.t)[1:])
	case codesize.IsSecondOfPair(in):
		p.str(" :: v_dual", in.Op.Stem(p.t)[1:])
	default:
		p.char('\t')
		p.put(name)
	}
	if d.Encoding == isa.Export {
		p.export(in, d)
	} else if in.Op != isa.S_ENDPGM || len(in.Ops) > 0 && in.Ops[0].Imm != 0 {
		p.operands(in, d, opensPair || codesize.IsSecondOfPair(in))
	}
	p.fields(in, d)
	if !opensPair {
		p.char('\n')
	}
	if in.Op == isa.S_GETPC_B64 {
		p.pcBase = p.code.CodeBytes + 4
	}
}

func (p *Printer) operands(in *mir.Instr, d *isa.Desc, paired bool) {
	for i, role := range d.Syntax {
		if paired && role == isa.ImpliedVCC {
			continue
		}
		if i > 0 {
			p.char(',')
		}
		p.char(' ')
		p.operand(in, d, role)
	}
}

// fields prints what follows the comma-separated operands.
func (p *Printer) fields(in *mir.Instr, d *isa.Desc) {
	switch d.Encoding {
	case isa.VOP1, isa.VOP2, isa.VOPC, isa.VOP3, isa.VINTRP, isa.VINTERP:
		if in.Op.Form() != isa.FormE32 {
			p.vectorFields(in, d)
		}
	case isa.VOP3P:
		p.packedFields(in, d)
	case isa.SMEM:
		if in.Op.Form() == isa.FormSGPRImm {
			p.put(" offset:")
			p.signedHex(field(in, d, isa.Offset))
		}
		p.cachePolicy(in, d)
	case isa.DS:
		p.ldsFields(in, d)
	case isa.LDSDIR:
		if p.t.Has(target.GFX12Insts) {
			p.always(" wait_va_vdst:", field(in, d, isa.WaitVDst))
			p.always(" wait_vm_vsrc:", field(in, d, isa.WaitVSrc))
		} else {
			p.always(" wait_vdst:", field(in, d, isa.WaitVDst))
		}
	case isa.FLAT, isa.GLOBAL, isa.SCRATCH:
		p.nonzero(" offset:", field(in, d, isa.Offset))
		p.cachePolicy(in, d)
		p.flag(" lds", d.Has(isa.LoadsToLDS) && !p.t.Has(target.GFX940Insts))
	case isa.MUBUF, isa.MTBUF:
		p.bufferFields(in, d)
	case isa.MIMG:
		p.imageFields(in, d)
	}
}

// bits prints a list of n bits, unless they are all as usual.
func (w *text) bits(name string, bits, n, usual int) {
	if bits == usual {
		return
	}
	w.put(name)
	separator := byte('[')
	for i := range n {
		w.buf = append(w.buf, separator, byte('0'+bits>>i&1))
		separator = ','
	}
	w.char(']')
}

// gather collects one bit of each source's modifiers, and counts the sources.
func gather(in *mir.Instr, d *isa.Desc, modifier int64) (bits, n int) {
	for k := range 3 {
		source := isa.Src0 + isa.Role(k)
		if d.Index(source) >= 0 || d.Index(source.Mods()) >= 0 {
			n = k + 1
		}
		if field(in, d, source.Mods())&modifier != 0 {
			bits |= 1 << k
		}
	}
	return bits, n
}

var outputModifiers = [...]string{"", " mul:2", " mul:4", " div:2"}

func (p *Printer) vectorFields(in *mir.Instr, d *isa.Desc) {
	if table := field(in, d, isa.BitOp); table != 0 {
		p.put(" bitop3:")
		p.hex(uint64(uint8(table)))
	}
	p.nonzero(" byte_sel:", field(in, d, isa.ByteSel))
	p.flag(" high", field(in, d, isa.High) != 0)
	if d.Encoding != isa.VINTERP {
		p.opSel(in, d)
	}
	p.flag(" clamp", field(in, d, isa.Clamp) != 0)
	p.put(outputModifiers[field(in, d, isa.Omod)&3])
	switch in.Op.Form() {
	case isa.FormSDWA:
		p.sdwaFields(in, d)
	case isa.FormDPP, isa.FormE64DPP:
		p.dppFields(in, d)
	case isa.FormDPP8:
		p.selectors(" dpp8:", field(in, d, isa.DPP8Sel), 8, 3)
	}
	p.flag(" bound_ctrl:1", field(in, d, isa.BoundCtrl) != 0)
	p.flag(" fi:1", field(in, d, isa.FetchInactive) != 0)
	if d.Encoding == isa.VINTERP {
		p.opSel(in, d)
		p.always(" wait_exp:", field(in, d, isa.WaitExp))
	}
}

func (p *Printer) opSel(in *mir.Instr, d *isa.Desc) {
	if d.Index(isa.OpSel) < 0 {
		return
	}
	bits, n := gather(in, d, isa.ModOpSel)
	if d.Has(isa.Convergent) && d.Index(isa.VDstIn) >= 0 && in.Op.Form() == isa.FormE64 {
		// v_permlane16 has fetch-inactive and bound-control there.
		p.bits(" op_sel:", bits, 2, 0)
		return
	}
	if field(in, d, isa.Src0Mods)&isa.ModDstOpSel != 0 {
		bits |= 1 << n
	}
	p.bits(" op_sel:", bits, n+1, 0)
}

func (p *Printer) packedFields(in *mir.Instr, d *isa.Desc) {
	if d.Has(isa.MFMA) {
		p.matrixFields(in, d)
		return
	}
	low, n := gather(in, d, isa.ModOpSel)
	p.bits(" op_sel:", low, n, 0)
	high, _ := gather(in, d, isa.ModOpSelHi)
	if d.Has(isa.Mix) {
		p.bits(" op_sel_hi:", high, n, 0)
	} else {
		if d.Index(isa.NegHi) >= 0 && d.Index(isa.OpSelHi) >= 0 {
			p.bits(" op_sel_hi:", high, n, 1<<n-1)
		}
		p.nonzero(" index_key:", field(in, d, isa.IndexKey))
		low, _ = gather(in, d, isa.ModNeg)
		high, _ = gather(in, d, isa.ModNegHi)
		p.bits(" neg_lo:", low, n, 0)
		p.bits(" neg_hi:", high, n, 0)
	}
	p.flag(" clamp", field(in, d, isa.Clamp) != 0)
}

func (p *Printer) matrixFields(in *mir.Instr, d *isa.Desc) {
	if d.Index(isa.ScaleA) >= 0 {
		low, _ := gather(in, d, isa.ModOpSel)
		high, _ := gather(in, d, isa.ModOpSelHi)
		p.bits(" op_sel:", low, 3, 0)
		p.bits(" op_sel_hi:", high, 3, -1)
	}
	p.nonzero(" cbsz:", field(in, d, isa.CBSZ))
	p.nonzero(" abid:", field(in, d, isa.ABID))
	if d.Has(isa.Double) && p.t.Has(target.GFX940Insts) {
		p.bits(" neg:", int(field(in, d, isa.BLGP)), 3, 0)
	} else {
		p.nonzero(" blgp:", field(in, d, isa.BLGP))
	}
}

var (
	selectorNames = [8]string{"BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"}
	unusedNames   = [4]string{"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"}
)

func (p *Printer) sdwaFields(in *mir.Instr, d *isa.Desc) {
	if d.Index(isa.DstSel) >= 0 {
		p.str(" dst_sel:", selectorNames[field(in, d, isa.DstSel)&7], " dst_unused:", unusedNames[field(in, d, isa.DstUnused)&3])
	}
	p.str(" src0_sel:", selectorNames[field(in, d, isa.Src0Sel)&7])
	if d.Index(isa.Src1Sel) >= 0 {
		p.str(" src1_sel:", selectorNames[field(in, d, isa.Src1Sel)&7])
	}
}

// selectors prints n numbers that each take some bits of a field.
func (w *text) selectors(name string, value int64, n, width int) {
	w.put(name)
	separator := byte('[')
	for i := range n {
		w.char(separator)
		w.dec(value >> (i * width) & (1<<width - 1))
		separator = ','
	}
	w.char(']')
}

// dppControls names the ranges of the control above quad_perm. One that spans several values takes a count.
var dppControls = [...]struct {
	first, last int64
	name        string
	needs       target.Feature
}{
	{0x101, 0x10f, " row_shl:", target.DPP},
	{0x111, 0x11f, " row_shr:", target.DPP},
	{0x121, 0x12f, " row_ror:", target.DPP},
	{0x130, 0x130, " wave_shl:1", target.DPPBroadcasts},
	{0x134, 0x134, " wave_rol:1", target.DPPBroadcasts},
	{0x138, 0x138, " wave_shr:1", target.DPPBroadcasts},
	{0x13c, 0x13c, " wave_ror:1", target.DPPBroadcasts},
	{0x140, 0x140, " row_mirror", target.DPP},
	{0x141, 0x141, " row_half_mirror", target.DPP},
	{0x142, 0x142, " row_bcast:15", target.DPPBroadcasts},
	{0x143, 0x143, " row_bcast:31", target.DPPBroadcasts},
	{0x150, 0x15f, " row_newbcast:", target.DPP64},
	{0x150, 0x15f, " row_share:", target.GFX10Insts},
	{0x160, 0x16f, " row_xmask:", target.GFX10Insts},
}

func (p *Printer) dppControl(in *mir.Instr, control int64) {
	if uint64(control) < 0x100 {
		p.selectors(" quad_perm:", control, 4, 2)
		return
	}
	for _, c := range dppControls {
		if control >= c.first && control <= c.last && p.t.Has(c.needs) {
			if p.put(c.name); c.first != c.last {
				p.dec(control & 15)
			}
			return
		}
	}
	var number text
	number.hex(uint64(control))
	p.f.Unsupported(in.Pos, "the DPP control "+string(number.buf))
}

func (p *Printer) dppFields(in *mir.Instr, d *isa.Desc) {
	p.dppControl(in, field(in, d, isa.DPPCtrl))
	p.put(" row_mask:")
	p.hex(uint64(field(in, d, isa.RowMask) & 15))
	p.put(" bank_mask:")
	p.hex(uint64(field(in, d, isa.BankMask) & 15))
}
