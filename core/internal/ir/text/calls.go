package text

import (
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// call reads a call from after its opcode. It reports false for one to a debug intrinsic, which is dropped.
func (p *parser) call(in *ir.Inst) bool {
	in.Flags |= p.flags()
	site := ir.CallSite{CallConv: p.callingConvention()}
	site.Result = p.paramAttributes(beforeType)
	calleeType := p.m.PointerType(p.optionalAddrSpace())
	typePos := p.pos()
	if in.Type = p.parseType(); p.m.Kind(in.Type) == ir.FunctionKind {
		in.Elem, in.Type = in.Type, p.m.Type(in.Type).Elem
	}
	p.checkResultType(in.Type, typePos)
	var symbol *symbolUse
	switch {
	case p.tok == tokGlobal && strings.HasPrefix(p.text, "llvm.dbg."):
		p.next()
		p.skipParentheses()
		for p.tok == tokHash && p.number != unnumbered {
			p.next()
		}
		p.trailers(in)
		return false
	case p.tok == tokGlobal:
		symbol = p.useSymbol(calleeType)
		p.push(symbol.addr)
	case p.is("asm"):
		p.push(p.inlineAsm())
	default:
		p.push(p.value(calleeType))
	}
	p.arguments(in, &site)
	if symbol != nil && symbol.callType == ir.NoType {
		symbol.callType, symbol.callConv = in.Elem, site.CallConv
	}
	in.Site = p.callAttributes(site)
	p.skipBundles()
	return true
}

func (p *parser) arguments(in *ir.Inst, site *ir.CallSite) {
	p.expect('(')
	p.argAttrs = p.argAttrs[:0]
	significant := 0
	for more := p.tok != ')'; more && !p.acceptWord("..."); more = p.accept(',') {
		t := p.parameterType()
		attrs := p.paramAttributes(beforeValue)
		p.types, p.argAttrs = append(p.types, t), append(p.argAttrs, attrs)
		if attrs != (ir.ParamAttrs{}) {
			significant = len(p.argAttrs)
		}
		if t == ir.Metadata {
			p.push(p.m.AddConst(ir.Const{Kind: ir.ConstMetadata, Type: t, Bits: uint64(p.metadata())}))
		} else {
			p.push(p.value(t))
		}
	}
	p.expect(')')
	site.Args = append(site.Args, p.argAttrs[:significant]...)
	if in.Elem == ir.NoType {
		in.Elem = p.signature(in.Type, p.values[0])
	}
	p.types = p.types[:0]
}

// signature returns the type of a function of p.types. Most often that is the callee's, which saves a search.
func (p *parser) signature(result ir.Type, callee ir.Value) ir.Type {
	if f := p.m.FunctionOf(callee); f != nil && f.Result == result {
		if info := p.m.Type(f.Type); !info.Variadic && slices.Equal(info.Fields, p.types) {
			return f.Type
		}
	}
	return p.m.FunctionType(result, p.types, false)
}

// callAttributes reads the attributes after the arguments, and returns the call site.
func (p *parser) callAttributes(site ir.CallSite) ir.CallSiteID {
	var own ir.Attrs
	groups := make([]*group, 0, 4)
	for {
		if p.tok == tokHash && p.number != unnumbered {
			groups = append(groups, p.group())
		} else if !p.functionAttribute(&own, false) {
			break
		}
	}
	isPlain := site.CallConv == ir.CCC && site.Args == nil && site.Result == ir.ParamAttrs{}
	switch {
	case own.Flags != 0 || own.Strings != nil || len(groups) > 1:
		site.Attrs = new(own)
		for _, g := range groups {
			p.merges = append(p.merges, merge{site.Attrs, g})
		}
	case len(groups) == 1:
		g := groups[0]
		if site.Attrs = &g.attrs; isPlain {
			if g.plainCall == 0 {
				g.plainCall = p.m.AddCallSite(site)
			}
			return g.plainCall
		}
	case isPlain:
		return 0
	}
	return p.m.AddCallSite(site)
}

// skipBundles passes over operand bundles. None of them changes what a call does on these targets.
func (p *parser) skipBundles() {
	if !p.accept('[') {
		return
	}
	for more := p.tok != ']'; more; more = p.accept(',') {
		p.expectString()
		p.skipParentheses()
	}
	p.expect(']')
}

func (p *parser) inlineAsm() ir.Value {
	var asm ir.InlineAsm
	for p.next(); p.tok == tokWord; p.next() {
		asm.SideEffect = asm.SideEffect || p.text == "sideeffect"
		if !listed(" sideeffect alignstack inteldialect unwind ", p.text) {
			p.unexpected("the text of the assembly")
		}
	}
	asm.Text = p.expectString()
	p.expect(',')
	asm.Constraints = strings.TrimSpace(p.expectString())
	return p.m.AsmValue(asm)
}
