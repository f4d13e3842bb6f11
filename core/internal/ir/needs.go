package ir

// Inputs is a set of the values that the ABI can hand to a function.
type Inputs uint32

const (
	WorkItemIDX Inputs = 1 << iota
	WorkItemIDY
	WorkItemIDZ
	WorkgroupIDX
	WorkgroupIDY
	WorkgroupIDZ
	DispatchPtr
	QueuePtr
	ImplicitArgPtr
	DispatchID
	// LDSKernelID tells a function which kernel it runs in. Only code from other compilers asks for it.
	LDSKernelID
	// FlatScratch is set if a flat pointer may point to the stack.
	FlatScratch
	// The rest are fields of the implicit arguments, which the runtime fills only if the metadata lists them.
	HostcallBuffer
	MultigridSync
	Heap
	DefaultQueue
	CompletionAction

	AllInputs = CompletionAction<<1 - 1
)

// Needs is what package prepare finds out about a function together with everything that it can call.
type Needs struct {
	// Inputs are the ABI inputs. A declaration has all that its attributes do not rule out.
	Inputs Inputs
	// UsesStack is set if there is an alloca, a byval parameter or a call.
	UsesStack bool
	// HasCalls is set if the function itself calls something other than an intrinsic or inline assembly.
	HasCalls bool
	// Kills is set if lanes may be killed or demoted. Only the calls that name their callee count.
	Kills bool
	// AddressTaken is set if the function's address is used other than to call it.
	AddressTaken bool

	// LDSSize and GDSSize are the bytes of static LDS and GDS of a kernel or a shader. LDSSize includes
	// the padding before dynamic LDS.
	LDSSize, GDSSize uint64
	// UsesDynamicLDS is set if it reaches an LDS variable whose size is given at launch.
	UsesDynamicLDS bool
	// LDSOffsets holds the addresses that belong to this kernel alone.
	LDSOffsets map[*Global]uint32
}

// LDSAddress returns the address of an LDS or GDS variable that the function's body names.
func (n *Needs) LDSAddress(g *Global) uint32 {
	if g.LDSOffset >= 0 {
		return uint32(g.LDSOffset)
	}
	return n.LDSOffsets[g]
}
