package text

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// opcodeSlots is a hash table of the opcodes by their spelling.
var opcodeSlots = func() (slots [256]ir.Op) {
	for op := ir.Ret; op < ir.NumOps; op++ {
		slot := opcodeHash(op.String())
		for slots[slot] != ir.Deleted {
			slot++
		}
		slots[slot] = op
	}
	return slots
}()

func opcodeHash(word string) uint8 {
	return word[0]*31 + word[1]*7 + word[len(word)-1]*3 + uint8(len(word))
}

// opcodeOf returns the opcode of an instruction that starts with a word, or Deleted.
func opcodeOf(word string) ir.Op {
	if len(word) < 2 {
		return ir.Deleted
	}
	for slot := opcodeHash(word); opcodeSlots[slot] != ir.Deleted; slot++ {
		if op := opcodeSlots[slot]; op.String() == word {
			return op
		}
	}
	if tailFlag(word) != 0 {
		return ir.Call
	}
	return ir.Deleted
}

func tailFlag(word string) ir.Flags {
	switch word {
	case "tail":
		return ir.Tail
	case "musttail":
		return ir.MustTail
	case "notail":
		return ir.NoTail
	}
	return 0
}

func flagOf(word string) ir.Flags {
	switch word {
	case "nuw":
		return ir.NUW
	case "nsw":
		return ir.NSW
	case "exact":
		return ir.Exact
	case "disjoint":
		return ir.Disjoint
	case "nneg":
		return ir.NNeg
	case "samesign":
		return ir.SameSign
	case "inbounds":
		return ir.InBounds | ir.NUSW
	case "nusw":
		return ir.NUSW
	case "volatile":
		return ir.Volatile
	case "weak":
		return ir.WeakExchange
	case "nnan":
		return ir.NoNaNs
	case "ninf":
		return ir.NoInfs
	case "nsz":
		return ir.NoSignedZeros
	case "arcp":
		return ir.AllowReciprocal
	case "contract":
		return ir.AllowContract
	case "afn":
		return ir.ApproxFunc
	case "reassoc":
		return ir.AllowReassoc
	case "fast":
		return ir.FastMath
	}
	return 0
}

func (p *parser) flags() (flags ir.Flags) {
	for ; p.tok == tokWord; p.next() {
		flag := flagOf(p.text)
		if flag == 0 {
			break
		}
		flags |= flag
	}
	return flags
}

var (
	intPredicates = [...]string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
	rmwOperations = [...]string{
		"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap",
		"usub_cond", "usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum", "fmaximumnum", "fminimumnum",
	}
	orderings = [...]string{"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}
	scopes    = [...]string{"", "agent", "cluster", "workgroup", "wavefront", "singlethread"}
)

// oneOf reads a word that must be in a table, and returns its index.
func (p *parser) oneOf(table []string) int {
	i := p.lookup(table)
	if i < 0 {
		p.unexpected("one of " + strings.Join(table, ", "))
	}
	return i
}

func (p *parser) predicate(op ir.Op) ir.Pred {
	if op == ir.ICmp {
		return ir.IntEQ + ir.Pred(p.oneOf(intPredicates[:]))
	}
	return ir.Pred(p.oneOf(ir.FloatPredicates[:]))
}

func (p *parser) ordering() ir.Ordering { return ir.Unordered + ir.Ordering(p.oneOf(orderings[:])) }

func (p *parser) scope() ir.Scope {
	if !p.acceptWord("syncscope") {
		return ir.SystemScope
	}
	p.expect('(')
	pos := p.pos()
	spelling := p.expectString()
	p.expect(')')
	name, oneAddressSpace := strings.CutSuffix(spelling, "one-as")
	for level, scope := range scopes {
		if scope == strings.TrimSuffix(name, "-") && oneAddressSpace {
			return ir.Scope(level) | ir.OneAddressSpace
		} else if scope == name {
			return ir.Scope(level)
		}
	}
	panic(diag.Errorf(pos, "AMD GPUs have no scope %s; they have agent, workgroup, wavefront and singlethread", quote(spelling)))
}

// lookup reads a word of a table and returns its index, or returns -1.
func (p *parser) lookup(table []string) int {
	if p.tok == tokWord {
		for i, word := range table {
			if word == p.text {
				p.next()
				return i
			}
		}
	}
	return -1
}

// listed reports whether a word is in a list that has a space before and after each entry.
func listed(list, word string) bool {
	for at := 0; word != ""; at++ {
		n := strings.Index(list[at:], word)
		if n < 0 {
			break
		}
		if at += n; at > 0 && list[at-1] == ' ' && strings.HasPrefix(list[at+len(word):], " ") {
			return true
		}
	}
	return false
}
