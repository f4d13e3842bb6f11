package combine

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/alias"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

func (m *merger) describe(run []member, size int64) *mir.Mem {
	mem := run[0].mem
	for _, next := range run[1:] {
		mem = alias.Merge(m.f, mem, next.mem)
	}
	mem.Size = uint32(size)
	return mem
}

func (m *merger) addressAt(b *mir.Builder, base mir.Reg, first member) mir.Reg {
	if first.offset == 0 {
		return base
	}
	sum := m.f.DefOf(first.in.Reg(1))
	address := b.Value(isa.G_PTR_ADD, m.f.TypeOf(base), base, sum.Reg(2))
	m.f.DefOf(address).Flags = sum.Flags
	return address
}

func joinDwords(b *mir.Builder, dwords []mir.Reg) mir.Reg {
	if len(dwords) == 1 {
		return dwords[0]
	}
	return b.Value(isa.G_MERGE_VALUES, mir.Scalar(32*len(dwords)), dwords...)
}

func (m *merger) lowBytes(b *mir.Builder, x mir.Reg, size uint32) mir.Reg {
	m.narrow = true
	return b.Value(isa.G_AND, mir.S32, x, b.Constant(mir.S32, 1<<(8*size)-1))
}

// appendBytes puts a value above the first bytes of a dword. Two shorts may have an instruction of their own.
func (m *merger) appendBytes(b *mir.Builder, dword, value mir.Reg, at int64, afterShort bool) mir.Reg {
	if m.narrow = true; at == 2 && afterShort {
		pair := b.Value(isa.G_BUILD_VECTOR, mir.V2S16, b.Value(isa.G_TRUNC, mir.S16, dword), b.Value(isa.G_TRUNC, mir.S16, value))
		return b.Reinterpret(mir.S32, pair)
	}
	return b.Value(isa.G_OR, mir.S32, b.Value(isa.G_SHL, mir.S32, value, b.Constant(mir.S32, 8*at)), m.lowBytes(b, dword, uint32(at)))
}

func byOrder(a, b member) int { return a.order - b.order }

func (m *merger) mergeLoads(base mir.Reg, run []member, size int64) {
	f, b := m.f, m.f.Before(slices.MinFunc(run, byOrder).in)
	op := isa.G_LOAD
	if size < 4 {
		op = isa.G_ZEXTLOAD
	}
	whole := b.Value(op, mir.Dwords(int(size+3)/4), m.addressAt(&b, base, run[0]))
	f.DefOf(whole).Mem = m.describe(run, size)
	var buffer [16]mir.Reg
	dwords := b.Parts(buffer[:0], mir.S32, whole)
	for _, load := range run {
		b = f.Before(load.in)
		at := load.offset - run[0].offset
		bits := joinDwords(&b, dwords[at/4:][:(load.mem.Size+3)/4])
		if load.mem.Size < 4 {
			bits = m.lowBytes(&b, b.Value(isa.G_LSHR, mir.S32, bits, b.Constant(mir.S32, at%4*8)), load.mem.Size)
		}
		load.in.Op, load.in.Ops[1], load.in.Mem = mir.CastOp(f.TypeOf(load.in.Dst()), f.TypeOf(bits)), mir.Use(bits), nil
	}
}

func (m *merger) mergeStores(base mir.Reg, run []member, size int64) {
	b := m.f.Before(slices.MaxFunc(run, byOrder).in)
	var buffer [4]mir.Reg
	dwords := buffer[:0]
	for i, store := range run {
		if at := (store.offset - run[0].offset) % 4; at == 0 {
			dwords = b.Parts(dwords, mir.S32, store.in.Reg(0))
		} else {
			dwords[len(dwords)-1] = m.appendBytes(&b, dwords[len(dwords)-1], store.in.Reg(0), at, run[i-1].mem.Size == 2)
		}
	}
	data := joinDwords(&b, dwords)
	mem := m.describe(run, size)
	b.Emit(isa.G_STORE, mir.Use(data), mir.Use(m.addressAt(&b, base, run[0]))).Mem = mem
	for _, store := range run {
		store.in.Remove()
	}
	// The earlier stores have sunk, perhaps below the first load of a group that is still open.
	for i := range m.groups {
		if g := &m.groups[i]; !g.stores {
			g.passed = append(g.passed, access{mem, base, run[0].offset})
		}
	}
}
