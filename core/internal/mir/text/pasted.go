package text

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// pasted is what the text said of a function and no pass uses. It is the value of Func.Pasted.
type pasted struct {
	// fields are the YAML fields that are printed back as they stand.
	fields []field
	// claimed holds the properties that the fields state, and had those that the function was read with.
	claimed, had mir.Properties
	// ours is set for text that gfxc printed from IR.
	ours         bool
	liveIns      []liveIn
	scopes       []string
	argumentInfo string
	// The rest are indexed by virtual register, frame object, block ID and instruction ID.
	regNames []string
	frame    []frameEntry
	blocks   []blockText
	instrs   []instrText
}

// liveIn is an argument register and the virtual register, if any, that it is copied to.
type liveIn struct {
	physical string
	virtual  mir.Reg
}

type frameEntry struct {
	id   int
	text string
}

type blockText struct {
	// weights are the probabilities of the successors that the block was read with.
	succs   []*mir.Block
	weights []uint32
	// liveIns names the live registers that have no mir.Reg.
	liveIns []string
}

type instrText struct {
	// name is how the text spelled op. Several of LLVM's opcodes may be one here.
	op   isa.Op
	name string
	// flags come before the opcode, and trailer, such as a debug location, after the operands.
	flags, trailer string
}

// nothingPasted stands in for the text of a function that was translated from IR.
var nothingPasted = pasted{ours: true}

func pastedOf(f *mir.Func) *pasted {
	if p, ok := f.Pasted.(*pasted); ok {
		return p
	}
	return &nothingPasted
}

// at returns an element of a table that passes may have outgrown, or the zero value.
func at[T any](table []T, i int) (element T) {
	if i < len(table) {
		element = table[i]
	}
	return element
}
