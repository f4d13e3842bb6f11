package ir

import "github.com/gfxc/gfxc/core/internal/slab"

// MD names a piece of metadata. Zero is none, or null.
type MD uint32

// NodeKind is the sort of a piece of metadata.
type NodeKind uint8

const (
	// MissingNode is null, or a node that the text names and does not define. Attachments never hold one.
	MissingNode NodeKind = iota
	TupleNode
	StringNode
	ValueNode
	// DebugNode is a specialized node such as !DILocation(...), kept as unparsed text.
	DebugNode
)

// node is a run of metadataTable.members for a tuple, a run of the source for a debug node, an index
// into metadataTable.texts for a string, and a constant for a value.
type node struct {
	kind         NodeKind
	first, count uint32
}

// NamedMetadata is a module-level list such as !llvm.module.flags.
type NamedMetadata struct {
	Name  string
	Nodes []MD
}

// MDKind is the name under which metadata is attached. Kinds not listed here are dropped as they are read.
type MDKind uint8

const (
	MDRange MDKind = iota
	MDInvariantLoad
	MDNonTemporal
	MDTBAA
	MDAliasScope
	MDNoAlias
	MDNoAliasAddrSpace
	MDFPMath
	MDMMRA
	MDAbsoluteSymbol
	MDNoClobber
	MDNoFineGrainedMemory
	MDNoRemoteMemory
	MDIgnoreDenormalMode
	MDReqdWorkGroupSize
	MDWorkGroupSizeHint
	MDKernelArgAccessQual
	MDKernelArgType
	MDKernelArgBaseType
	MDKernelArgTypeQual
	MDKernelArgName
	NumMDKinds
)

var mdKindNames = [NumMDKinds]string{
	"range", "invariant.load", "nontemporal", "tbaa", "alias.scope", "noalias", "noalias.addrspace", "fpmath",
	"mmra", "absolute_symbol", "amdgpu.noclobber",
	"amdgpu.no.fine.grained.memory", "amdgpu.no.remote.memory", "amdgpu.ignore.denormal.mode",
	"reqd_work_group_size", "work_group_size_hint", "kernel_arg_access_qual", "kernel_arg_type", "kernel_arg_base_type",
	"kernel_arg_type_qual", "kernel_arg_name",
}

func (k MDKind) String() string { return mdKindNames[k] }

// Attachments is an immutable list of attached metadata. Zero is the empty list.
type Attachments uint32

type attachment struct {
	kind MDKind
	node MD
	next Attachments
}

type metadataTable struct {
	nodes       []node
	members     []MD
	texts       []string
	attachments []attachment
	// numbered maps the numbers of the text to nodes, and sparse those too large for a slice.
	numbered []MD
	sparse   map[int64]MD
}

func (m *Module) initMetadata() {
	m.nodes = make([]node, 1, 32)
	m.attachments = make([]attachment, 1, 32)
}

// Attach returns a list with one more attachment, which hides any other of its kind. Attaching zero
// removes a kind.
func (m *Module) Attach(list Attachments, kind MDKind, md MD) Attachments {
	m.attachments = append(m.attachments, attachment{kind, md, list})
	return Attachments(len(m.attachments) - 1)
}

// Attached returns the node of a kind in a list, or zero.
func (m *Module) Attached(list Attachments, kind MDKind) MD {
	for ; list != 0; list = m.attachments[list].next {
		if a := &m.attachments[list]; a.kind == kind {
			if m.nodes[a.node].kind == MissingNode {
				return 0
			}
			return a.node
		}
	}
	return 0
}

// NewNode returns a MissingNode, for one of the Set methods to define.
func (m *Module) NewNode() MD {
	m.nodes = append(m.nodes, node{})
	return MD(len(m.nodes) - 1)
}

// NumberedNode returns the node that the text calls !number, or zero.
func (m *Module) NumberedNode(number int64) MD {
	if m.isSparse(number) {
		return m.sparse[number]
	}
	if number < int64(len(m.numbered)) {
		return m.numbered[number]
	}
	return 0
}

func (m *Module) isSparse(number int64) bool { return uint64(number) > uint64(len(m.Source)/4) }

// NewNumberedNode is NewNode for the node that the text calls !number.
func (m *Module) NewNumberedNode(number int64) MD {
	md := m.NewNode()
	if !m.isSparse(number) {
		m.numbered = slab.Grown(m.numbered, int(number)+1)
		m.numbered[number] = md
	} else if m.sparse == nil {
		m.sparse = map[int64]MD{number: md}
	} else {
		m.sparse[number] = md
	}
	return md
}

// SetTuple defines a node as a copy of a list.
func (m *Module) SetTuple(md MD, members []MD) {
	m.nodes[md] = node{TupleNode, uint32(len(m.members)), uint32(len(members))}
	m.members = append(m.members, members...)
}

// SetString defines a node as a string.
func (m *Module) SetString(md MD, text string) {
	m.nodes[md] = node{StringNode, uint32(len(m.texts)), 0}
	m.texts = append(m.texts, text)
}

// SetValue defines a node as a constant.
func (m *Module) SetValue(md MD, v Value) { m.nodes[md] = node{ValueNode, uint32(v), 0} }

// SetDebug defines a node as the specialized node that Source[start:end] spells.
func (m *Module) SetDebug(md MD, start, end int) {
	m.nodes[md] = node{DebugNode, uint32(start), uint32(end - start)}
}

// NodeKind returns the sort of a node.
func (m *Module) NodeKind(md MD) NodeKind { return m.nodes[md].kind }

// Tuple returns the members of a tuple, and nil for other nodes. Tuples may form cycles.
func (m *Module) Tuple(md MD) []MD {
	if n := m.nodes[md]; n.kind == TupleNode {
		return m.members[n.first : n.first+n.count : n.first+n.count]
	}
	return nil
}

// NodeText returns a string's contents or a debug node's spelling, and "" for other nodes.
func (m *Module) NodeText(md MD) string {
	switch n := m.nodes[md]; n.kind {
	case StringNode:
		return m.texts[n.first]
	case DebugNode:
		return m.Source[n.first : n.first+n.count]
	}
	return ""
}

// NodeValue returns the constant of a value node, and None for other nodes.
func (m *Module) NodeValue(md MD) Value {
	if n := m.nodes[md]; n.kind == ValueNode {
		return Value(n.first)
	}
	return None
}

// TupleInt returns member i of a tuple, if it is there and is an integer.
func (m *Module) TupleInt(md MD, i int) (uint64, bool) {
	if members := m.Tuple(md); i < len(members) {
		return m.IntValue(m.NodeValue(members[i]))
	}
	return 0, false
}

// Named returns the nodes of a named list, such as "llvm.module.flags".
func (m *Module) Named(name string) []MD {
	for _, named := range m.NamedMetadata {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// flag returns the value of a module flag, such as "amdhsa_code_object_version", or zero.
func (m *Module) flag(name string) MD {
	for _, flag := range m.Named("llvm.module.flags") {
		if members := m.Tuple(flag); len(members) == 3 && m.NodeText(members[1]) == name {
			return members[2]
		}
	}
	return 0
}

// CodeObjectVersion returns the version of the HSA ABI that the module asks for, such as 5.
func (m *Module) CodeObjectVersion() int {
	if version, ok := m.IntValue(m.NodeValue(m.flag("amdhsa_code_object_version"))); ok {
		return int(version / 100)
	}
	return 6
}
