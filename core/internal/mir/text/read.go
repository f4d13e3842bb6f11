package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Reader reads functions. The zero Reader is ready, and it reuses its storage.
type Reader struct {
	scanner
	f      *mir.Func
	pasted *pasted

	regs   map[string]mir.Reg
	blocks map[int]*mir.Block
	frame  map[frameKey]int
	// mentions holds the name and the first place of each virtual register.
	mentions      []mention
	ops, implicit []mir.Operand
	lineStart     int

	block *mir.Block
	// listed is set once the block has named its successors, and bundled between braces.
	listed, bundled bool
	// inConstant is set in the operands of an opcode whose result gives an immediate its type.
	inConstant bool
	// What the body has shown so far: generic opcodes, SI_IF and its kin, frame operands, and a second
	// definition of a register.
	generic, structured, namesFrame, redefines bool
}

type frameKey struct {
	id    int
	local bool
}

type mention struct {
	name string
	pos  diag.Pos
	// inBody is set if an instruction names the register.
	inBody bool
}

// Read fills a function from one of a file's documents. The caller has called f.Reset and, if the
// module has the function, set f.IR and what f.ABI takes from it. Read fails with diag.Fail.
func (r *Reader) Read(file *File, doc *Document, f *mir.Func) {
	ours := doc.isOwn()
	*r = Reader{
		scanner: scanner{source: file.source}, f: f, pasted: &pasted{ours: ours, scopes: file.scopes},
		regs: map[string]mir.Reg{}, blocks: map[int]*mir.Block{}, frame: map[frameKey]int{},
		mentions: append(r.mentions[:0], mention{}), ops: r.ops, implicit: r.implicit,
	}
	f.Pos, f.Pasted = doc.Pos, r.pasted
	r.header(doc)
	body := doc.field("body")
	r.eachLine(body, r.declareBlock)
	if len(f.Blocks) == 0 {
		diag.Fail(doc.Pos, "the machine function '%s' has no blocks; its 'body: |' should start with 'bb.0:'", doc.Name)
	}
	r.eachLine(body, r.line)
	r.endBlock()
	r.checkRegisters()
	if ours {
		r.ownABI(doc)
		r.returnClasses(doc)
	} else {
		r.functionInfo(doc.field("machineFunctionInfo").value())
	}
	f.Has = r.properties(doc)
	r.pasted.had = f.Has
}

func (r *Reader) eachLine(body field, visit func()) {
	offset := body.offset
	for line := range strings.Lines(body.text) {
		r.lineStart, r.next, r.end = offset, offset, offset+len(line)
		if r.skip(); offset != body.offset && !r.done() && r.peek() != '#' {
			visit()
		}
		offset += len(line)
	}
}

// blockNumber passes "bb.3" or "bb.3.name" and returns the number.
func (r *Reader) blockNumber() (number int, name string) {
	digits, name, _ := strings.Cut(strings.TrimPrefix(r.peekWord(), "bb."), ".")
	number, err := strconv.Atoi(digits)
	if err != nil {
		r.fail("expected a block's number after 'bb.'")
	}
	if strings.HasSuffix(r.word(), ".") && r.peek() == '"' {
		name = r.name()
	}
	return number, name
}

func (r *Reader) declareBlock() {
	if !strings.HasPrefix(r.rest(), "bb.") {
		return
	}
	pos := r.pos()
	number, name := r.blockNumber()
	if r.blocks[number] != nil {
		diag.Fail(pos, "the block bb.%d is defined twice", number)
	}
	b := r.f.AppendBlock()
	r.blocks[number], b.Name = b, unquote(name)
	r.pasted.blocks = append(r.pasted.blocks, blockText{})
	if name != "" {
		name = "." + name
	}
	if r.peek() == '(' {
		name += " " + r.balanced(":")
	}
	if name != "" {
		b.Text = uint32(r.f.Intern(name))
	}
	r.expect(":")
}

func (r *Reader) blockReference() *mir.Block {
	pos := r.pos()
	r.expect("%")
	number, _ := r.blockNumber()
	if r.blocks[number] == nil {
		diag.Fail(pos, "the block %%bb.%d is not defined", number)
	}
	return r.blocks[number]
}

func (r *Reader) line() {
	switch {
	case strings.HasPrefix(r.rest(), "bb."):
		r.endBlock()
		number, _ := r.blockNumber()
		r.block, r.listed = r.blocks[number], false
		r.balanced(":")
		r.expect(":")
	case r.block == nil:
		r.fail("expected a block's label, such as 'bb.0:', before the first instruction")
	case r.accept("successors:"):
		r.successors()
	case r.accept("liveins:"):
		r.liveIns()
	case r.bundled && r.accept("}"):
		r.bundled = false
	default:
		r.instr()
	}
	if !r.done() {
		r.fail("expected ',' or the end of the line")
	}
}

func (r *Reader) successors() {
	read := &r.pasted.blocks[r.block.ID]
	r.listed = true
	for more := !r.done(); more; more = r.accept(",") {
		successor := r.blockReference()
		var weight uint32
		if r.accept("(") {
			weight = uint32(r.integer())
			r.expect(")")
		}
		if !slices.Contains(read.succs, successor) {
			r.f.AddEdge(r.block, successor)
			read.succs, read.weights = append(read.succs, successor), append(read.weights, weight)
		}
	}
}

// normalize scales weights so that they sum to certainty, or drops them if none was given.
func normalize(weights []uint32) []uint32 {
	var sum uint64
	for _, w := range weights {
		sum += uint64(w)
	}
	if sum == 0 {
		return nil
	}
	for i, w := range weights {
		weights[i] = uint32((uint64(w)*certainty + sum/2) / sum)
	}
	return weights
}

func (r *Reader) liveIns() {
	for more := !r.done(); more; more = r.accept(",") {
		r.expect("$")
		name := r.word()
		if reg := physicalNamed(name); reg != 0 {
			r.block.LiveIns = append(r.block.LiveIns, reg)
		} else {
			read := &r.pasted.blocks[r.block.ID]
			read.liveIns = append(read.liveIns, name)
		}
		if r.accept(":") {
			r.word() // the mask of live lanes
		}
	}
}

// endBlock gives a block that did not list its successors those that its instructions imply.
func (r *Reader) endBlock() {
	b := r.block
	if b == nil {
		return
	}
	if r.bundled {
		diag.Fail(b.Last.Pos, "the bundle is not closed with '}'")
	}
	read := &r.pasted.blocks[b.ID]
	if read.weights = normalize(read.weights); r.listed {
		return
	}
	for in := b.FirstNonPhi(); in != nil; in = in.Next {
		for _, o := range in.Ops {
			if o.Kind == mir.KindBlock {
				r.f.AddEdge(b, r.f.BlockOf(o))
			}
		}
	}
	if next := int(b.ID) + 1; next < len(r.f.Blocks) && mayFallThrough(r.f, b) {
		r.f.AddEdge(b, r.f.Blocks[next])
	}
}

// virtual returns the register of a name, which is new on its first mention.
func (r *Reader) virtual(name string, pos diag.Pos) mir.Reg {
	reg := r.regs[name]
	if reg == 0 {
		reg = r.f.NewReg(mir.RegInfo{})
		r.regs[name], r.mentions = reg, append(r.mentions, mention{name: name, pos: pos})
		if name != "" && !isDigit(name[0]) {
			r.pasted.regNames = append(r.pasted.regNames, make([]string, int(reg)-len(r.pasted.regNames))...)
			r.pasted.regNames = append(r.pasted.regNames, name)
		}
	}
	return reg
}

func (r *Reader) setClass(reg mir.Reg, name string, pos diag.Pos) {
	info := &r.f.Regs[reg]
	if bank := slices.Index(bankNames[:], name); bank >= 0 {
		info.Bank = mir.Bank(bank)
		return
	}
	bank, dwords := classNamed(name, r.f.Target)
	if bank == mir.NoBank {
		diag.Fail(pos, "'%s' is not a register class or a bank", name)
	}
	if info.Class != 0 && r.f.Strings[info.Class] != name {
		diag.Fail(pos, "%%%s already has the class %s", r.mentions[reg].name, r.f.Strings[info.Class])
	}
	info.Bank, info.Dwords = bank, uint8(dwords)
	if index := r.f.Intern(name); index == int(uint16(index)) {
		info.Class = uint16(index)
	}
}

// checkRegisters rejects a register of unknown size, and finds the lane masks among those of scalar classes.
func (r *Reader) checkRegisters() {
	f := r.f
	for reg, m := range r.mentions {
		info := &f.Regs[reg]
		switch {
		case !m.inBody:
		case info.Type == 0 && info.Dwords == 0:
			diag.Fail(m.pos, "%%%s has neither a register class nor a type", m.name)
		case info.Bank != mir.SGPR || int(info.Dwords) != f.Target.MaskDwords():
		case info.Type == mir.S1:
			info.Bank = mir.LaneMask
		case r.pasted.ours && f.Strings[info.Class] == maskClass(f.Target):
			info.Bank = mir.LaneMask
		}
	}
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			r.checkInstr(in)
		}
	}
}

// checkInstr makes sure that an instruction has the operands that passes take for granted.
func (r *Reader) checkInstr(in *mir.Instr) {
	for _, o := range in.Ops {
		if o.Reg.IsVirtual() && !o.Sub.IsWhole() && o.Sub.Offset()+o.Sub.Dwords() > r.f.Dwords(mir.Use(o.Reg)) {
			diag.Fail(in.Pos, "%%%s has no part %s", r.mentions[o.Reg].name, appendSub(nil, o.Sub))
		}
	}
	if want := shapeFault(in); want != "" {
		diag.Fail(in.Pos, "%s needs %s", in.Op, want)
	}
	if in.Op == isa.G_CONSTANT || in.Op == isa.G_FCONSTANT {
		if bits := r.f.TypeOf(in.Dst()).Bits(); bits < 64 && in.Ops[1].IsImm() {
			in.Ops[1].Imm = mir.SignExtend(in.Ops[1].Imm, bits)
		}
	}
}
