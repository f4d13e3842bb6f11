package text

import (
	"math"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// printer writes one function.
type printer struct {
	strings.Builder
	f *ir.Function
	m *ir.Module
	// labels are by block, and names by local value.
	labels, names []string
}

// Print returns a function's instructions as IR, for people to read: attributes, metadata and the flags that only
// permit optimizations are left out.
func Print(f *ir.Function) string {
	p := &printer{f: f, m: f.Module}
	p.chooseNames()
	p.write("define ", p.m.TypeString(f.Result), " @", f.Name, "(")
	for i := range f.Params {
		p.separate(i)
		p.typed(ir.ParamValue(i))
	}
	p.write(") {\n")
	for b, block := range f.Blocks {
		p.write(p.labels[b], ":\n")
		for _, v := range block.Insts {
			p.write("  ")
			if f.TypeOf(v) != ir.Void {
				p.write("%", p.names[v], " = ")
			}
			p.instruction(f.Inst(v))
			p.write("\n")
		}
	}
	p.write("}\n")
	return p.String()
}

// chooseNames gives a name to the first that has it, and numbers the copies that prepare made.
func (p *printer) chooseNames() {
	taken := map[string]bool{"": true}
	distinct := func(name string, number int) string {
		for taken[name] {
			name += "." + strconv.Itoa(number)
		}
		taken[name] = true
		return name
	}
	p.names = make([]string, len(p.f.Insts))
	for v := 1; v < len(p.names); v++ {
		if p.f.Insts[v].Type != ir.Void {
			p.names[v] = distinct(p.f.NameOf(ir.Value(v)), v)
		}
	}
	for b, block := range p.f.Blocks {
		p.labels = append(p.labels, distinct(block.Name, b))
	}
}

func (p *printer) write(words ...string) {
	for _, word := range words {
		p.WriteString(word)
	}
}

func (p *printer) separate(index int) {
	if index > 0 {
		p.write(", ")
	}
}

func (p *printer) typed(values ...ir.Value) {
	for i, v := range values {
		p.separate(i)
		p.write(p.m.TypeString(p.f.TypeOf(v)), " ")
		p.value(v)
	}
}

// thenBare writes each value after a comma, without its type.
func (p *printer) thenBare(values []ir.Value) {
	for _, v := range values {
		p.write(", ")
		p.value(v)
	}
}

func (p *printer) instruction(in *ir.Inst) {
	args, result := p.f.Args(in), p.m.TypeString(in.Type)
	p.write(in.Op.String())
	if in.Flags&ir.Volatile != 0 {
		p.write(" volatile")
	}
	switch in.Op {
	case ir.ICmp:
		p.write(" ", intPredicates[in.Pred-ir.IntEQ])
	case ir.FCmp:
		p.write(" ", ir.FloatPredicates[in.Pred])
	case ir.AtomicRMW:
		p.write(" ", rmwOperations[in.RMW])
	case ir.Load:
		p.write(" ", result, ",")
	case ir.Alloca, ir.GetElementPtr:
		p.write(" ", p.m.TypeString(in.Elem), ",")
	case ir.Ret:
		if len(args) == 0 {
			p.write(" void")
		}
	}
	if len(args) > 0 {
		p.write(" ")
		p.operands(in.Op, result, args)
	}
	if scope := scopes[in.Scope.Level()]; scope != "" {
		p.write(` syncscope("`, scope, `")`)
	}
	for _, ordering := range [...]ir.Ordering{in.Ordering, in.FailureOrdering} {
		if ordering != ir.NotAtomic {
			p.write(" ", orderings[ordering-ir.Unordered])
		}
	}
}

func (p *printer) operands(op ir.Op, result string, args []ir.Value) {
	switch {
	case op.IsBinary(), op == ir.ICmp, op == ir.FCmp, op == ir.ExtractValue:
		p.typed(args[0])
		p.thenBare(args[1:])
	case op.IsCast():
		p.typed(args[0])
		p.write(" to ", result)
	case op == ir.InsertValue:
		p.typed(args[:2]...)
		p.thenBare(args[2:])
	case op == ir.Phi:
		p.write(result, " ")
		for i := 0; i < len(args); i += 2 {
			p.separate(i)
			p.write("[ ")
			p.value(args[i])
			p.thenBare(args[i+1 : i+2])
			p.write(" ]")
		}
	case op == ir.Call:
		p.write(result, " ")
		p.value(args[0])
		p.write("(")
		p.typed(args[1:]...)
		p.write(")")
	default:
		p.typed(args...)
	}
}

func (p *printer) value(v ir.Value) {
	switch {
	case v.IsBlock():
		p.write("%", p.labels[v.Block()])
	case v.IsConst():
		p.constant(p.m.Const(v))
	default:
		p.write("%", p.names[v])
	}
}

// constant writes "..." for what is too long to be worth reading.
func (p *printer) constant(c *ir.Const) {
	const mostElements = 16
	bits, elements := p.m.Bits(c.Type), p.m.ConstArgs(c)
	switch symbol := p.m.SymbolOf(c); {
	case symbol != nil:
		p.write("@", symbol.Name)
	case c.Type == ir.I1 && c.Kind == ir.ConstInt:
		p.write(strconv.FormatBool(c.Bits != 0))
	case c.Kind == ir.ConstInt && bits <= 64:
		p.write(strconv.FormatInt(int64(c.Bits)<<(64-bits)>>(64-bits), 10))
	case c.Kind == ir.ConstFloat && c.Type == ir.Float:
		p.write(strconv.FormatFloat(float64(math.Float32frombits(uint32(c.Bits))), 'e', -1, 32))
	case c.Kind == ir.ConstFloat && c.Type == ir.Double:
		p.write(strconv.FormatFloat(math.Float64frombits(c.Bits), 'e', -1, 64))
	case c.Kind == ir.ConstFloat && bits <= 64:
		p.write("f0x", strconv.FormatUint(c.Bits, 16))
	case c.Kind == ir.ConstZero:
		p.write("zeroinitializer")
	case c.Kind == ir.ConstUndef:
		p.write("undef")
	case c.Kind == ir.ConstPoison:
		p.write("poison")
	case c.Kind == ir.ConstAsm:
		p.write("asm ...")
	case c.Kind == ir.ConstAggregate && p.m.Kind(c.Type) == ir.VectorKind && len(elements) <= mostElements:
		p.write("<")
		p.typed(elements...)
		p.write(">")
	case c.Kind == ir.ConstExpr:
		p.write(c.Op.String(), " (")
		p.typed(elements...)
		p.write(")")
	default:
		p.write("...")
	}
}
