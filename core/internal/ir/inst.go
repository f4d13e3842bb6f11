package ir

import "github.com/gfxc/gfxc/core/internal/diag"

// Op is an instruction's opcode. The comments give the operands where their order is not the text's.
type Op uint8

const (
	// Deleted marks an entry of Function.Insts that is in no block.
	Deleted Op = iota
	Param

	Ret    // the value, if there is one
	Br     // the block
	CondBr // the condition, the block for true, the block for false
	Switch // the value, the default block, then a constant and a block for each case
	Unreachable

	FNeg
	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FAdd
	FSub
	FMul
	FDiv
	FRem

	Trunc
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	ICmp
	FCmp
	Select
	Freeze
	Phi // a value and a block for each edge; a block with two edges to this one is there twice

	ExtractElement
	InsertElement
	ShuffleVector // two vectors and the constant mask
	ExtractValue  // the aggregate, then the indices as i32 constants
	InsertValue   // the aggregate, the member, then the indices as i32 constants

	Alloca        // the count; Elem is the allocated type
	GetElementPtr // the pointer, then the indices; Elem is the source element type
	Load          // the pointer
	Store         // the value, the pointer
	AtomicRMW     // the pointer, the value
	CmpXchg       // the pointer, the expected value, the new value
	Fence
	Call // the callee, then the arguments
	VAArg

	NumOps
)

var opNames = [NumOps]string{
	"deleted", "parameter", "ret", "br", "br", "switch", "unreachable",
	"fneg", "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
	"fadd", "fsub", "fmul", "fdiv", "frem",
	"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
	"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast",
	"icmp", "fcmp", "select", "freeze", "phi",
	"extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue",
	"alloca", "getelementptr", "load", "store", "atomicrmw", "cmpxchg", "fence", "call", "va_arg",
}

func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= Ret && op <= Unreachable }

// IsBinary reports whether op is arithmetic on two operands of the result's type.
func (op Op) IsBinary() bool { return op >= Add && op <= FRem }

// IsCast reports whether op converts one operand to the result's type.
func (op Op) IsCast() bool { return op >= Trunc && op <= AddrSpaceCast }

// Pred is the predicate of a comparison, numbered as in LLVM.
type Pred uint8

const (
	FloatFalse Pred = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
)

// FloatPredicates spells the predicates of fcmp.
var FloatPredicates = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

const (
	IntEQ Pred = 32 + iota
	IntNE
	IntUGT
	IntUGE
	IntULT
	IntULE
	IntSGT
	IntSGE
	IntSLT
	IntSLE
)

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
)

// IsFloat reports whether the operation is floating-point arithmetic.
func (op RMWOp) IsFloat() bool { return op >= RMWFAdd }

// Flags are the keywords that modify an instruction.
type Flags uint32

const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	// InBounds always comes with NUSW.
	InBounds
	NUSW
	Volatile
	WeakExchange
	Tail
	MustTail
	NoTail
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	AllowReassoc

	FastMath = NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc | AllowReassoc
)

// Ordering is the memory ordering of an atomic operation.
type Ordering uint8

const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// Scope is a synchronization scope, widest first, with OneAddressSpace or-ed in for the "-one-as" forms.
type Scope uint8

const (
	SystemScope Scope = iota
	AgentScope
	ClusterScope
	WorkgroupScope
	WavefrontScope
	SingleThreadScope

	OneAddressSpace Scope = 8
)

// Level returns the scope without OneAddressSpace.
func (s Scope) Level() Scope { return s &^ OneAddressSpace }

// Inst is an instruction or a parameter. It holds no pointers.
type Inst struct {
	Op   Op
	Pred Pred
	RMW  RMWOp
	// AlignLog2 is set for every alloca and memory access, to the ABI's value if the text gives none.
	AlignLog2 uint8
	Ordering  Ordering
	// FailureOrdering is that of a cmpxchg whose comparison fails.
	FailureOrdering Ordering
	Scope           Scope
	Flags           Flags
	// Type is the result's, and Void if there is none.
	Type Type
	// Elem is the type that an alloca allocates or a getelementptr steps over, or a call's function type.
	Elem  Type
	Block BlockID
	// Site holds a call's attributes. See Module.CallSite.
	Site CallSiteID
	Pos  diag.Pos
	// Dbg is the !dbg location, and Attachments all other metadata.
	Dbg         MD
	Attachments Attachments

	first, count uint32
}

// Align returns the alignment in bytes of an alloca or a memory access.
func (in *Inst) Align() uint64 { return 1 << in.AlignLog2 }

// IsSimple reports whether a memory access is neither volatile nor atomic.
func (in *Inst) IsSimple() bool { return in.Flags&Volatile == 0 && in.Ordering == NotAtomic }
