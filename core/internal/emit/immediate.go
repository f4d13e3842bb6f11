package emit

import (
	"math/bits"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// immediateField prints the constant of a SOPK or SOPP instruction, by name where it has parts.
func (p *Printer) immediateField(op isa.Op, value int64) {
	switch op {
	case isa.S_WAITCNT:
		p.waitCounts(value)
	case isa.S_WAITCNT_DEPCTR:
		p.dependencyCounts(uint16(value))
	case isa.S_DELAY_ALU:
		p.delay(value)
	case isa.S_GETREG_B32, isa.S_SETREG_B32, isa.S_SETREG_IMM32_B32:
		p.hardwareRegister(value)
	case isa.S_SENDMSG, isa.S_SENDMSGHALT, isa.S_SENDMSG_RTN_B32, isa.S_SENDMSG_RTN_B64:
		p.message(value)
	case isa.S_SET_GPR_IDX_ON:
		p.indexMode(value)
	case isa.V_INTERP_MOV_F32:
		p.put([4]string{"p10", "p20", "p0", "p0"}[value&3])
	case isa.S_NOP, isa.S_SLEEP, isa.S_TRAP, isa.S_SETPRIO, isa.S_SETHALT, isa.S_ENDPGM, isa.S_DENORM_MODE,
		isa.S_INCPERFLEVEL, isa.S_DECPERFLEVEL:
		p.dec(int64(uint16(value)))
	case isa.S_BARRIER_WAIT, isa.S_BARRIER_SIGNAL_IMM, isa.S_BARRIER_SIGNAL_ISFIRST_IMM, isa.S_GET_BARRIER_STATE_IMM:
		p.dec(int64(int16(value)))
	default:
		p.hex(uint64(uint16(value)))
	}
}

// list prints entries of the form name(value) with a separator between them.
type list struct {
	*text
	separator string
	started   bool
}

func (l *list) open(name string) {
	l.flag(l.separator, l.started)
	l.started = true
	l.str(name, "(")
}

func (l *list) count(name string, n int, wanted bool) {
	if wanted {
		l.open(name)
		l.dec(int64(n))
		l.char(')')
	}
}

func (l *list) word(name, value string) {
	if value != "" {
		l.open(name)
		l.str(value, ")")
	}
}

func (p *Printer) waitCounts(value int64) {
	w, limits := isa.DecodeWaitcnt(p.t, value), isa.WaitcntLimits(p.t)
	l := list{text: &p.text, separator: " "}
	l.count("vmcnt", w.VM, w.VM != limits.VM || w == limits)
	l.count("expcnt", w.Exp, w.Exp != limits.Exp || w == limits)
	l.count("lgkmcnt", w.LGKM, w.LGKM != limits.LGKM || w == limits)
}

var dependencyFields = [...]struct {
	name string
	mask uint16
}{
	{"depctr_sa_sdst", isa.DepSALUWrite}, {"depctr_va_vdst", isa.DepVectorALU}, {"depctr_va_sdst", isa.DepSGPRWrite},
	{"depctr_va_ssrc", isa.DepSGPRRead}, {"depctr_va_vcc", isa.DepVCCWrite}, {"depctr_vm_vsrc", isa.DepVMEMRead},
}

func (p *Printer) dependencyCounts(value uint16) {
	l := list{text: &p.text, separator: " "}
	for _, f := range dependencyFields {
		l.count(f.name, int(value&f.mask>>bits.TrailingZeros16(f.mask)), value&f.mask != f.mask && value&isa.DepHold != 0)
	}
	if !l.started {
		p.hex(uint64(value))
	}
}

var (
	delayNames = [16]string{1: "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1",
		"TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"}
	skipNames = [8]string{1: "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"}
)

func (p *Printer) delay(value int64) {
	l := list{text: &p.text, separator: " | "}
	l.word("instid0", delayNames[value&15])
	l.word("instskip", skipNames[value>>4&7])
	l.word("instid1", delayNames[value>>7&15])
	p.flag("0", !l.started)
}

// names is a table of the names that numbers have on some targets.
type names []struct {
	number int64
	name   string
	on     target.Set
}

func (table names) find(t *target.Target, number int64) string {
	for _, row := range table {
		if row.number == number && t.Is(row.on) {
			return row.name
		}
	}
	return ""
}

var hardwareRegisters = names{
	{1, "HW_REG_MODE", target.BeforeGFX12},
	{1, "HW_REG_WAVE_MODE", target.GFX12},
	{2, "HW_REG_STATUS", target.BeforeGFX12},
	{3, "HW_REG_TRAPSTS", target.BeforeGFX12},
	{4, "HW_REG_HW_ID", target.BeforeGFX10},
	{5, "HW_REG_GPR_ALLOC", target.BeforeGFX12},
	{6, "HW_REG_LDS_ALLOC", target.BeforeGFX12},
	{15, "HW_REG_SH_MEM_BASES", target.GFX9 | target.GFX10 | target.GFX11},
	{20, "HW_REG_FLAT_SCR_LO", target.GFX10 | target.GFX11},
	{21, "HW_REG_FLAT_SCR_HI", target.GFX10 | target.GFX11},
	{29, "HW_REG_SHADER_CYCLES", target.RDNA2 | target.GFX11},
}

func (p *Printer) hardwareRegister(value int64) {
	p.put("hwreg(")
	if name := hardwareRegisters.find(p.t, value&63); name != "" {
		p.put(name)
	} else {
		p.dec(value & 63)
	}
	if offset, width := value>>6&31, value>>11&31+1; offset != 0 || width != 32 {
		p.always(", ", offset)
		p.always(", ", width)
	}
	p.char(')')
}

var messages = names{
	{1, "MSG_INTERRUPT", target.All},
	{3, "MSG_GS_DONE, GS_OP_NOP", target.BeforeGFX11},
	{isa.MessageDeallocVGPRs, "MSG_DEALLOC_VGPRS", target.FromGFX11},
	{9, "MSG_GS_ALLOC_REQ", target.FromGFX9},
	{0x12, "MSG_GS, GS_OP_CUT, 0", target.BeforeGFX11},
	{0x22, "MSG_GS, GS_OP_EMIT, 0", target.BeforeGFX11},
	{128, "MSG_RTN_GET_DOORBELL", target.FromGFX11},
	{131, "MSG_RTN_GET_REALTIME", target.FromGFX11},
}

func (p *Printer) message(value int64) {
	if name := messages.find(p.t, value); name != "" {
		p.str("sendmsg(", name, ")")
	} else {
		p.dec(int64(uint16(value)))
	}
}

func (p *Printer) indexMode(value int64) {
	p.put("gpr_idx(")
	for i, name := range [...]string{"SRC0", "SRC1", "SRC2", "DST"} {
		if value>>i&1 != 0 {
			p.flag(",", value&(1<<i-1) != 0)
			p.put(name)
		}
	}
	p.char(')')
}
