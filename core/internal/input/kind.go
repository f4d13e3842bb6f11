package input

import (
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
)

// Kind is the language of a text.
type Kind uint8

const (
	// IR is also the kind of text that is nothing known, for which the IR parser has the best message.
	IR Kind = iota
	MIR
	Assembly
	machineDump
	stringLiteral
	bitcode
	object
	binaryBundle
	archive
	unmarkedUTF16
	otherBinary
	spirv
	ptx
	mlir
	hipSource
	cudaSource
	openCLSource
	tritonSource
	cSource
)

const (
	hipCommand    = "clang -x hip --offload-arch=gfx942 --cuda-device-only -O2 -S -emit-llvm FILE"
	openCLCommand = "clang -x cl -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -S -emit-llvm FILE"
	cCommand      = "clang -target amdgcn-amd-amdhsa -mcpu=gfx942 -nogpulib -O2 -S -emit-llvm FILE"
)

// refusals names each kind that cannot be compiled, and the way from it to IR.
var refusals = [...]string{
	Assembly: "this is assembly, which gfxc makes and does not compile; paste the LLVM IR that it came from (clang -S -emit-llvm)," +
		" or run it with 'gfxc run'",
	machineDump:   "this is a dump of machine code, which lacks much of MIR; make MIR with llc -stop-after=PASS",
	stringLiteral: `this is IR as a string literal, with \n for its line ends; print the string and paste what that shows`,
	bitcode:       "this is LLVM bitcode; turn it into text with: llvm-dis FILE -o -",
	object:        "this is an ELF object, which is already compiled; make IR from its source with clang -S -emit-llvm",
	binaryBundle:  "this is a binary offload bundle; make text from its source with: " + hipCommand,
	archive:       "this is a compressed file; unpack it first",
	unmarkedUTF16: "this looks like UTF-16 without a byte order mark; save it as UTF-8",
	otherBinary:   "this is a binary file, not LLVM IR as text; make that with clang -S -emit-llvm",
	spirv:         "this is SPIR-V, not LLVM IR; compile its source for amdgcn-amd-amdhsa, or convert it with llvm-spirv -r and llvm-dis",
	ptx:           "this is PTX, NVIDIA's assembly, not LLVM IR; compile its CUDA source as HIP: " + hipCommand,
	mlir: "this is MLIR, not LLVM IR; lower it to the llvm and rocdl dialects and run mlir-translate --mlir-to-llvmir," +
		" or take Triton's .llir file",
	hipSource:    "this is HIP source, not LLVM IR; make IR with: " + hipCommand,
	cudaSource:   "this is CUDA source, not LLVM IR; port its includes with hipify, then make IR with: " + hipCommand,
	openCLSource: "this is OpenCL source, not LLVM IR; make IR with: " + openCLCommand,
	tritonSource: "this is Triton source, not LLVM IR; run it once and paste the kernel's asm[\"llir\"], or the .llir file in Triton's cache",
	cSource:      "this is C or C++ source, not LLVM IR; make IR with: " + cCommand,
}

// IsBinary reports whether the input is not text at all.
func (t *Text) IsBinary() bool { return binaryKind(t.Source) != IR }

// Refusal returns the error for a text that is neither IR nor MIR, and otherwise nil.
func (t *Text) Refusal() *diag.Message {
	if t.Kind <= MIR {
		return nil
	}
	return diag.Errorf(diag.At(t.evidence), "%s", refusals[t.Kind])
}

// binaryKind returns IR for anything that is text. A browser replaces the bytes that are not UTF-8.
func binaryKind(s string) Kind {
	head := s[:min(len(s), 256)]
	switch {
	case startsWithAny(s, "BC\xc0\xde", "BC\ufffd", "BC\u00c0\u00de", "\xde\xc0\x17\x0b"):
		return bitcode
	case strings.HasPrefix(s, "\x7fELF"):
		return object
	case startsWithAny(s, "\x03\x02\x23\x07", "\x07\x23\x02\x03"):
		return spirv
	case startsWithAny(s, "ML\xefR", "ML\ufffdR"):
		return mlir
	case startsWithAny(s, "__CLANG_OFFLOAD_BUNDLE__", "CCOB", "\x10\xff\x10\xad") && strings.Contains(head, "\x00"):
		return binaryBundle
	case startsWithAny(s, "\x1f\x8b", "\x1f\ufffd", "PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd7zXZ"):
		return archive
	case len(head) >= 8 && strings.Count(head, "\x00") == len(head)/2:
		return unmarkedUTF16
	case strings.Contains(strings.TrimRight(head, "\x00"), "\x00"):
		return otherBinary
	}
	return IR
}

// firstStatement returns the first line that is not blank or a comment of IR.
func firstStatement(s string) (offset int, line string) {
	s, skipped := strings.TrimLeft(s, "\n"), len(s)
	for offset, line := range lines(s) {
		if rest := trimBlanks(line); rest != "" && rest[0] != ';' {
			return skipped - len(s) + offset + len(line) - len(rest), rest
		}
	}
	return 0, ""
}

func startsIR(line string) bool {
	switch {
	case startsWithAny(line, "define ", "declare ", "target ", "source_filename", "attributes #", "module asm"):
		return true
	case strings.HasPrefix(line, "%"):
		return strings.Contains(line, "= type")
	}
	return strings.HasPrefix(line, "@") && containsAny(line, " global ", " constant ", " alias ")
}

// classify goes by the first line that only one language can have. It also returns that line's offset.
func classify(s string) (Kind, int) {
	start, first := firstStatement(s)
	if startsIR(first) && !strings.Contains(first, `\ndefine `) {
		return IR, start
	}
	fallback := IR
	if strings.Contains(s, `\ndefine `) {
		fallback = stringLiteral
	}
	for offset, line := range lines(s[start:]) {
		line = trimBlanks(line)
		if line == "" || line[0] == ';' {
			continue
		}
		if kind, decided := lineKind(line); decided && kind == hipSource && containsAny(s, "<cuda", "cudaMalloc") {
			return cudaSource, start + offset
		} else if decided {
			return kind, start + offset
		}
		if startsWithAny(line, "#include", "#pragma", "void ", "int ", "float ", "extern ", "template", "static ", "typedef ") {
			fallback = cSource
		}
	}
	return fallback, start
}

func lineKind(line string) (kind Kind, decided bool) {
	switch {
	case strings.HasPrefix(line, "# Machine code for function"):
		return machineDump, true
	case startsWithAny(line, "//", "# ", "/*", "* "):
		return IR, false
	case startsWithAny(line, "--- |", "body:") || strings.HasPrefix(line, "name:") && len(line) > len("name: "):
		return MIR, true
	case definedName(line) != "":
		return IR, true
	case startsWithAny(line, ".version ", ".target sm_", ".visible .entry", ".address_size", ".reg .", "ld.param."):
		return ptx, true
	case startsWithAny(line, "OpCapability", "OpEntryPoint", "OpMemoryModel") || strings.Contains(line, " = OpFunction"):
		return spirv, true
	case startsWithAny(line, "module {", "module @", "module attributes", "#loc", "func.func", "tt.func", "llvm.func", "gpu.module",
		"gpu.func", `"builtin.module"`):
		return mlir, true
	case isAssembly(line):
		return Assembly, true
	case startsWithAny(line, "@triton.", "import triton"):
		return tritonSource, true
	case containsAny(line, "__global__", "__device__", "__attribute__((global))", "threadIdx.", "<hip/"):
		return hipSource, true
	case containsAny(line, "__kernel ", "kernel void ") && !strings.Contains(line, "@") || strings.Contains(line, " get_global_id("):
		return openCLSource, true
	}
	return IR, false
}

func isAssembly(line string) bool {
	if startsWithAny(line, ".amdgcn_target", ".amdhsa_", ".text", ".globl", ".section", ".p2align", "Disassembly of section") {
		return true
	}
	isMnemonic := startsWithAny(line, "s_", "v_", "ds_", "global_", "buffer_", "flat_", "scratch_")
	return isMnemonic && !strings.ContainsAny(line, "=(") && !strings.HasSuffix(line, ":") || strings.Contains(line, "file format elf")
}
