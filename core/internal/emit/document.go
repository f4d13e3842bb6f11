package emit

import (
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// node is a value of a document that comes as MessagePack and goes out as YAML.
type node struct {
	kind nodeKind
	// A scalar has its spelling in text. A string also has its content, and a natural its value.
	text, content string
	value         uint64
	// key is set in the members of a mapping, which are in its order.
	key     *node
	members []*node
}

type nodeKind uint8

const (
	mappingNode nodeKind = iota
	listNode
	naturalNode
	stringNode
	otherScalar
)

func natural(value uint64) *node {
	n := &node{kind: naturalNode, text: "0", value: value}
	if value != 0 {
		n.text = "0x" + strconv.FormatUint(value, 16)
	}
	return n
}

func stringValue(s string) *node { return &node{kind: stringNode, text: yamlString(s), content: s} }

// keyNamed is stringValue for a key, which needs no quotes for starting with a point.
func keyNamed(name string) *node {
	key := stringValue(name)
	if len(name) > 1 && name[0] == '.' && yamlString(name[1:]) == name[1:] && name != ".inf" && name != ".nan" {
		key.text = name
	}
	return key
}

func (n *node) precedes(other *node) bool {
	return n.value < other.value || n.value == other.value && n.content < other.content
}

// entry returns the member of a mapping that has a key. A new one is an empty mapping.
func (n *node) entry(key *node) *node {
	if n.kind != mappingNode {
		n.become(&node{})
	}
	i := sort.Search(len(n.members), func(i int) bool { return !n.members[i].key.precedes(key) })
	if i == len(n.members) || key.precedes(n.members[i].key) {
		n.members = slices.Insert(n.members, i, &node{})
	}
	n.members[i].key = key
	return n.members[i]
}

func (n *node) at(name string) *node { return n.entry(keyNamed(name)) }

// find returns the members of a mapping's member, if it has one of that name.
func (n *node) find(name string) []*node {
	for _, member := range n.members {
		if member.key != nil && member.key.content == name {
			return member.members
		}
	}
	return nil
}

func (n *node) become(value *node) {
	value.key = n.key
	*n = *value
}

func (n *node) setNumber(name string, value int) { n.at(name).become(natural(uint64(value))) }

func (n *node) setFlag(name string, set bool) {
	n.at(name).become(&node{kind: otherScalar, text: strconv.FormatBool(set)})
}

// members writes those of a mapping or a list. If item is set, the first shares its line with a dash.
func (w *text) members(n *node, indent string, item bool) {
	m := mapping{text: w, indent: indent, item: item}
	for _, member := range n.members {
		spelling := member.text
		if member.kind <= listNode && len(member.members) == 0 {
			spelling = [...]string{"{}", "[]"}[member.kind]
		}
		switch {
		case n.kind == mappingNode && spelling != "":
			m.word(member.key.text, spelling)
		case n.kind == mappingNode:
			m.open(member.key.text)
		case spelling != "":
			w.line(indent, "- ", spelling)
		case member.kind == listNode:
			w.line(indent, "-")
		}
		if spelling == "" {
			w.members(member, indent+"  ", n.kind == listNode && member.kind == mappingNode)
		}
	}
}

// unpacker reads the MessagePack in which a front end passes on its own metadata.
type unpacker struct {
	rest  string
	depth int
}

func (u *unpacker) require(holds bool) {
	if !holds {
		diag.Fail(0, "!amdgpu.pal.metadata.msgpack is cut short, or is not MessagePack of numbers, strings, arrays and maps")
	}
}

func (u *unpacker) take(size uint64) string {
	u.require(size <= uint64(len(u.rest)))
	taken := u.rest[:size]
	u.rest = u.rest[size:]
	return taken
}

func (u *unpacker) number(size uint64) uint64 {
	var bytes [8]byte
	copy(bytes[8-size:], u.take(size))
	return binary.BigEndian.Uint64(bytes[:])
}

// value reads one value. The ranges of its first byte are those of the format's specification.
func (u *unpacker) value() *node {
	scalar := func(text string) *node { return &node{kind: otherScalar, text: text} }
	switch tag := u.number(1); {
	case tag < 0x80:
		return natural(tag)
	case tag < 0xa0:
		return u.container(nodeKind(tag>>4&1), tag&15)
	case tag < 0xc0:
		return stringValue(u.take(tag & 31))
	case tag == 0xc2, tag == 0xc3:
		return scalar(strconv.FormatBool(tag == 0xc3))
	case tag == 0xca:
		return scalar(strconv.FormatFloat(float64(math.Float32frombits(uint32(u.number(4)))), 'e', -1, 64))
	case tag == 0xcb:
		return scalar(strconv.FormatFloat(math.Float64frombits(u.number(8)), 'e', -1, 64))
	case tag >= 0xcc && tag <= 0xcf:
		return natural(u.number(1 << (tag - 0xcc)))
	case tag >= 0xd0 && tag <= 0xd3:
		spare := 64 - 8<<(tag-0xd0)
		return scalar(strconv.FormatInt(int64(u.number(1<<(tag-0xd0))<<spare)>>spare, 10))
	case tag >= 0xd9 && tag <= 0xdb:
		return stringValue(u.take(u.number(1 << (tag - 0xd9))))
	case tag == 0xdc, tag == 0xdd:
		return u.container(listNode, u.number(2<<(tag&1)))
	case tag == 0xde, tag == 0xdf:
		return u.container(mappingNode, u.number(2<<(tag&1)))
	default:
		u.require(tag >= 0xe0)
		return scalar(strconv.Itoa(int(int8(tag))))
	}
}

func (u *unpacker) container(kind nodeKind, count uint64) *node {
	const deepest = 32
	u.depth++
	u.require(u.depth <= deepest)
	n := &node{kind: kind}
	for range count {
		first := u.value()
		if kind == listNode {
			n.members = append(n.members, first)
			continue
		}
		if u.require(first.kind == naturalNode || first.kind == stringNode); first.kind == stringNode {
			first = keyNamed(first.content)
		}
		n.entry(first).become(u.value())
	}
	u.depth--
	return n
}
