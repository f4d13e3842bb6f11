package mir

// Kind says what an operand holds.
type Kind uint8

const (
	KindReg       Kind = iota
	KindImm            // Imm; a float is its bits, and a 32-bit value is sign-extended
	KindBlock          // Imm is the block's ID
	KindFrame          // Index is the frame object, and Offset is added to its address
	KindSymbol         // Index is the name in Func.Strings; it also has an Offset and a Reloc
	KindSub            // Sub, as REG_SEQUENCE takes it
	KindPredicate      // Imm is a Predicate
	KindIntrinsic      // Index is the name's in Func.Strings, without "llvm." and without type suffixes
	KindClobbers       // a call's register mask: the callee may change what the calling convention allows
	KindText           // Index is a string in Func.Strings: inline assembly, or pasted MIR that is only printed back
)

// OperandFlags qualify a register operand.
type OperandFlags uint8

const (
	FlagDef OperandFlags = 1 << iota
	FlagImplicit
	// FlagUndef marks a use whose value does not matter.
	FlagUndef
	// FlagDead marks a definition of a physical register that nothing reads. Its absence promises nothing.
	FlagDead
	// FlagKilled is kept for pasted MIR. No pass relies on it.
	FlagKilled
	// FlagEarlyClobber marks a definition that may not share a register with any use.
	FlagEarlyClobber
)

// Reloc is the way in which an operand refers to a symbol.
type Reloc uint8

const (
	RelocNone Reloc = iota
	RelocRel32Lo
	RelocRel32Hi
	RelocGOTRel32Lo
	RelocGOTRel32Hi
	RelocAbs32Lo
	RelocAbs32Hi
)

// Tag says how to read an operand. It is a struct of its own because Go keeps a value in registers only if
// it has at most four fields.
type Tag struct {
	Kind  Kind
	Flags OperandFlags
}

// Operand is one operand of an instruction. Two operands mean the same if they are equal.
type Operand struct {
	Tag
	Sub Sub
	// Reg is 0 unless Kind is KindReg, so testing it is enough to find registers.
	Reg Reg
	Imm int64
}

// Use returns an operand that reads a register.
func Use(r Reg) Operand { return Operand{Reg: r} }

// UsePart returns an operand that reads some dwords of a virtual register.
func UsePart(r Reg, offset, dwords int) Operand {
	return Operand{Reg: r, Sub: SubDwords(offset, dwords)}
}

// TiedUse returns an input of INLINEASM that is in the same register as the output at an index of Ops.
func TiedUse(r Reg, output int) Operand { return Operand{Reg: r, Imm: int64(output) + 1} }

// Def returns an operand that writes a register.
func Def(r Reg) Operand { return Operand{Tag: Tag{Flags: FlagDef}, Reg: r} }

// ImplicitUse returns an implicit operand that reads a register.
func ImplicitUse(r Reg) Operand { return Operand{Tag: Tag{Flags: FlagImplicit}, Reg: r} }

// ImplicitDef returns an implicit operand that writes a register.
func ImplicitDef(r Reg) Operand { return Operand{Tag: Tag{Flags: FlagDef | FlagImplicit}, Reg: r} }

// DeadSCC returns the implicit operand for a write of SCC that nothing reads.
func DeadSCC() Operand { return Operand{Tag: Tag{Flags: FlagDef | FlagImplicit | FlagDead}, Reg: SCC} }

// Imm returns an immediate operand.
func Imm(v int64) Operand { return Operand{Tag: Tag{Kind: KindImm}, Imm: v} }

// Label returns an operand that names a block.
func Label(b *Block) Operand { return Operand{Tag: Tag{Kind: KindBlock}, Imm: int64(b.ID)} }

// SubIndex returns the operand that places a source of REG_SEQUENCE.
func SubIndex(offset, dwords int) Operand {
	return Operand{Tag: Tag{Kind: KindSub}, Sub: SubDwords(offset, dwords)}
}

// Pred returns a predicate operand.
func Pred(p Predicate) Operand { return Operand{Tag: Tag{Kind: KindPredicate}, Imm: int64(p)} }

// Indexed returns an operand of a kind that has an Index, with an offset where the kind has one.
func Indexed(kind Kind, index int, offset int32) Operand {
	return Operand{Tag: Tag{Kind: kind}, Imm: int64(index)<<32 | int64(uint32(offset))}
}

// Index returns the frame object or the string that the operand names.
func (o Operand) Index() int { return int(o.Imm >> 32) }

// Offset returns the addend of a frame or symbol operand.
func (o Operand) Offset() int32 { return int32(o.Imm) }

// Reloc returns the relocation of a symbol operand.
func (o Operand) Reloc() Reloc { return Reloc(o.Sub.First) }

// WithReloc returns a symbol operand with another relocation.
func (o Operand) WithReloc(r Reloc) Operand {
	o.Sub.First = uint8(r)
	return o
}

// IsDef reports whether the operand writes a register.
func (o Operand) IsDef() bool { return o.Flags&FlagDef != 0 }

// IsUse reports whether the operand reads a register.
func (o Operand) IsUse() bool { return o.Reg != 0 && o.Flags&FlagDef == 0 }

// IsImplicit reports whether the operand is left out of the assembly.
func (o Operand) IsImplicit() bool { return o.Flags&FlagImplicit != 0 }

// IsImm reports whether the operand is an immediate.
func (o Operand) IsImm() bool { return o.Kind == KindImm }

// Predicate is the condition of G_ICMP or G_FCMP, with LLVM's numbering. A float predicate is a set
// of the outcomes equal (1), greater (2), less (4) and unordered (8).
type Predicate uint8

const (
	FalseF Predicate = iota
	OEQ
	OGT
	OGE
	OLT
	OLE
	ONE
	ORD
	UNO
	UEQ
	UGTF
	UGEF
	ULTF
	ULEF
	UNE
	TrueF
)

const (
	EQ Predicate = iota + 32
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var floatPredicateNames = [...]string{"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
	"uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"}

var intPredicates = [...]struct {
	name             string
	inverse, swapped Predicate
}{
	{"eq", NE, EQ}, {"ne", EQ, NE},
	{"ugt", ULE, ULT}, {"uge", ULT, ULE}, {"ult", UGE, UGT}, {"ule", UGT, UGE},
	{"sgt", SLE, SLT}, {"sge", SLT, SLE}, {"slt", SGE, SGT}, {"sle", SGT, SGE},
}

// IsFloat reports whether the predicate compares floats.
func (p Predicate) IsFloat() bool { return p <= TrueF }

// IsSigned reports whether the predicate orders integers as signed.
func (p Predicate) IsSigned() bool { return p >= SGT }

// Inverse returns the predicate that holds exactly where p does not.
func (p Predicate) Inverse() Predicate {
	if p.IsFloat() {
		return p ^ TrueF
	}
	return intPredicates[p-EQ].inverse
}

// Swapped returns the predicate that gives the same result with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	if p.IsFloat() {
		return p&^ONE | p&OGT<<1 | p&OLT>>1
	}
	return intPredicates[p-EQ].swapped
}

func (p Predicate) String() string {
	if p.IsFloat() {
		return floatPredicateNames[p]
	}
	return intPredicates[p-EQ].name
}
