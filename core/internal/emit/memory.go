package emit

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

func (p *Printer) ldsFields(in *mir.Instr, d *isa.Desc) {
	if d.Index(isa.Offset1) >= 0 {
		p.nonzero(" offset0:", field(in, d, isa.Offset))
		p.nonzero(" offset1:", field(in, d, isa.Offset1))
	} else {
		p.nonzero(" offset:", int64(uint16(field(in, d, isa.Offset))))
	}
	p.flag(" gds", d.Has(isa.AlwaysGDS) || field(in, d, isa.GDS) != 0)
}

func (p *Printer) bufferFields(in *mir.Instr, d *isa.Desc) {
	if d.Encoding == isa.MTBUF {
		p.always(" format:", field(in, d, isa.Format))
	}
	form := in.Op.Form()
	p.flag(" idxen", form == isa.FormIdxen || form == isa.FormBothen)
	p.flag(" offen", form == isa.FormOffen || form == isa.FormBothen)
	p.flag(" addr64", form == isa.FormAddr64)
	p.nonzero(" offset:", field(in, d, isa.Offset))
	p.cachePolicy(in, d)
	p.flag(" lds", d.Has(isa.LoadsToLDS))
	p.flag(" tfe", d.Has(isa.HasStatus))
}

func (p *Printer) cachePolicy(in *mir.Instr, d *isa.Desc) {
	policy := field(in, d, isa.CPol)
	if d.Has(isa.Atomic) {
		// In every generation the lowest bit decides whether an atomic returns.
		policy = policy&^1 | int64(bit(in.Op.Returns()))
	}
	switch {
	case policy == 0:
	case p.t.Has(target.ScopedCachePolicy):
		p.hintAndScope(d, policy)
	case p.t.Has(target.GFX940Insts) && d.Encoding != isa.SMEM:
		p.flag(" sc0", policy&isa.SC0 != 0)
		p.flag(" nt", policy&isa.NT != 0)
		p.flag(" sc1", policy&isa.SC1 != 0)
	default:
		p.flag(" glc", policy&isa.GLC != 0)
		p.flag(" slc", policy&isa.SLC != 0 && d.Encoding != isa.SMEM)
		p.flag(" dlc", policy&isa.DLC != 0 && p.t.Has(target.GFX10Insts))
		p.flag(" scc", policy&isa.SystemCached != 0 && p.t.Has(target.GFX90AInsts) && d.Encoding != isa.SMEM)
	}
}

var (
	loadHints   = [8]string{1: "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"}
	storeHints  = [8]string{1: "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"}
	atomicHints = [8]string{1: "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "RETURN", "CASCADE_NT", "NT_RETURN"}
	scopes      = [4]string{"", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"}
)

func (p *Printer) hintAndScope(d *isa.Desc, policy int64) {
	hint, scope := policy&isa.HintMask, policy&isa.ScopeMask
	kind, name := " th:TH_LOAD_", loadHints[hint]
	switch {
	case d.Has(isa.Atomic):
		kind, name = " th:TH_ATOMIC_", atomicHints[hint]
	case d.Has(isa.MayStore):
		kind, name = " th:TH_STORE_", storeHints[hint]
	}
	if hint == 3 && scope == isa.ScopeSystem && !d.Has(isa.Atomic) {
		name = "BYPASS"
	}
	if name != "" && (d.Encoding != isa.SMEM || hint <= 3) {
		p.str(kind, name)
	}
	p.put(scopes[scope>>3])
}

var dimensions = [8]string{"1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"}

// layered has a bit for each dimension that takes the "da" flag before gfx10.
const layered = 1<<3 | 1<<4 | 1<<5 | 1<<7

func usesSampler(d *isa.Desc) bool { return d.Event == isa.SampleEvent }

func (p *Printer) imageFields(in *mir.Instr, d *isa.Desc) {
	if d.Event == isa.RayEvent {
		p.flag(" a16", field(in, d, isa.A16) != 0)
		return
	}
	if mask := field(in, d, isa.DMask); mask != 0 {
		p.put(" dmask:")
		p.hex(uint64(mask & 15))
	}
	dim := field(in, d, isa.Dim) & 7
	if p.t.Has(target.GFX10Insts) {
		p.str(" dim:SQ_RSRC_IMG_", dimensions[dim])
	}
	full := usesSampler(d) || !p.t.Has(target.GFX12Insts)
	p.flag(" unorm", field(in, d, isa.Unorm) != 0 && full)
	p.cachePolicy(in, d)
	p.flag(" a16", field(in, d, isa.A16) != 0)
	p.flag(" tfe", field(in, d, isa.TFE) != 0)
	p.flag(" lwe", field(in, d, isa.LWE) != 0 && full)
	p.flag(" da", layered>>dim&1 != 0 && !p.t.Has(target.GFX10Insts))
	p.flag(" d16", field(in, d, isa.D16) != 0)
}

// imageAddress prints an address as gfx12 takes it, and gfx11 that of a ray: a list whose last entry holds all that is left.
func (p *Printer) imageAddress(in *mir.Instr, d *isa.Desc, address mir.Reg) {
	widths := []int{1, 1, 1, 1}
	switch {
	case d.Index(isa.Dst2) >= 0:
		widths = []int{2, 2, 3, 3}
	case in.Op == isa.IMAGE_BVH64_INTERSECT_RAY:
		widths = []int{2, 1, 3, 3}
	case d.Event == isa.RayEvent:
		widths = []int{1, 1, 3, 3}
	case usesSampler(d):
		widths = widths[:3]
	}
	left := address.Dwords()
	p.flag("[", left > 1)
	for _, width := range widths {
		if width >= left {
			break
		}
		p.register(address.Part(address.Dwords()-left, width))
		p.put(", ")
		left -= width
	}
	p.register(address.Part(address.Dwords()-left, left))
	p.flag("]", address.Dwords() > 1)
}

// exportTargets names the ranges of an export's target. A range of several is numbered from 0.
var exportTargets = [...]struct {
	first, last int64
	name        string
	on          target.Set
}{
	{0, 7, "mrt", target.All},
	{8, 8, "mrtz", target.All},
	{9, 9, "null", target.BeforeGFX11},
	{12, 15, "pos", target.All},
	{16, 16, "pos4", target.FromGFX10},
	{20, 20, "prim", target.FromGFX10},
	{21, 22, "dual_src_blend", target.FromGFX11},
	{32, 63, "param", target.BeforeGFX11},
}

func (p *Printer) exportTarget(in *mir.Instr, number int64) {
	for _, e := range exportTargets {
		if number >= e.first && number <= e.last && p.t.Is(e.on) {
			if p.str(" ", e.name); e.first != e.last {
				p.dec(number - e.first)
			}
			return
		}
	}
	var name text
	name.always("an export to target ", number)
	p.f.Unsupported(in.Pos, string(name.buf))
}

func (p *Printer) export(in *mir.Instr, d *isa.Desc) {
	p.exportTarget(in, field(in, d, isa.ExportTarget))
	compressed := field(in, d, isa.Compressed) != 0
	if compressed && p.t.Has(target.GFX11Insts) {
		p.f.Unsupported(in.Pos, "a compressed export")
	}
	for i := range 4 {
		p.flag(",", i > 0)
		p.char(' ')
		if field(in, d, isa.Enable)>>i&1 == 0 {
			p.put("off")
		} else {
			p.register(in.Reg(d.Index(isa.Src0) + i>>bit(compressed)))
		}
	}
	p.flag(" done", in.Op == isa.EXP_DONE || in.Op == isa.EXP_ROW_DONE)
	p.flag(" compr", compressed)
	p.flag(" vm", field(in, d, isa.ValidMask) != 0 && !p.t.Has(target.GFX11Insts))
	p.flag(" row_en", d.ImplicitUses&isa.M0 != 0)
}
