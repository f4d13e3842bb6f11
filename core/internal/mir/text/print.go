package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// Printer prints functions. The zero Printer is ready, and it reuses its storage.
type Printer struct {
	f      *mir.Func
	pasted *pasted
	out    []byte
	// defined is indexed by virtual register, and frameIDs by frame object.
	defined  []bool
	frameIDs []int
	implicit []mir.Operand
	// lent holds the bank of the class that a register has only in the text.
	lent []mir.Bank

	// scopes is the numbering of the scopes of module.
	scopes []string
	module *ir.Module
}

// String returns the blocks of a function, for tests and debugging.
func String(f *mir.Func) string { return string(new(Printer).AppendBody(nil, f)) }

// InstrString returns one instruction, for messages.
func InstrString(f *mir.Func, in *mir.Instr) string {
	var p Printer
	p.start(nil, f)
	p.instr(in)
	return string(p.out)
}

// AppendModule appends the document that holds the IR module. It goes before the functions.
func AppendModule(dst []byte, module string) []byte {
	module = strings.TrimSpace(module)
	if module == "" {
		return dst
	}
	dst = append(dst, "--- |\n"...)
	for line := range strings.Lines(module) {
		dst = append(append(append(dst, "  "...), strings.TrimRight(line, "\r\n")...), '\n')
	}
	return append(dst, "...\n"...)
}

// AppendFunc appends a function's whole document.
func (p *Printer) AppendFunc(dst []byte, f *mir.Func) []byte {
	p.start(dst, f)
	p.text("---\n")
	p.header()
	p.text("body:             |\n")
	p.body()
	p.text("...\n")
	return p.out
}

// AppendBody appends only a function's blocks.
func (p *Printer) AppendBody(dst []byte, f *mir.Func) []byte {
	p.start(dst, f)
	p.body()
	return p.out
}

func (p *Printer) start(dst []byte, f *mir.Func) {
	p.f, p.pasted, p.out, p.lent = f, pastedOf(f), dst, p.lent[:0]
	p.defined = slab.Zeroed(p.defined, len(f.Regs))
	for _, b := range f.Blocks {
		for in := b.First; in != nil; in = in.Next {
			for _, o := range in.Ops {
				if o.IsDef() && o.Reg.IsVirtual() {
					p.defined[o.Reg] = true
				}
			}
		}
	}
	p.numberFrame()
}

// numberFrame gives each frame object the id that it was read with or the next free one of its list.
func (p *Printer) numberFrame() {
	var nextLocal, nextFixed int
	p.frameIDs = p.frameIDs[:0]
	for i, object := range p.f.Frame {
		next := &nextLocal
		if object.Kind != mir.LocalObject {
			next = &nextFixed
		}
		id := *next
		if i < len(p.pasted.frame) {
			id = p.pasted.frame[i].id
		}
		p.frameIDs, *next = append(p.frameIDs, id), max(*next, id+1)
	}
}

func (p *Printer) text(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *Printer) number(n int) { p.out = appendInt(p.out, n) }

func (p *Printer) body() {
	for i, b := range p.f.Blocks {
		if i > 0 {
			p.text("  \n")
		}
		p.blockHeader(b)
		for in := b.First; in != nil; in = in.Next {
			p.line(in)
		}
	}
}

// line prints an instruction, with the braces of the bundle that it opens or closes.
func (p *Printer) line(in *mir.Instr) {
	inside := in.Flags&mir.Bundled != 0 && in.Prev != nil
	continues := in.Next != nil && in.Next.Flags&mir.Bundled != 0
	p.text("    ")
	if inside {
		p.text("  ")
	}
	p.instr(in)
	switch {
	case continues && !inside:
		p.text(" {")
	case inside && !continues:
		p.text("\n    }")
	}
	p.text("\n")
}

func (p *Printer) blockHeader(b *mir.Block) {
	p.text("  bb.")
	p.number(int(b.ID))
	p.text(p.f.Strings[b.Text], ":")
	if b.Text == 0 && isPlainName(b.Name) {
		// llc would look the name up in the IR, where inlining and structurizing have not happened.
		p.text(" ; ", b.Name)
	}
	p.text("\n")
	start := len(p.out)
	read := at(p.pasted.blocks, int(b.ID))
	p.successors(b, read)
	if len(b.LiveIns)+len(read.liveIns) > 0 {
		separator := "    liveins: "
		for _, r := range b.LiveIns {
			p.out, separator = appendPhysical(append(p.out, separator...), r), ", "
		}
		for _, name := range read.liveIns {
			p.text(separator, "$", name)
			separator = ", "
		}
		p.text("\n")
	}
	if len(p.out) > start && b.First != nil {
		p.text("  \n")
	}
}

// certainty is the probability of an only successor.
const certainty = 1 << 31

func (p *Printer) successors(b *mir.Block, read blockText) {
	if len(b.Succs) == 0 {
		if b != p.f.Blocks[len(p.f.Blocks)-1] && mayFallThrough(p.f, b) {
			p.text("    successors:\n")
		}
		return
	}
	unchanged := len(read.weights) > 0 && slices.Equal(read.succs, b.Succs)
	separator := "    successors: "
	for i, s := range b.Succs {
		weight := uint32((certainty + len(b.Succs)/2) / len(b.Succs))
		if unchanged {
			weight = read.weights[i]
		}
		p.text(separator, "%bb.")
		p.number(int(s.ID))
		p.text("(0x")
		p.hex(uint64(weight), 8, false)
		p.text(")")
		separator = ", "
	}
	p.text("\n")
}

func (p *Printer) hex(v uint64, digits int, upper bool) {
	s := strconv.FormatUint(v, 16)
	if upper {
		s = strings.ToUpper(s)
	}
	p.text(strings.Repeat("0", max(digits-len(s), 0)), s)
}
