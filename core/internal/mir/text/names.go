package text

import (
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

var specialRegisters = [...]struct {
	name string
	reg  mir.Reg
}{
	{"exec", mir.EXEC}, {"scc", mir.SCC}, {"vcc", mir.VCC}, {"mode", mir.Mode}, {"m0", mir.M0},
	{"exec_lo", mir.EXECLo}, {"exec_hi", mir.EXECHi}, {"vcc_lo", mir.VCCLo}, {"vcc_hi", mir.VCCLo + 1},
	{"sgpr_null", mir.Null}, {"sgpr_null64", mir.Physical(mir.UnitNull, 2)},
	{"flat_scr", mir.FlatScratch},
	{"flat_scr_lo", mir.Physical(mir.UnitFlatScratch, 1)},
	{"flat_scr_hi", mir.Physical(mir.UnitFlatScratch+1, 1)},
	{"src_shared_base", mir.SharedBase},
	{"src_shared_base_lo", mir.Physical(mir.UnitSharedBase, 1)},
	{"src_shared_limit", mir.Physical(mir.UnitSharedLimit, 2)},
	{"src_shared_limit_lo", mir.Physical(mir.UnitSharedLimit, 1)},
	{"src_private_base", mir.PrivateBase},
	{"src_private_base_lo", mir.Physical(mir.UnitPrivateBase, 1)},
	{"src_pops_exiting_wave_id", mir.Physical(mir.UnitExitingWave, 1)},
	{"src_private_limit", mir.Physical(mir.UnitPrivateLimit, 2)},
	{"src_private_limit_lo", mir.Physical(mir.UnitPrivateLimit, 1)},
}

// registerFiles is in descending order of units.
var registerFiles = [...]struct {
	prefix string
	first  mir.Unit
	size   int
}{
	{"agpr", mir.FirstAGPR, 256}, {"vgpr", mir.FirstVGPR, 256}, {"ttmp", mir.FirstTTMP, 16}, {"sgpr", mir.FirstSGPR, 106},
}

const maxTupleDwords = 32

func appendInt[T int | int32 | int64 | uint8 | uint32](dst []byte, n T) []byte {
	return strconv.AppendInt(dst, int64(n), 10)
}

// appendRun appends a name such as "vgpr4_vgpr5".
func appendRun(dst []byte, prefix string, first, count int) []byte {
	for i := range count {
		if i > 0 {
			dst = append(dst, '_')
		}
		dst = appendInt(append(dst, prefix...), first+i)
	}
	return dst
}

// parseRun reads what appendRun writes. The count is 0 for any other text.
func parseRun(name, prefix string) (first, count int) {
	for part := range strings.SplitSeq(name, "_") {
		digits, ok := strings.CutPrefix(part, prefix)
		n, err := strconv.ParseUint(digits, 10, 16)
		if count == 0 {
			first = int(n)
		}
		if !ok || err != nil || int(n) != first+count || count == maxTupleDwords {
			return 0, 0
		}
		count++
	}
	return first, count
}

func appendPhysical(dst []byte, r mir.Reg) []byte {
	dst = append(dst, '$')
	for _, special := range specialRegisters {
		if special.reg == r {
			return append(dst, special.name...)
		}
	}
	for _, file := range registerFiles {
		if r.Unit() >= file.first {
			return appendRun(dst, file.prefix, int(r.Unit()-file.first), r.Dwords())
		}
	}
	return dst
}

// physicalNamed returns the register of a name without its "$", or 0.
func physicalNamed(name string) mir.Reg {
	for _, special := range specialRegisters {
		if special.name == name {
			return special.reg
		}
	}
	for _, file := range registerFiles {
		if first, count := parseRun(name, file.prefix); count > 0 && first+count <= file.size {
			return mir.Physical(file.first+mir.Unit(first), count)
		}
	}
	return 0
}

func appendSub(dst []byte, s mir.Sub) []byte {
	if s.Halves != 1 {
		return appendRun(dst, "sub", s.Offset(), s.Dwords())
	}
	if s.Offset() > 0 {
		dst = append(appendRun(dst, "sub", s.Offset(), 1), '_')
	}
	return append(dst, halfNames[s.First&1]...)
}

var halfNames = [2]string{"lo16", "hi16"}

func subNamed(name string) (mir.Sub, bool) {
	for half, suffix := range halfNames {
		if name == suffix {
			return mir.Sub{First: uint8(half), Halves: 1}, true
		}
		if dword, ok := strings.CutSuffix(name, "_"+suffix); ok {
			first, count := parseRun(dword, "sub")
			return mir.Sub{First: uint8(2*first + half), Halves: 1}, count == 1 && first < maxTupleDwords
		}
	}
	first, count := parseRun(name, "sub")
	return mir.SubDwords(first, count), count > 0 && first+count <= maxTupleDwords
}

var bankNames = [...]string{mir.NoBank: "_", mir.SGPR: "sgpr", mir.VGPR: "vgpr", mir.AGPR: "agpr", mir.LaneMask: "vcc"}

// classFamilies gives the bank of each prefix of a register class. The width in bits follows the prefix.
var classFamilies = [...]struct {
	prefix string
	bank   mir.Bank
}{
	{"vgpr_", mir.VGPR}, {"vreg_", mir.VGPR}, {"sreg_", mir.SGPR}, {"sgpr_", mir.SGPR},
	{"agpr_", mir.AGPR}, {"areg_", mir.AGPR}, {"av_", mir.VGPR}, {"vs_", mir.VGPR},
	{"ccr_sgpr_", mir.SGPR}, {"gfx_ccr_sgpr_", mir.SGPR}, {"ttmp_", mir.SGPR},
}

// classNamed returns the bank and the width of a register class, or NoBank.
func classNamed(name string, t *target.Target) (bank mir.Bank, dwords int) {
	for _, family := range classFamilies {
		rest, ok := strings.CutPrefix(name, family.prefix)
		if !ok {
			continue
		}
		digits, _, _ := strings.Cut(strings.TrimPrefix(rest, "lo"), "_")
		switch bits, _ := strconv.Atoi(digits); {
		case bits == 1:
			return mir.LaneMask, t.MaskDwords()
		case bits == 16 || bits > 0 && bits%32 == 0 && bits <= 32*maxTupleDwords:
			return family.bank, (bits + 31) / 32
		}
	}
	return mir.NoBank, 0
}

func maskClass(t *target.Target) string {
	if t.WaveSize == 32 {
		return "sreg_32_xm0_xexec"
	}
	return "sreg_64_xexec"
}

// appendClass appends a virtual register's class or, if it has none, its bank. A class that gfxc
// chooses is the narrowest of its kind, which every operand accepts.
func appendClass(dst []byte, f *mir.Func, info mir.RegInfo) []byte {
	dwords := int(info.Dwords)
	if info.Class != 0 {
		bank, width := classNamed(f.Strings[info.Class], f.Target)
		if width == dwords && (bank == info.Bank || bank.IsScalar() && info.Bank.IsScalar()) {
			return append(dst, f.Strings[info.Class]...)
		}
	}
	switch {
	case info.Bank == mir.LaneMask && (dwords != 0 || info.Type == 0):
		return append(dst, maskClass(f.Target)...)
	case dwords == 0 || info.Bank == mir.NoBank:
		return append(dst, bankNames[info.Bank]...)
	case dwords == 1 || info.Bank == mir.SGPR:
		return appendInt(append(append(dst, bankNames[info.Bank]...), '_'), 32*dwords)
	}
	dst = appendInt(append(append(dst, bankNames[info.Bank][0]), "reg_"...), 32*dwords)
	if f.Target.Has(target.AlignedVGPRs) {
		dst = append(dst, "_align2"...)
	}
	return dst
}

type flagName struct {
	name string
	flag mir.Flags
}

var flagNames = [...]flagName{
	{"frame-setup", mir.FrameSetup}, {"nnan", mir.NoNaNs}, {"ninf", mir.NoInfs}, {"nsz", mir.NoSignedZeros},
	{"arcp", mir.AllowReciprocal}, {"contract", mir.AllowContract}, {"afn", mir.ApproxFunc},
	{"reassoc", mir.AllowReassoc}, {"nuw", mir.NoUnsignedWrap}, {"nsw", mir.NoSignedWrap}, {"exact", mir.Exact},
	{"disjoint", mir.Disjoint}, {"inbounds", mir.InBounds},
}

// ownFlagNames are comments, since LLVM has no such flags.
var ownFlagNames = [...]flagName{{"/* low-accuracy */", mir.LowAccuracy}, {"/* bfloat */", mir.BFloat}}

var relocNames = [...]string{
	mir.RelocRel32Lo: "amdgpu-rel32-lo", mir.RelocRel32Hi: "amdgpu-rel32-hi",
	mir.RelocGOTRel32Lo: "amdgpu-gotprel32-lo", mir.RelocGOTRel32Hi: "amdgpu-gotprel32-hi",
	mir.RelocAbs32Lo: "amdgpu-abs32-lo", mir.RelocAbs32Hi: "amdgpu-abs32-hi",
}

var memFlagNames = [...]struct {
	name string
	flag mir.MemFlags
}{
	{"volatile", mir.MemVolatile}, {"non-temporal", mir.MemNonTemporal},
	{"dereferenceable", mir.MemDereferenceable}, {"invariant", mir.MemInvariant},
	{`"amdgpu-noclobber"`, mir.MemNoClobber}, {"load", mir.MemLoad}, {"store", mir.MemStore},
}

var orderingNames = [...]string{
	mir.Unordered: "unordered", mir.Monotonic: "monotonic", mir.Acquire: "acquire", mir.Release: "release",
	mir.AcqRel: "acq_rel", mir.SeqCst: "seq_cst",
}

var scopeNames = [...]string{
	mir.ScopeSystem: "", mir.ScopeAgent: "agent", mir.ScopeWorkgroup: "workgroup",
	mir.ScopeWavefront: "wavefront", mir.ScopeSingleThread: "singlethread",
}

func scopeName(m *mir.Mem) string {
	if m.Flags&mir.MemOneSpace == 0 {
		return scopeNames[m.Scope]
	}
	return strings.TrimPrefix(scopeNames[m.Scope]+"-one-as", "-")
}

// setScope gives an access the scope of a name. One that gfxc lacks becomes the widest.
func setScope(m *mir.Mem, name string) {
	name, oneSpace := strings.CutSuffix(name, "one-as")
	if oneSpace {
		m.Flags |= mir.MemOneSpace
	}
	for scope, known := range scopeNames {
		if known == strings.TrimSuffix(name, "-") {
			m.Scope = mir.Scope(scope)
		}
	}
}

// scopeNumbering returns the names of the scopes by the numbers that fences carry. LLVM numbers them as
// it meets them: its own two, those of the IR module, then the rest of the target's.
func scopeNumbering(module string) []string {
	names := []string{"singlethread", ""}
	add := func(name string) {
		for _, known := range names {
			if known == name {
				return
			}
		}
		names = append(names, name)
	}
	for {
		_, rest, found := strings.Cut(module, `syncscope("`)
		if !found {
			break
		}
		name, _, _ := strings.Cut(rest, `"`)
		add(name)
		module = rest
	}
	for name := range strings.FieldsSeq("agent workgroup wavefront cluster one-as agent-one-as " +
		"workgroup-one-as wavefront-one-as singlethread-one-as cluster-one-as") {
		add(name)
	}
	return names
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '-' || c == '.' || c == '$'
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// appendQuoted appends a string with LLVM's escapes.
func appendQuoted(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			dst = append(dst, '\\', hex[c>>4], hex[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// unquote undoes appendQuoted, and returns a text without quotes as it is.
func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' {
		return s
	}
	var out []byte
	for s = s[1 : len(s)-1]; s != ""; s = s[1:] {
		c := s[0]
		if strings.HasPrefix(s, `\\`) {
			s = s[1:]
		} else if c == '\\' && len(s) > 2 {
			if code, err := strconv.ParseUint(s[1:3], 16, 8); err == nil {
				c, s = byte(code), s[2:]
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// unnamedPrefix starts the name that package ir gives to a numbered symbol, counting from 1.
const unnamedPrefix = "__unnamed_"

func isPlainName(name string) bool {
	for i := range len(name) {
		if !isNameByte(name[i]) {
			return false
		}
	}
	return name != "" && !isDigit(name[0])
}

func appendSymbol(dst []byte, name string) []byte {
	dst = append(dst, '@')
	if digits, ok := strings.CutPrefix(name, unnamedPrefix); ok {
		if n, err := strconv.Atoi(digits); err == nil {
			return appendInt(dst, n-1)
		}
	}
	if isPlainName(name) {
		return append(dst, name...)
	}
	return appendQuoted(dst, name)
}

func symbolNamed(spelling string) string {
	if n, err := strconv.Atoi(spelling); err == nil {
		return unnamedPrefix + strconv.Itoa(n+1)
	}
	return unquote(spelling)
}
