// Package intrinsic replaces calls of target intrinsics by machine instructions on typed registers, or by
// generic ones where those mean the same. The legalizer calls it, and legalizes what it makes. Banks,
// constants, source modifiers and the constant bus are left to the passes that follow.
//
// The intrinsics come in families, each a file with a table. An intrinsic's operands are checked as they
// are read, so a call with the wrong types gets an error and never wrong code.
package intrinsic

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/generic/rewrite"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// families each lower the intrinsics that they know, and report whether the call was one of them.
var families = [...]func(*call) bool{
	(*call).system,
	(*call).crossLane,
	(*call).execMask,
	(*call).buffers,
	(*call).images,
	(*call).graphics,
	(*call).matrix,
	(*call).arithmetic,
	(*call).conversion,
	(*call).transfer,
	(*call).state,
}

// Lowerer holds the storage that is reused from one call to the next.
type Lowerer struct {
	call call
	memo memo
}

// memo is what is worked out once for many calls.
type memo struct {
	// rows are those of the last intrinsic whose opcodes were found by name.
	name string
	rows []direct
	// inAGPRs is set if the function's matrix instructions accumulate there.
	inAGPRs bool
}

// Reset starts on a function.
func (l *Lowerer) Reset(f *mir.Func) { l.memo.inAGPRs = prefersAGPRs(f) }

// Lower replaces a call of an intrinsic that the builder's rule has been given.
func (l *Lowerer) Lower(b *rewrite.Builder, in *mir.Instr) {
	defs := in.NumDefs()
	c := &l.call
	*c = call{Builder: b, memo: &l.memo, in: in, name: b.F.IntrinsicName(in), results: in.Ops[:defs], args: in.Ops[defs+1:]}
	for _, family := range families {
		if family(c) {
			if in.Block != nil {
				c.finish()
			}
			return
		}
	}
	diag.Fail(in.Pos, "the intrinsic %s is not supported", c.fullName())
}
