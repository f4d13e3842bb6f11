package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/ir"
)

// attributeGroups resolves references such as #0, whose definitions come at the end of the text.
type attributeGroups struct {
	groups map[int64]*group
	// used lists the groups in the order of their first mention.
	used   []*group
	merges []merge
}

type group struct {
	attrs   ir.Attrs
	number  int64
	pos     diag.Pos
	defined bool
	// plainCall is the call site that has this group and nothing else.
	plainCall ir.CallSiteID
}

// merge is a group that is to be added to other attributes.
type merge struct {
	into *ir.Attrs
	from *group
}

// The attributes that are read and have no effect on the code.
const (
	ignoredFunctionAttrs = " nounwind willreturn nocallback speculatable norecurse noreturn optsize minsize naked" +
		" nobuiltin null_pointer_is_valid argmemonly alignstack" +
		" mustprogress nofree nosync uwtable inlinehint cold hot builtin noduplicate nomerge" +
		" allockind allocsize disable_sanitizer_instrumentation fn_ret_thunk_extern hybrid_patchable jumptable" +
		" nocf_check nocreateundeforpoison nodivergencesource noimplicitfloat nonlazybind noprofile noredzone nooutline" +
		" nosanitize_bounds nosanitize_coverage optdebug optforfuzzing presplitcoroutine returns_twice safestack" +
		" sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag" +
		" sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type" +
		" shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong vscale_range flatten" +
		" inaccessiblememonly inaccessiblemem_or_argmemonly coro_elide_safe coro_only_destroy_when_complete" +
		" preallocated prefalign noipa "
	ignoredParamAttrs = " captures nonnull dereferenceable nocapture returned nofpclass" +
		" nofree writable dead_on_unwind dead_on_return initializes dereferenceable_or_null" +
		" allocalign allocptr alignstack inalloca preallocated nest noext swiftasync swifterror swiftself "
)

func (p *parser) group() *group {
	if p.tok != tokHash || p.number == unnumbered {
		p.unexpected("an attribute group such as '#0'")
	}
	g := p.groups[p.number]
	if g == nil {
		if p.groups == nil {
			p.groups = map[int64]*group{}
		}
		g = &group{number: p.number, pos: p.pos()}
		p.groups[p.number], p.used = g, append(p.used, g)
	}
	p.next()
	return g
}

func (p *parser) attributeGroupDefinition() {
	g := p.group()
	g.defined = true
	p.expect('=')
	p.expect('{')
	for !p.accept('}') {
		if p.acceptWord("align") {
			p.expect('=')
			p.alignment()
		} else if !p.functionAttribute(&g.attrs, true) {
			p.unexpected("an attribute or '}'")
		}
	}
}

func (p *parser) resolveAttributes() {
	for _, m := range p.merges {
		from := &m.from.attrs
		m.into.Flags |= from.Flags
		shared := from.Strings[:len(from.Strings):len(from.Strings)]
		m.into.Strings = append(shared, m.into.Strings...)
	}
	var absent diag.Names
	for _, g := range p.used {
		if !g.defined {
			absent.Add(g.pos, "#"+strconv.FormatInt(g.number, 10))
		}
	}
	absent.Report(p.messages, diag.Note, "the text does not define the attributes %s; assuming none,"+
		" so the processor, the workgroup size and the denormal mode are the defaults")
}

func functionFlags(word string) ir.AttrFlags {
	switch word {
	case "alwaysinline":
		return ir.AlwaysInline
	case "noinline":
		return ir.NoInline
	case "optnone":
		return ir.OptNone
	case "convergent":
		return ir.Convergent
	case "strictfp":
		return ir.StrictFP
	case "readnone":
		return ir.NoReads | ir.NoWrites
	case "readonly":
		return ir.NoWrites
	case "writeonly":
		return ir.NoReads
	}
	return 0
}

// functionAttribute reads one attribute of a function or a call, if there is one. Outside a group,
// nothing marks the end of the list, so an unknown word counts only in the middle of a line.
func (p *parser) functionAttribute(attrs *ir.Attrs, inGroup bool) bool {
	if p.tok == tokString {
		attr := ir.StringAttr{Key: p.expectString()}
		if p.accept('=') {
			attr.Value = p.expectString()
		}
		attrs.Strings = append(attrs.Strings, attr)
		return true
	}
	if p.tok != tokWord {
		return false
	}
	switch flags := functionFlags(p.text); {
	case flags != 0:
		attrs.Flags |= flags
		p.next()
	case p.acceptWord("memory"):
		attrs.Flags |= p.memoryEffects()
	case p.acceptWord("denormal_fpenv"):
		p.denormalModes(attrs)
	case !inGroup && startsStatement(p.text):
		return false
	case listed(ignoredFunctionAttrs, p.text):
		p.skipAttribute()
	case inGroup || !p.startsLine():
		p.noteUnknown("attribute")
		p.skipAttribute()
	default:
		return false
	}
	return true
}

func startsStatement(word string) bool {
	return opcodeOf(word) != ir.Deleted || word == "define" || word == "declare" || word == "attributes" || word == "to"
}

func (p *parser) skipAttribute() {
	if p.next(); p.tok == '(' {
		p.skipParentheses()
	} else if p.accept('=') {
		p.next()
	}
}

func (p *parser) memoryEffects() ir.AttrFlags {
	flags := ir.NoReads | ir.NoWrites
	p.expect('(')
	for more := true; more; more = p.accept(',') {
		p.accept(tokLabel)
		access := p.lookup([]string{"none", "read", "write", "readwrite"})
		if access < 0 {
			p.unexpected("'none', 'read', 'write' or 'readwrite'")
		}
		if access&1 != 0 {
			flags &^= ir.NoReads
		}
		if access&2 != 0 {
			flags &^= ir.NoWrites
		}
	}
	p.expect(')')
	return flags
}

func (p *parser) denormalModes(attrs *ir.Attrs) {
	p.expect('(')
	for more := true; more; more = p.accept(',') {
		key := "denormal-fp-math"
		if p.tok == tokLabel && p.text == "float" {
			key += "-f32"
			p.next()
		}
		output := p.denormalMode()
		input := output
		if p.accept('|') {
			input = p.denormalMode()
		}
		attrs.Strings = append(attrs.Strings, ir.StringAttr{Key: key, Value: output + "," + input})
	}
	p.expect(')')
}

func (p *parser) denormalMode() string {
	mode := p.lookup([]string{"ieee", "preservesign", "positivezero", "dynamic"})
	if mode < 0 {
		p.unexpected("'ieee', 'preservesign', 'positivezero' or 'dynamic'")
	}
	return [...]string{"ieee", "preserve-sign", "positive-zero", "dynamic"}[mode]
}

func paramFlags(word string) ir.ParamFlags {
	switch word {
	case "inreg":
		return ir.InReg
	case "byval":
		return ir.ByVal
	case "byref":
		return ir.ByRef
	case "sret":
		return ir.SRet
	case "signext":
		return ir.SignExt
	case "zeroext":
		return ir.ZeroExt
	case "noalias":
		return ir.NoAlias
	case "immarg":
		return ir.ImmArg
	case "readnone":
		return ir.ReadNone
	case "readonly":
		return ir.ReadOnly
	case "writeonly":
		return ir.WriteOnly
	}
	return 0
}

// attributePlace says what follows a list of parameter attributes, which decides where the list ends.
type attributePlace uint8

const (
	beforeName attributePlace = iota
	beforeValue
	beforeType
)

func (p *parser) paramAttributes(place attributePlace) (attrs ir.ParamAttrs) {
	for p.tok == tokWord || p.tok == tokString {
		if !p.acceptWord("noundef") && !p.paramAttribute(&attrs, place) {
			break
		}
	}
	return attrs
}

func (p *parser) paramAttribute(attrs *ir.ParamAttrs, place attributePlace) bool {
	if p.tok == tokString {
		if p.expectString() == "amdgpu-hidden-argument" {
			attrs.Flags |= ir.HiddenArgument
		}
		if p.accept('=') {
			p.expectString()
		}
		return true
	}
	if place == beforeType && (startsType(p.text) || p.text == "addrspace") || place == beforeValue && startsConstant(p.text) {
		return false
	}
	switch flags := paramFlags(p.text); {
	case flags&(ir.ByVal|ir.ByRef|ir.SRet) != 0 || p.text == "elementtype":
		attrs.Flags |= flags
		attrs.Type = p.attributeType()
	case flags != 0:
		attrs.Flags |= flags
		p.next()
	case p.acceptWord("align"):
		parenthesized := p.accept('(')
		if attrs.Align = 1 << p.alignment(); parenthesized {
			p.expect(')')
		}
	case p.acceptWord("range"):
		p.rangeAttribute(attrs)
	case listed(ignoredParamAttrs, p.text):
		p.skipAttribute()
	case place == beforeValue && strings.IndexByte(",)", p.peek()) >= 0,
		place == beforeType && strings.IndexByte("@%\x00", p.peek()) >= 0:
		return false // the word is a misspelt value or type
	default:
		p.noteUnknown("attribute")
		p.skipAttribute()
	}
	return true
}

func (p *parser) attributeType() ir.Type {
	pos, word, t := p.pos(), p.text, p.pointee
	if p.next(); p.accept('(') {
		t = p.parseType()
		p.expect(')')
	}
	if !p.m.Type(t).Sized && (word == "byval" || word == "byref") {
		diag.Fail(pos, "%s needs a type that has a size, as in %[1]s(i32)", word)
	}
	return t
}

func (p *parser) rangeAttribute(attrs *ir.ParamAttrs) {
	p.expect('(')
	pos := p.pos()
	t := p.parseType()
	if p.m.Kind(t) != ir.IntKind {
		diag.Fail(pos, "a range needs an integer type")
	}
	attrs.RangeLow = p.rangeBound(t)
	p.expect(',')
	attrs.RangeHigh = p.rangeBound(t)
	p.expect(')')
}

func (p *parser) rangeBound(t ir.Type) ir.Value {
	if p.tok != tokInt && p.tok != tokNumber {
		p.unexpected("an integer")
	}
	return p.integer(t)
}

var (
	conventionNames = [...]string{
		"amdgpu_kernel", "ccc", "fastcc", "coldcc", "spir_func", "spir_kernel", "amdgpu_vs", "amdgpu_gs", "amdgpu_ps",
		"amdgpu_cs", "amdgpu_hs", "amdgpu_ls", "amdgpu_es", "amdgpu_gfx", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve",
		"amdgpu_gfx_whole_wave",
	}
	conventions = [...]ir.CallConv{
		ir.AMDGPUKernel, ir.CCC, ir.FastCC, ir.ColdCC, ir.SPIRFunc, ir.SPIRKernel, ir.AMDGPUVS, ir.AMDGPUGS, ir.AMDGPUPS,
		ir.AMDGPUCS, ir.AMDGPUHS, ir.AMDGPULS, ir.AMDGPUES, ir.AMDGPUGfx, ir.AMDGPUCSChain, ir.AMDGPUCSChainPreserve,
		ir.AMDGPUGfxWholeWave,
	}
)

func (p *parser) callingConvention() ir.CallConv {
	if p.tok != tokWord || simpleType(p.text) != ir.NoType || p.text == "noundef" {
		return ir.CCC
	}
	if i := p.lookup(conventionNames[:]); i >= 0 {
		return conventions[i]
	}
	pos, word := p.pos(), p.text
	if digits, ok := strings.CutPrefix(word, "cc"); ok {
		number, _ := strconv.ParseUint(digits, 10, 16)
		if p.next(); digits == "" {
			number = p.unsigned()
		}
		for _, convention := range conventions {
			if uint64(convention) == number {
				return convention
			}
		}
	} else if !strings.HasSuffix(word, "cc") && !strings.HasPrefix(word, "ptx_") && !strings.HasPrefix(word, "amdgpu_") {
		return ir.CCC
	}
	panic(diag.Errorf(pos, "AMD GPUs do not have the calling convention %s; a kernel's is amdgpu_kernel", quote(word)))
}
