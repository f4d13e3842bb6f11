package mir

import "github.com/gfxc/gfxc/core/internal/isa"

// Returns reports whether the instruction hands the wave back to other code: a return or a tail call.
func (in *Instr) Returns() bool {
	return in.Op == isa.SI_RETURN || in.Op == isa.SI_TCRETURN || in.Op == isa.SI_RETURN_TO_EPILOG || in.Op == isa.S_SETPC_B64_return
}

// RestoresLanes reports whether the instruction, which may be nil, is the or that gives lanes back to EXEC.
func (in *Instr) RestoresLanes() bool {
	return (in.Is(isa.S_OR_B32) || in.Is(isa.S_OR_B64)) && in.Dst().Overlaps(EXEC) && in.Reg(1) == in.Dst()
}

// CanBeFollowed reports whether new blocks may be laid out after the function's last one. A shader that
// returns values goes on in the code that comes after it.
func (b *Block) CanBeFollowed() bool {
	return b.Last != nil && b.Last.Has(isa.NoFallthrough) && b.Last.Op != isa.SI_RETURN_TO_EPILOG
}
