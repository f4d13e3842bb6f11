package irgen

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// value is an operand. The verb %v prints its name, and %o its type and its name.
type value struct {
	text string
	typ  typ
	// uniform is a guess, which steers the mix of scalar and vector code and nothing else.
	uniform bool
	used    bool
}

func (v *value) Format(out fmt.State, verb rune) {
	if verb == 'o' {
		io.WriteString(out, v.typ.String()+" ")
	}
	io.WriteString(out, v.text)
}

// block keeps its parts apart, so that code can be added to it after it has been left.
type block struct {
	name       string
	phis       []*phi
	lines      []string
	terminator string
}

// path is a point in a function, with what is known on every way to it.
type path struct {
	block *block
	// pool holds the values that statements may use. All are free of poison.
	pool []*value
	// hash sums up the values that nothing else used.
	hash *value
}

// convergence says which work-items are sure to be together.
type convergence uint8

const (
	unknownLanes convergence = iota
	knownLanes
	wholeWorkgroup
)

// body is a function being generated.
type body struct {
	*generator
	path
	kernel *kernel // nil in a callee
	blocks []*block
	names  int

	// input is the read-only buffer, and lane the work-item's index in its group.
	input, lane *value
	// memories holds the work-item's own slices in each address space. Each is in an object of its own.
	memories  [privateSpace + 1][]*value
	variables []variable

	// budget counts the statements still to make, and trips bounds how often the current one runs.
	budget, trips int
	nesting       int
	uniformOnly   bool
	together      convergence
	loops         []*loop
	// leave returns from the function, after observing the pool from some index on.
	leave func(from int)
}

func (g *generator) newBody(budget int) *body {
	b := &body{generator: g, budget: budget, trips: 1}
	b.start(&block{name: "entry"})
	b.hash = constant(i32, 1)
	return b
}

func (b *body) newName(prefix string) string {
	b.names++
	return prefix + strconv.Itoa(b.names)
}

func (b *body) newBlock(prefix string) *block { return &block{name: b.newName(prefix)} }

func (b *body) start(next *block) {
	b.block, b.blocks = next, append(b.blocks, next)
}

// fork returns the current path, safe from what is added to it later.
func (b *body) fork() path {
	b.pool = slices.Clip(b.pool)
	return b.path
}

// use marks the values among some arguments as used, and reports whether all are uniform.
func use(args ...any) (uniform bool) {
	uniform = true
	for _, arg := range args {
		if v, ok := arg.(*value); ok {
			v.used, uniform = true, uniform && v.uniform
		}
	}
	return uniform
}

// emit appends an instruction and returns its result.
func (b *body) emit(t typ, format string, args ...any) *value {
	line, v := fmt.Sprintf(format, args...), &value{typ: t, uniform: use(args...)}
	if t != void {
		v.text = b.newName("%v")
		line = v.text + " = " + line
	}
	b.block.lines = append(b.block.lines, line)
	return v
}

func (b *body) terminate(format string, args ...any) {
	use(args...)
	b.block.terminator = fmt.Sprintf(format, args...)
}

// keep offers a value to later statements.
func (b *body) keep(v *value) *value {
	if v.text[0] == '%' {
		b.pool = append(b.pool, v)
	}
	return v
}

// share sometimes keeps a step of an idiom, so that matchers meet values with further uses.
func (b *body) share(v *value) *value {
	if b.chance(8) {
		b.keep(v)
	}
	return v
}

// op emits a binary instruction. Its name may end in flags.
func (b *body) op(name string, x, y *value) *value {
	return b.share(b.emit(x.typ, "%s %o, %v", name, x, y))
}

// commuted is op with the operands in either order.
func (b *body) commuted(name string, x, y *value) *value {
	if b.chance(40) {
		x, y = y, x
	}
	return b.op(name, x, y)
}

func (b *body) opConstant(name string, x *value, n int) *value {
	return b.op(name, x, constant(x.typ, n))
}

func (b *body) cast(name string, x *value, to typ) *value {
	if x.typ == to {
		return x
	}
	return b.emit(to, "%s %o to %v", name, x, to)
}

// resize truncates an integer, or extends it by "zext" or "sext".
func (b *body) resize(extension string, x *value, bits int) *value {
	if bits < x.typ.bits {
		extension = "trunc"
	}
	return b.share(b.cast(extension, x, x.typ.ints(bits)))
}

func (b *body) compare(predicate string, x, y *value) *value {
	name := "icmp"
	if x.typ.isFloat() {
		name = "fcmp"
	}
	return b.share(b.emit(x.typ.ints(1), "%s %s %o, %v", name, predicate, x, y))
}

func (b *body) choose(condition, x, y *value) *value {
	return b.emit(x.typ, "select %o, %o, %o", condition, x, y)
}

func (b *body) member(aggregate *value, i int) *value {
	return b.emit(aggregate.typ.shape.members[i], "extractvalue %o, %d", aggregate, i)
}

func (g *generator) declare(result typ, name string, params ...typ) {
	types := make([]string, len(params))
	for i, t := range params {
		types[i] = t.String()
	}
	declaration := fmt.Sprintf("declare %v @llvm.%s(%s)\n", result, name, strings.Join(types, ", "))
	if !slices.Contains(g.declarations, declaration) {
		g.declarations = append(g.declarations, declaration)
	}
}

// named calls the intrinsic of a full name, and declares it.
func (b *body) named(result typ, name string, args ...*value) *value {
	types, operands := make([]typ, len(args)), make([]any, len(args))
	for i, arg := range args {
		types[i], operands[i] = arg.typ, arg
	}
	b.declare(result, name, types...)
	list := strings.TrimSuffix(strings.Repeat("%o, ", len(args)), ", ")
	return b.emit(result, "call "+result.String()+" @llvm."+name+"("+list+")", operands...)
}

// intrinsic calls one whose result has the type of its first argument, and is overloaded on that.
func (b *body) intrinsic(name string, args ...*value) *value {
	return b.named(args[0].typ, name+"."+args[0].typ.mangled(), args...)
}

func (b *body) print(header string) {
	out := &b.definitions
	out.WriteString("\n" + header + " {\n")
	for _, block := range b.blocks {
		out.WriteString(block.name + ":\n")
		for _, p := range block.phis {
			fmt.Fprintf(out, "  %v = phi %v %s\n", p.value, p.typ, strings.Join(p.incoming, ", "))
		}
		for _, line := range block.lines {
			out.WriteString("  " + line + "\n")
		}
		out.WriteString("  " + block.terminator + "\n")
	}
	out.WriteString("}\n")
}
