package text

import "strings"

// intrinsicName returns the name of an intrinsic without "llvm." and without the suffixes that spell
// its overloaded types, in today's spelling. It returns "" for other functions.
//
// Suffixes are told by their form, since older versions of LLVM spelled them differently or left them out.
func intrinsicName(symbol string) string {
	name, ok := strings.CutPrefix(symbol, "llvm.")
	if !ok {
		return ""
	}
	end := 0
	for part := range strings.SplitSeq(name, ".") {
		if end > 0 && endsName(name[:end-1], part) {
			break
		}
		end += len(part) + 1
	}
	name = name[:end-1]
	if short, ok := strings.CutPrefix(name, "experimental."); ok && isPromoted(short) {
		return strings.Replace(short, ".v2.", ".", 1)
	}
	switch name {
	case "amdgcn.ldexp":
		return "ldexp"
	case "amdgcn.alignbit":
		return "fshr"
	case "flt.rounds":
		return "get.rounding"
	case "invariant.group.barrier":
		return "launder.invariant.group"
	}
	return name
}

// endsName reports whether the part that follows a name is the first of its suffixes.
func endsName(name, part string) bool {
	if name == "prefetch" {
		return true
	}
	if strings.HasSuffix(name, "buffer.load") {
		return part != "format" && part != "lds" && part != "async"
	}
	return isTypeSuffix(part) && !continuesName(name, part)
}

func isPromoted(name string) bool { return strings.HasPrefix(name, "vector.") || name == "stepvector" }

// isTypeSuffix reports whether a part of a name has the form of a mangled type, or of a number that
// was added to keep two names apart.
func isTypeSuffix(part string) bool {
	if strings.HasPrefix(part, "sl_") || strings.HasPrefix(part, "s_") || strings.Trim(part, "0123456789") == "" {
		return true
	}
	switch part {
	case "bf16", "half", "float", "double", "ppcf128", "isVoid":
		return true
	}
	if len(part) < 2 || !isDigit(part[1]) {
		return false
	}
	rest := strings.TrimLeft(part[1:], "0123456789")
	switch part[0] {
	case 'i', 'f':
		return rest == ""
	case 'v', 'a':
		return rest != ""
	}
	return part[0] == 'p'
}

// continuesName reports whether a part that looks like a type belongs to the name that it follows.
func continuesName(name, part string) bool {
	name, ok := strings.CutPrefix(name, "amdgcn.")
	if !ok || part == "" {
		return false
	}
	family, rest, _ := strings.Cut(name, ".")
	isScalar := part[0] == 'i' || part[0] == 'f' || part[0] == 'b'
	switch family {
	case "mfma", "smfmac", "wmma", "swmmac":
		// The result's type comes before the shape, and at most one input type after it.
		last := name[strings.LastIndexByte(name, '.')+1:]
		isShape := strings.Count(last, "x") == 2 && strings.Trim(last, "0123456789x") == ""
		return isScalar && (isShape || !strings.Contains(rest, "x"))
	case "cvt":
		return isScalar && rest != "pkrtz"
	case "dot4", "fdot2", "fdot2c", "ashr", "sat", "pk":
		return isScalar
	case "mul", "mulhi":
		return part == "i24" && rest == ""
	case "image":
		return strings.HasSuffix(name, ".pk.add")
	case "interp":
		return part[0] == 'p' || part == "f16"
	}
	return false
}
