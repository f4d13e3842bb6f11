package ir

// The limits on input, which docs/limits.md explains. A message that enforces one says "limit".
const (
	// MaxNesting bounds how deeply types, constants and metadata nest, and with that all recursion over them.
	MaxNesting = 200
	// MaxIntBits is the widest integer type.
	MaxIntBits = 4096
	// MaxVectorLen is the most elements of a vector type.
	MaxVectorLen = 4096
	// MaxValuePieces is the most pieces that one value can have. A piece is a scalar, or 32 bits of a wider one.
	MaxValuePieces = 16384
	// MaxFunctionPieces and MaxModulePieces are the most pieces that all instructions together can produce or store.
	MaxFunctionPieces = 1_000_000
	MaxModulePieces   = 8_000_000
	// MaxFunctionInsts is the most instructions of one function.
	MaxFunctionInsts = 600_000
	// MaxExpansion is the most instructions that inlining and the expansion of memory operations can add.
	MaxExpansion = 1_000_000
	// MaxBlockCopy is the most bytes of a memcpy, memmove or memset of constant size.
	MaxBlockCopy = 1 << 32
)
