package intrinsic

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// transferRows and transferExpansions reach LDS, GDS and global memory in ways that loads and stores do not.
var transferRows = []direct{
	{"ds.read.tr4.b64", isa.DS_READ_B64_TR_B4, "v"},
	{"ds.read.tr6.b96", isa.DS_READ_B96_TR_B6, "v"},
	{"ds.read.tr8.b64", isa.DS_READ_B64_TR_B8, "v"},
	{"ds.read.tr16.b64", isa.DS_READ_B64_TR_B16, "v"},
	{"global.load.tr.b64", isa.GLOBAL_LOAD_TR_B64_w32, "v"},
	{"global.load.tr.b64", isa.GLOBAL_LOAD_TR_B64_w64, "v"},
	{"global.load.tr.b128", isa.GLOBAL_LOAD_TR_B128_w32, "v"},
	{"global.load.tr.b128", isa.GLOBAL_LOAD_TR_B128_w64, "v"},
	{"global.atomic.ordered.add.b64", isa.GLOBAL_ATOMIC_ORDERED_ADD_B64_RTN, "vd"},
}

var transferExpansions = []expansion{
	{"global.load.lds", (*call).loadToLDS, isa.GLOBAL_LOAD_LDS_DWORD},
	{"load.to.lds", (*call).loadToLDS, isa.GLOBAL_LOAD_LDS_DWORD},
	{"global.atomic.fmin.num", func(c *call) { c.floatAtomic(isa.G_ATOMICRMW_FMIN) }, isa.GLOBAL_ATOMIC_FMIN},
	{"global.atomic.fmax.num", func(c *call) { c.floatAtomic(isa.G_ATOMICRMW_FMAX) }, isa.GLOBAL_ATOMIC_FMAX},
	{"flat.atomic.fmin.num", func(c *call) { c.floatAtomic(isa.G_ATOMICRMW_FMIN) }, isa.FLAT_ATOMIC_FMIN},
	{"flat.atomic.fmax.num", func(c *call) { c.floatAtomic(isa.G_ATOMICRMW_FMAX) }, isa.FLAT_ATOMIC_FMAX},
	{"s.prefetch.data", (*call).prefetchData, isa.S_PREFETCH_DATA},
	{"ds.append", func(c *call) { c.counter(isa.DS_APPEND) }, 0},
	{"ds.consume", func(c *call) { c.counter(isa.DS_CONSUME) }, 0},
	{"ds.ordered.add", (*call).orderedCount, isa.DS_ORDERED_COUNT},
	{"ds.ordered.swap", (*call).orderedCount, isa.DS_ORDERED_COUNT},
	{"ds.gws.init", func(c *call) { c.waveSync(isa.DS_GWS_INIT) }, isa.DS_GWS_INIT},
	{"ds.gws.barrier", func(c *call) { c.waveSync(isa.DS_GWS_BARRIER) }, isa.DS_GWS_BARRIER},
	{"ds.gws.sema.br", func(c *call) { c.waveSync(isa.DS_GWS_SEMA_BR) }, isa.DS_GWS_SEMA_BR},
	{"ds.gws.sema.v", func(c *call) { c.waveSync(isa.DS_GWS_SEMA_V) }, isa.DS_GWS_SEMA_V},
	{"ds.gws.sema.p", func(c *call) { c.waveSync(isa.DS_GWS_SEMA_P) }, isa.DS_GWS_SEMA_P},
	{"ds.gws.sema.release.all", func(c *call) { c.waveSync(isa.DS_GWS_SEMA_RELEASE_ALL) }, isa.DS_GWS_SEMA_RELEASE_ALL},
}

func (c *call) transfer() bool {
	return c.fromRows(transferRows) || c.fromExpansions(transferExpansions)
}

// loadToLDS has no memory operand, since it reaches two address spaces.
func (c *call) loadToLDS() {
	k := slices.Index([]int64{1, 2, 4, 12, 16}, c.imm(2))
	if k < 0 {
		c.fail("moves 1, 2, 4, 12 or 16 bytes for each lane")
	}
	op := [...]isa.Op{isa.GLOBAL_LOAD_LDS_UBYTE, isa.GLOBAL_LOAD_LDS_USHORT, isa.GLOBAL_LOAD_LDS_DWORD,
		isa.GLOBAL_LOAD_LDS_DWORDX3, isa.GLOBAL_LOAD_LDS_DWORDX4}[k]
	from, to := c.argAs(0, mir.S64), c.Cast(mir.S32, c.pointer(1, target.LocalSpace))
	// The offset applies to both addresses.
	held, rest := c.F.Target.GlobalOffsets().Split(c.imm(3))
	from = c.With(isa.G_ADD, from, rest)
	c.setM0(c.With(isa.G_ADD, to, rest))
	c.machine(op, mir.Use(from)).Set(isa.Offset, held).Set(isa.CPol, c.imm(4)&(isa.GLC|isa.SLC|isa.DLC|isa.SystemCached))
}

func (c *call) floatAtomic(op isa.Op) {
	address := c.arg(0)
	c.check(c.Type(address).IsPointer() && c.Type(address).Bits() == 64)
	old := c.Value(op, mir.S32, address, c.argAs(1, mir.S32))
	m := c.accessOf(isa.MayLoad|isa.MayStore, 4)
	m.Align, m.Ordering, m.Scope = 4, mir.Monotonic, mir.ScopeAgent
	c.F.DefOf(old).Mem = m
	c.finish(c.value(c.F.DefOf(old)))
}

func (c *call) prefetchData() {
	c.machine(isa.S_PREFETCH_DATA, mir.Use(c.argAs(0, mir.S64)), mir.Use(c.argAs(1, mir.S32)), mir.Imm(0))
}

// counter adds or subtracts the number of active lanes at the address in M0.
func (c *call) counter(op isa.Op) {
	space := c.Type(c.arg(0)).Space()
	c.check(space == target.LocalSpace || space == target.RegionSpace)
	if space == target.RegionSpace {
		c.require(isa.DS_ORDERED_COUNT)
	}
	c.setM0(c.argAs(0, mir.S32))
	in := c.machine(op, c.def(mir.S32))
	if in.Mem = c.accessOf(isa.MayLoad|isa.MayStore, 4); space == target.RegionSpace {
		in.Set(isa.GDS, 1)
	}
	c.finish(c.value(in))
}

// orderedCount packs its options into the offset: the counter's index from bit 2, release at bit 8, done
// at 9, the kind of shader from 10, swap at 12, and one less than the number of dwords from 14.
func (c *call) orderedCount() {
	index, release, done := c.imm(5), c.flag(6), c.flag(7)
	offset := index&0x3f<<2 | release<<8 | done<<9
	if done > release {
		c.fail("must release the wave if it says that the wave is done")
	}
	if c.has(target.GFX10Insts) {
		dwords := index >> 24 & 15
		if dwords < 1 || dwords > 4 {
			c.fail("needs a count of 1 to 4 dwords in bits 24 to 27 of its index")
		}
		offset |= (dwords - 1) << 14
	}
	if !c.has(target.GFX11Insts) {
		offset |= int64(1+slices.Index([]ir.CallConv{ir.AMDGPUPS, ir.AMDGPUVS, ir.AMDGPUGS}, c.F.ABI.CallConv)) << 10
	}
	if c.name == "ds.ordered.swap" {
		offset |= 1 << 12
	}
	value := c.argAs(1, mir.S32)
	c.setM0(c.argAs(0, mir.S32))
	c.finish(c.value(c.machine(isa.DS_ORDERED_COUNT, c.def(mir.S32), mir.Use(value)).Set(isa.Offset, offset)))
}

// waveSync names a resource by the sum of its offset and bits 16 to 21 of M0. A wait must follow at once.
func (c *call) waveSync(op isa.Op) {
	var storage [1]mir.Operand
	data := storage[:0]
	if op.Index(isa.VData) >= 0 {
		count := c.argAs(0, mir.S32)
		if c.has(target.AlignedVGPRs) {
			count = c.Join(mir.S64, count, c.Undef(mir.S32))
		}
		data = append(data, mir.Use(count))
	}
	resource := c.argAs(len(data), mir.S32)
	offset, isFixed := c.ConstOf(resource)
	if isFixed {
		resource = c.Int(0)
	}
	c.setM0(c.Shift(isa.G_SHL, resource, 16))
	c.machine(op, data...).Set(isa.Offset, offset&0xffff)
	c.machine(isa.S_WAITCNT, mir.Imm(0))
}
