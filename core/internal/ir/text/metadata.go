package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// nodeUse is the first use of a node that comes before its definition.
type nodeUse struct {
	node   ir.MD
	pos    diag.Pos
	number int64
}

// ignoredKinds lists the attachments that are known and have no effect on the code.
const ignoredKinds = " dbg noundef llvm.loop prof nonnull align callees amdgpu.uniform amdgpu.last.use vec_type_hint" +
	" kernel_arg_addr_space tbaa.struct srcloc llvm.access.group DIAssignID dereferenceable dereferenceable_or_null" +
	" unpredictable invariant.group annotation nosanitize type associated callback callee_type exclude func_sanitize" +
	" heapallocsite irr_loop kcfi_type llvm.mem.parallel_loop_access make.implicit memprof callsite pcsections" +
	" section_prefix vcall_visibility captures nofpclass nofree alloc_token structurizecfg.uniform coro.outside.frame" +
	" intel_reqd_sub_group_size "

// numberedNode reads a token such as !12.
func (p *parser) numberedNode() ir.MD {
	md := p.m.NumberedNode(p.number)
	if md == 0 {
		md = p.m.NewNumberedNode(p.number)
		p.earlyNodes = append(p.earlyNodes, nodeUse{md, p.pos(), p.number})
	}
	p.next()
	return md
}

func (p *parser) noteMissingMetadata() {
	var absent diag.Names
	for _, use := range p.earlyNodes {
		if p.m.NodeKind(use.node) == ir.MissingNode {
			absent.Add(use.pos, "!"+strconv.FormatInt(use.number, 10))
		}
	}
	absent.Report(p.messages, diag.Note, "the text does not define the metadata %s; compiling without it")
}

func (p *parser) metadataDefinition() {
	if p.number == unnumbered {
		p.namedMetadata()
		return
	}
	md := p.m.NumberedNode(p.number)
	if md == 0 {
		md = p.m.NewNumberedNode(p.number)
	} else if p.m.NodeKind(md) != ir.MissingNode {
		diag.Fail(p.pos(), "!%d is defined twice", p.number)
	}
	if p.debugLine(md) {
		return
	}
	p.next()
	p.expect('=')
	p.acceptWord("distinct")
	p.nodeBody(md)
}

// debugLine takes a debug node's definition, laid out as LLVM prints it, without looking inside.
func (p *parser) debugLine(md ir.MD) bool {
	rest, ok := strings.CutPrefix(p.source[p.end:], " = ")
	rest = strings.TrimPrefix(rest, "distinct ")
	if !ok || !strings.HasPrefix(rest, "!DI") || !p.startsLine() {
		return false
	}
	start := len(p.source) - len(rest)
	end := lineEnd(p.source, start)
	if p.source[end-1] != ')' || p.byteAt(end+1) != '!' {
		return false
	}
	p.m.SetDebug(md, start, end)
	p.seek(end)
	return true
}

func (p *parser) namedMetadata() {
	name := p.text
	p.next()
	p.expect('=')
	if p.tok != '!' {
		p.unexpected("'!{'")
	}
	list := p.m.NewNode()
	p.nodeBody(list)
	p.m.NamedMetadata = append(p.m.NamedMetadata, ir.NamedMetadata{Name: name, Nodes: p.m.Tuple(list)})
}

// nodeBody reads !{...}, !"..." or a specialized node.
func (p *parser) nodeBody(md ir.MD) {
	if start := p.start; p.tok == tokMetadata && p.number == unnumbered {
		p.next()
		p.m.SetDebug(md, start, p.skipParentheses())
		return
	}
	if !p.accept('!') {
		p.unexpected("metadata")
	}
	if p.tok == tokString {
		p.m.SetString(md, p.expectString())
		return
	}
	p.enter()
	p.expect('{')
	base := len(p.nodes)
	for more := p.tok != '}'; more; more = p.accept(',') {
		member := p.metadata()
		p.nodes = append(p.nodes, member)
	}
	p.expect('}')
	p.depth--
	p.m.SetTuple(md, p.nodes[base:])
	p.nodes = p.nodes[:base]
}

// metadata reads any metadata operand.
func (p *parser) metadata() ir.MD {
	if p.tok == tokMetadata && p.number != unnumbered {
		return p.numberedNode()
	}
	if p.acceptWord("null") {
		return 0
	}
	md := p.m.NewNode()
	if p.acceptWord("distinct") || p.tok == tokMetadata || p.tok == '!' {
		p.nodeBody(md)
	} else {
		p.m.SetValue(md, p.typedConstant())
	}
	return md
}

// attachment reads a kind and a node, and adds the node to a list if the kind bears on the code.
func (p *parser) attachment(list *ir.Attachments) {
	kind := ir.MDKind(0)
	for kind < ir.NumMDKinds && kind.String() != p.text {
		kind++
	}
	if p.number != unnumbered {
		p.unexpected("the kind of an attachment, such as '!dbg'")
	}
	if kind == ir.NumMDKinds && !listed(ignoredKinds, p.text) {
		p.noteUnknown("metadata kind")
	}
	if md := p.attachedNode(); kind != ir.NumMDKinds {
		*list = p.m.Attach(*list, kind, md)
	}
}

// attachedNode passes over the kind of an attachment, and reads its node.
func (p *parser) attachedNode() ir.MD {
	if p.next(); p.tok != tokMetadata && p.tok != '!' {
		p.unexpected("a metadata node")
	}
	return p.metadata()
}
