package ir

import (
	"strconv"
	"strings"
)

var typeNames = [Ptr]string{
	NoType: "<no type>", Void: "void", Label: "label", Metadata: "metadata", Token: "token", Opaque: "opaque",
	Half: "half", BFloat: "bfloat", Float: "float", Double: "double",
	FP128: "fp128", X86FP80: "x86_fp80", PPCFP128: "ppc_fp128",
}

// TypeString spells a type for a message. A very long one is cut short.
func (m *Module) TypeString(t Type) string {
	var b strings.Builder
	m.writeType(&b, t)
	return b.String()
}

func (m *Module) writeType(b *strings.Builder, t Type) {
	switch info := &m.types[t]; info.Kind {
	case IntKind:
		b.WriteString("i" + strconv.Itoa(int(info.Bits)))
	case PointerKind:
		b.WriteString("ptr")
		if info.AddrSpace != 0 {
			b.WriteString(" addrspace(" + strconv.Itoa(int(info.AddrSpace)) + ")")
		}
	case VectorKind:
		b.WriteString("<" + strconv.FormatUint(info.Len, 10) + " x ")
		m.writeType(b, info.Elem)
		b.WriteString(">")
	case ArrayKind:
		b.WriteString("[" + strconv.FormatUint(info.Len, 10) + " x ")
		m.writeType(b, info.Elem)
		b.WriteString("]")
	case StructKind:
		if info.Packed {
			m.writeFields(b, "<{ ", info, " }>")
		} else {
			m.writeFields(b, "{ ", info, " }")
		}
	case FunctionKind:
		m.writeType(b, info.Elem)
		m.writeFields(b, " (", info, ")")
	default:
		b.WriteString(typeNames[t])
	}
}

func (m *Module) writeFields(b *strings.Builder, before string, info *TypeInfo, after string) {
	const longest = 400
	b.WriteString(before)
	for i, field := range info.Fields {
		if i > 0 {
			b.WriteString(", ")
		}
		if b.Len() > longest {
			b.WriteString("...")
			break
		}
		m.writeType(b, field)
	}
	if info.Variadic {
		if len(info.Fields) > 0 {
			b.WriteString(", ")
		}
		b.WriteString("...")
	}
	b.WriteString(after)
}
