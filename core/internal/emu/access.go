package emu

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/asm"
	"github.com/gfxc/gfxc/core/internal/emu/alu"
	"github.com/gfxc/gfxc/core/internal/target"
)

// addressing is how an instruction forms its addresses.
type addressing uint8

const (
	byLDS addressing = iota
	byFlat
	byGlobal
	byScratch
	byBuffer
)

// access is a decoded memory instruction. What it loads goes to the instruction's dst.
type access struct {
	addressing addressing
	// move does one lane's work at one address. Only LDS has instructions with a second part.
	move  func(w *wave, in *inst, lane, part int)
	parts int
	// size is the bytes moved in each part.
	size   int
	signed bool
	// d16 is set if the data is one half of a register; which, the operand's shift says.
	d16     bool
	writes  bool
	offsets [2]int64

	// The address is made of vector registers, a scalar base or offset, and a buffer's resource.
	address, base, resource operand
	indexed, offset, wide   bool // idxen, offen and addr64
	// byLane is set if M0 and the lane's number stand in for the address.
	byLane bool
	toLDS  bool
	data   [2]operand

	atomic *atomic
	format *typedAccess
	// transposed is the width of the elements that a load transposes within groups of lanes, or 0.
	transposed, group int
}

// parseSize reads the words of an opcode that give the size of its data, and reports whether all did.
func (a *access) parseSize(words string) (high, ok bool) {
	for word := range strings.SplitSeq(words, "_") {
		switch word {
		case "byte", "ubyte", "sbyte":
			a.size, a.signed = 1, word == "sbyte"
		case "short", "ushort", "sshort":
			a.size, a.signed = 2, word == "sshort"
		case "dword":
			a.size = 4
		case "d16":
			a.d16 = true
		case "hi":
			high = true
		default:
			digits, isDwords := strings.CutPrefix(word, "dwordx")
			n, err := strconv.Atoi(strings.TrimLeft(digits, "biu"))
			if err != nil {
				return false, false
			}
			if a.size, a.signed = n/8, word[0] == 'i'; isDwords {
				a.size = 4 * n
			}
		}
	}
	return high, a.size > 0 && a.size <= 64
}

func (a *access) dwords() int { return (a.size + 3) / 4 }

// sized reads the size of a plain load or store, and returns the bit at which its data lies.
func (d *decoder) sized(words string) (shift uint) {
	high, ok := d.access.parseSize(words)
	if !ok || d.access.size > 16 && !d.is(smem) {
		d.notEmulated()
	}
	if high {
		return 16
	}
	return 0
}

func (d *decoder) loadResult(dwords int, shift uint) {
	d.dst.operand = d.vectorRegisters(dwords, writesVector)
	if d.access.d16 {
		d.dst.insert(max(shift, d.dst.shift), 16)
		if d.m.target.SRAMECC.Possible() {
			d.dst.keep = 0 // with ECC on, registers are written whole
		}
	}
}

func (d *decoder) storeData(dwords int, shift uint) operand {
	role := readsVector | readsData
	if dwords > 2 {
		role |= readsWideData
	}
	data := d.vectorRegisters(dwords, role)
	data.shift = max(shift, data.shift)
	d.access.writes = true
	return data
}

// optional takes an operand that may be "off".
func (d *decoder) optional(decode func(*decoder, int, role) operand, dwords int) operand {
	if len(d.rest) > 0 && d.rest[0].Kind == asm.Off {
		d.take()
		return operand{}
	}
	return decode(d, dwords, readsScalar|readsVector)
}

func (d *decoder) scalarMemory(name string) {
	a := &access{}
	d.class, d.run, d.access = smem, (*wave).runScalarLoad, a
	name, isBuffer := strings.CutPrefix(name, "buffer_")
	words, isLoad := strings.CutPrefix(name, "load_")
	if !isLoad {
		d.notEmulated()
	}
	d.sized(words)
	d.dst.operand = d.scalarRegisters(a.dwords(), writesScalar)
	if isBuffer {
		a.addressing, a.resource = byBuffer, d.scalarRegisters(4, readsScalar)
	} else {
		a.address = d.scalarRegisters(2, readsScalar)
	}
	switch {
	case len(d.rest) == 0:
	case d.rest[0].Kind == asm.Register:
		a.base = d.scalarRegisters(1, readsScalar)
	case d.has(target.GFX8Insts):
		a.offsets[0] = int64(int32(d.number()))
	default:
		a.offsets[0] = 4 * d.number()
	}
	a.offsets[0] += d.Int("offset", 0)
	if scope, _ := d.Modifier("scope"); d.Has("glc") || scope != "" && scope != "SCOPE_CU" {
		d.immediate = 1
	}
}

// cacheControls write back or invalidate caches that the emulator does not have.
const cacheControls = " wbinvl1 wbinvl1_vol wbinvl1_sc gl0_inv gl1_inv wbl2 invl2 inv wb wbinv "

func (d *decoder) memoryInstruction(family, name string) {
	d.class = vmem
	if listed(cacheControls, name) {
		d.run = (*wave).runCacheControl
		return
	}
	a := &access{parts: 1, offsets: [2]int64{d.Int("offset", 0)}, toLDS: d.Has("lds")}
	d.run, d.access = (*wave).runAccess, a
	action, words, _ := strings.Cut(name, "_")
	if rest, found := strings.CutPrefix(words, "lds_"); found {
		a.toLDS, words = true, rest
	}
	shift, dataDwords, resultDwords := d.transfer(action, words)
	if d.Has("tfe") {
		if action != "load" || a.d16 || a.toLDS {
			d.notEmulated()
		}
		a.move, resultDwords = (*wave).loadWithStatus, resultDwords+1
	}
	if a.toLDS {
		if action != "load" || a.format != nil {
			d.notEmulated()
		}
		a.move, resultDwords = (*wave).loadToLDS, 0
		d.class |= addressesM0
		d.touch(asm.M0, 1, readsBase)
	}
	if strings.HasSuffix(family, "buffer") {
		d.bufferOperands(shift, dataDwords, resultDwords)
	} else {
		d.flatOperands(family, shift, dataDwords, resultDwords)
	}
}

// transfer settles what a vector memory instruction moves: the bit at which the data lies, and the
// registers sent and received.
func (d *decoder) transfer(action, words string) (shift uint, dataDwords, resultDwords int) {
	a := d.access
	if action == "atomic" {
		d.atomicOperation(words)
		hint, _ := d.Modifier("th")
		if d.Has("glc") || d.Has("sc0") || strings.HasSuffix(hint, "_RETURN") {
			resultDwords = a.dwords()
		}
		return 0, a.dwords() * a.atomic.operands, resultDwords
	}
	kind, rest, _ := strings.Cut(words, "_")
	var dwords int
	switch {
	case strings.Contains(words, "format"):
		dwords = d.typedTransfer(words)
	case kind == "tr":
		d.sized(rest)
		a.transposed, a.group, d.run = a.size, 8, (*wave).runTransposingLoad
		dwords = a.dwords() * 32 / d.m.lanes
	default:
		shift = d.sized(words)
		dwords = a.dwords()
	}
	switch action {
	case "load":
		a.move = (*wave).load
		return shift, 0, dwords
	case "store":
		a.move = (*wave).save
		return shift, dwords, 0
	}
	d.notEmulated()
	return 0, 0, 0
}

func (d *decoder) flatOperands(family string, shift uint, dataDwords, resultDwords int) {
	a := d.access
	if a.format != nil {
		d.notEmulated()
	}
	if resultDwords > 0 {
		d.loadResult(resultDwords, shift)
	}
	a.address = d.optional((*decoder).vectorRegisters, 0)
	if dataDwords > 0 {
		a.data[0] = d.storeData(dataDwords, shift)
	}
	addressDwords := 2
	switch family {
	case "flat":
		a.addressing = byFlat
		d.class |= flat
	case "global":
		a.addressing, a.base = byGlobal, d.optional((*decoder).scalarRegisters, 2)
		addressDwords -= int(a.base.count) / 2
	default:
		a.addressing, a.base = byScratch, d.optional((*decoder).scalarRegisters, 1)
		addressDwords = min(int(a.address.count), 1)
	}
	if int(a.address.count) != addressDwords {
		d.fail("the address needs %d vector registers", addressDwords)
	}
}

func (d *decoder) bufferOperands(shift uint, dataDwords, resultDwords int) {
	a := d.access
	a.addressing, a.indexed, a.offset, a.wide = byBuffer, d.Has("idxen"), d.Has("offen"), d.Has("addr64")
	data := len(d.uses)
	switch {
	case dataDwords > 0:
		if a.data[0] = d.storeData(dataDwords, shift); resultDwords > 0 {
			d.dst.operand = operand{reg: a.data[0].reg, count: uint8(resultDwords)}
			d.touch(d.dst.reg, resultDwords, writesVector)
		}
	case resultDwords > 0:
		d.loadResult(resultDwords, shift)
	}
	a.address = d.optional((*decoder).vectorRegisters, 0)
	var addressDwords uint8
	for _, present := range [...]bool{a.indexed, a.offset, a.wide, a.wide} {
		if present {
			addressDwords++
		}
	}
	if a.address.count != addressDwords {
		d.fail("the address needs %d vector registers", addressDwords)
	}
	a.resource = d.scalarRegisters(4, readsScalar)
	if a.base = d.scalarSource(word, readsScalar); a.base.count != 0 && dataDwords > 0 {
		d.uses[data].role &^= readsWideData // fetching the offset gives the data time to be read
	}
}

func (d *decoder) ldsInstruction(name string) {
	d.class = lds
	switch {
	case d.Has("gds"), strings.HasPrefix(name, "gws_"):
		d.fail("GDS is not emulated")
	case name == "swizzle_b32", strings.Contains(name, "permute_"):
		d.crossbarInstruction(name)
		return
	}
	a := &access{parts: 1, offsets: [2]int64{d.Int("offset", 0)}}
	d.run, d.access = (*wave).runAccess, a
	action, words, _ := strings.Cut(name, "_")
	words, a.byLane = strings.CutPrefix(words, "addtid_")
	action, stride := d.twoAddresses(action)
	switch action {
	case "append", "consume":
		d.run, a.size, a.byLane = (*wave).runCountLanes, 4, true
		if d.immediate = 1; action == "consume" {
			d.immediate = -1
		}
		d.loadResult(1, 0)
	case "read":
		d.ldsLoad(words)
		d.ldsAddress()
	case "write":
		a.move = (*wave).save
		shift := d.sized(words)
		d.ldsAddress()
		for part := range a.parts {
			a.data[part] = d.storeData(a.dwords(), shift)
		}
	default:
		d.ldsAtomic(action + "_" + words)
	}
	if a.parts == 2 {
		unit := int64(stride * a.size)
		a.offsets = [2]int64{d.Int("offset0", 0) * unit, d.Int("offset1", 0) * unit}
	}
	if a.byLane {
		d.class |= addressesM0
		d.touch(asm.M0, 1, readsBase)
	} else if d.has(target.LDSNeedsM0) {
		d.touch(asm.M0, 1, readsImplied)
	}
}

// twoAddresses cuts the 2 or 2st64 from an action, and returns the unit of the offsets in elements.
func (d *decoder) twoAddresses(action string) (string, int) {
	stem, rest, found := strings.Cut(action, "2")
	if found {
		d.access.parts = 2
	}
	if rest == "st64" {
		return stem, 64
	}
	return stem, 1
}

func (d *decoder) ldsAddress() {
	if !d.access.byLane {
		d.access.address = d.vectorRegisters(1, readsVector)
	}
}

func (d *decoder) ldsLoad(words string) {
	a := d.access
	a.move = (*wave).load
	words, element, transposes := strings.Cut(words, "_tr_b")
	shift := d.sized(words)
	if transposes {
		if a.size != 8 {
			d.notEmulated()
		}
		a.transposed, a.group, d.run = int(d.Number(element)), 16, (*wave).runTransposingLoad
	}
	d.loadResult(a.parts*a.dwords(), shift)
}

func (d *decoder) ldsAtomic(name string) {
	a := d.access
	d.atomicOperation(strings.Replace(name, "_rtn", "", 1))
	if strings.Contains(name, "_rtn") {
		d.loadResult(a.dwords(), 0)
	}
	d.ldsAddress()
	for i := range a.atomic.operands {
		a.data[i] = d.storeData(a.dwords(), 0)
	}
	if a.atomic.kind == compareSwap && !d.has(target.GFX11Insts) {
		a.data[0], a.data[1] = a.data[1], a.data[0] // older LDS takes the compared value first
	}
}

func (a *access) element() alu.Type {
	return alu.Type{Bits: uint(8 * min(a.size, 8)), Signed: a.signed}
}
