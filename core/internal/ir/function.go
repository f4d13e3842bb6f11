package ir

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// BlockID is an index into Function.Blocks. The entry block is 0.
type BlockID uint32

// Value returns the operand that names the block.
func (b BlockID) Value() Value { return Value(b) | blockTag }

// Block is a basic block.
type Block struct {
	// Name is the label without its colon. It may be a number, or empty.
	Name string
	Pos  diag.Pos
	// Insts starts with the phis and ends with the terminator.
	Insts []Value
}

// Function is a definition or a declaration.
type Function struct {
	Symbol
	Module *Module
	// ID is unique in the module, below Module.NumFunctionIDs, and stays when other functions are dropped.
	ID int
	// Type is the function type, and Result its result.
	Type, Result Type
	CallConv     CallConv
	Attrs        Attrs
	ResultAttrs  ParamAttrs
	Params       []Parameter
	// Intrinsic is the name without "llvm." and without overload suffixes, such as "fma" or
	// "amdgcn.workitem.id.x". It is empty for other functions. Calls to debug intrinsics are not kept.
	Intrinsic string

	// Blocks is empty for a declaration. After prepare, every block is reachable.
	Blocks []Block
	// Insts is indexed by local Value. Entry 0 is unused, the parameters follow, and the rest are in
	// no particular order: walk the blocks to find the instructions that are still there.
	Insts    []Inst
	Operands []Value

	Needs
}

// Parameter is a formal parameter.
type Parameter struct {
	Name  string
	Type  Type
	Attrs ParamAttrs
}

// IsDeclaration reports whether the function has no body.
func (f *Function) IsDeclaration() bool { return len(f.Blocks) == 0 }

// IsKernel reports whether the function is launched as a compute kernel.
func (f *Function) IsKernel() bool { return f.CallConv == AMDGPUKernel || f.CallConv == SPIRKernel }

// IsEntry reports whether the hardware starts the function: it is a kernel or a shader.
func (f *Function) IsEntry() bool { return f.IsKernel() || f.CallConv.IsShader() }

// ParamValue returns the value of parameter i.
func ParamValue(i int) Value { return Value(i + 1) }

// Inst returns a local value's instruction. The pointer is good until another instruction is made.
func (f *Function) Inst(v Value) *Inst { return &f.Insts[v] }

// Args returns the operands of an instruction. Writing to them edits it.
func (f *Function) Args(in *Inst) []Value {
	return f.Operands[in.first : in.first+in.count : in.first+in.count]
}

// TypeOf returns the type of any operand.
func (f *Function) TypeOf(v Value) Type {
	switch {
	case v.IsConst():
		return f.Module.Const(v).Type
	case v.IsBlock():
		return Label
	}
	return f.Insts[v].Type
}

// Terminator returns the last instruction of a block.
func (f *Function) Terminator(b BlockID) *Inst {
	insts := f.Blocks[b].Insts
	return &f.Insts[insts[len(insts)-1]]
}

// Callee returns the function that a call names directly, or nil. Its type may differ from the call's.
func (f *Function) Callee(in *Inst) *Function {
	if in.Op != Call {
		return nil
	}
	return f.Module.FunctionOf(f.Operands[in.first])
}

// IntrinsicOf returns the Intrinsic of the function that an instruction calls, or "".
func (f *Function) IntrinsicOf(in *Inst) string {
	if callee := f.Callee(in); callee != nil {
		return callee.Intrinsic
	}
	return ""
}

// NameOf returns a local value's name as the text spells it, without the "%", or "" if it has none.
// An instruction that prepare made has the name of the one that it came from.
func (f *Function) NameOf(v Value) string {
	in := &f.Insts[v]
	if in.Op == Param {
		return f.Params[v-1].Name
	}
	if in.Pos == 0 || f.Module.Source[in.Pos.Offset()] != '%' {
		return ""
	}
	name, _, _ := strings.Cut(f.Module.Source[in.Pos.Offset()+1:], "=")
	return strings.TrimSpace(name)
}

// StartBody makes the entries of Insts for the parameters.
func (f *Function) StartBody() {
	f.Insts = append(f.Insts[:0], Inst{})
	for _, param := range f.Params {
		f.Insts = append(f.Insts, Inst{Op: Param, Type: param.Type, Pos: f.Pos})
	}
}

// NewInst makes an instruction with a copy of the operands. The caller puts it in block in.Block.
func (f *Function) NewInst(in Inst, operands ...Value) Value {
	f.Insts = append(f.Insts, in)
	v := Value(len(f.Insts) - 1)
	f.SetArgs(&f.Insts[v], operands...)
	return v
}

// SetArgs gives an instruction a copy of a new list of operands.
func (f *Function) SetArgs(in *Inst, operands ...Value) {
	in.first, in.count = uint32(len(f.Operands)), uint32(len(operands))
	f.Operands = append(f.Operands, operands...)
}

// TruncateArgs keeps the first n operands of an instruction.
func (in *Inst) TruncateArgs(n int) { in.count = uint32(n) }
