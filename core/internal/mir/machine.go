package mir

import "github.com/gfxc/gfxc/core/internal/isa"

// IsTerminator reports whether the instruction is one of those that end a block.
func (in *Instr) IsTerminator() bool {
	return in.Op == isa.G_BR || in.Op == isa.G_BRCOND
}
