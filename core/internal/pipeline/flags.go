package pipeline

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// Flags are the options of a compile, as llc spells them.
type Flags struct {
	Triple, CPU, Attributes string
	// Language is "ir" or "mir", or empty to tell by the content.
	Language string
	// Files are the words that are no flag, and Output is -o's. Only the command line uses them.
	Files  []string
	Output string

	PrintAfterAll bool
	// KeepSteps asks for Output.Steps.
	KeepSteps bool
	mir.Options

	// only lists the rows of -run-pass. Without it, the rows from first up to end are run.
	only       []int
	runsPasses bool
	first, end int
	stops      bool
}

// Flags that only choose among llc's internals, by whether they take a value.
const (
	idleSwitches = "global-isel new-reg-bank-select fast-isel asm-verbose simplify-mir enable-new-pm verify-coalescing " +
		"verify-regalloc verify-misched show-mc-encoding enable-misched enable-post-misched opaque-pointers enable-ipra"
	idleSettings = "global-isel-abort relocation-model regalloc sgpr-regalloc vgpr-regalloc pre-RA-sched"
	settings     = "mtriple march mcpu mattr o x filetype run-pass start-before start-after stop-before stop-after misched " +
		"amdhsa-code-object-version " + idleSettings
)

func among(list, name string) bool {
	for word := range strings.FieldsSeq(list) {
		if word == name {
			return true
		}
	}
	return false
}

// CutFlag returns the name of a flag and the value after its "=", or false for a word that is no flag.
func CutFlag(word string) (name, value string, ok bool) {
	if len(word) < 2 || word[0] != '-' {
		return "", "", false
	}
	name, value, _ = strings.Cut(strings.TrimPrefix(word[1:], "-"), "=")
	return name, value, true
}

// ParseFlags reads the words of a command line, and adds what is wrong with them to messages.
func ParseFlags(words []string, messages *diag.List) *Flags {
	flags := &Flags{end: len(passes)}
	for i := 0; i < len(words); i++ {
		name, value, ok := CutFlag(words[i])
		if !ok {
			flags.Files = append(flags.Files, words[i])
			continue
		}
		if among(settings, name) && !strings.Contains(words[i], "=") {
			if i++; i == len(words) {
				messages.Add(diag.Error, 0, "the flag -%s needs a value", name)
				break
			}
			value = words[i]
		}
		if failure := diag.Catch(func() { flags.set(name, value, messages) }); failure != nil {
			*messages = append(*messages, *failure)
		}
	}
	if flags.first > flags.end {
		messages.Add(diag.Error, 0, "the pass to stop at comes before the pass to start at")
	}
	return flags
}

func isOn(name, value string) bool {
	on, err := strconv.ParseBool(value)
	if err != nil && value != "" {
		diag.Fail(0, "the flag -%s takes 0 or 1, not %q", name, value)
	}
	return on || value == ""
}

func oneOf(name, value string, choices ...string) string {
	if !slices.Contains(choices, value) {
		diag.Fail(0, "the flag -%s takes %s, not %q", name, strings.Join(choices, " or "), value)
	}
	return value
}

func (f *Flags) set(name, value string, messages *diag.List) {
	switch name {
	case "mtriple":
		f.Triple = value
	case "march":
		if oneOf(name, value, "amdgcn"); f.Triple == "" {
			f.Triple = value
		}
	case "mcpu":
		f.CPU = value
	case "mattr":
		f.Attributes += "," + value
	case "O0", "O1", "O2", "O3":
		f.Unoptimized = name == "O0"
	case "O":
		f.Unoptimized = oneOf(name, value, "0", "1", "2", "3") == "0"
	case "o":
		f.Output = value
	case "x":
		f.Language = oneOf(name, value, "ir", "mir")
	case "filetype":
		oneOf(name, value, "asm")
	case "amdhsa-code-object-version":
		f.CodeObjectVersion, _ = strconv.Atoi(oneOf(name, value, "4", "5", "6"))
	case "print-after-all":
		f.PrintAfterAll = isOn(name, value)
	case "explain":
		f.Explain = isOn(name, value)
	case "verify-machineinstrs":
		f.Verify = isOn(name, value)
	case "enable-amdgpu-aa":
		f.NoAddressSpaceAlias = !isOn(name, value)
	case "amdgpu-use-aa-in-codegen":
		f.NoSchedulerAlias = !isOn(name, value)
	case "misched":
		f.Strategy = findStrategy(value)
	case "run-pass", "start-before", "start-after", "stop-before", "stop-after":
		f.choosePasses(name, value)
	default:
		if !among(idleSwitches, name) && !among(idleSettings, name) {
			messages.Add(diag.Warning, 0, "the flag -%s is not known, and has no effect", name)
		}
	}
}

func findStrategy(name string) mir.Strategy {
	switch strings.Replace(name, "-iterative", "", 1) {
	case "default", "gcn-max-occupancy", "gcn-max-occupancy-experimental", "gcn-maxocc", "gcn-max-memory-clause", "si":
		return mir.MostOccupancy
	case "gcn-minreg":
		return mir.FewestRegisters
	case "gcn-ilp", "gcn-max-ilp":
		return mir.MostILP
	}
	diag.Fail(0, "there is no scheduling strategy %q; give gcn-max-occupancy, gcn-iterative-minreg or gcn-max-ilp", name)
	return 0
}

func (f *Flags) choosePasses(flag, names string) {
	if flag == "run-pass" {
		f.runsPasses = true
		for name := range strings.SplitSeq(names, ",") {
			if name != "none" {
				f.only = append(f.only, findPass(name))
			}
			if name == "regbankselect" { // LLVM's older pass does the work of both
				f.only = append(f.only, findPass(name)+1)
			}
		}
		return
	}
	name, _, _ := strings.Cut(names, ",") // llc numbers the runs of a pass; each of ours has one
	row := findPass(name)
	if strings.HasSuffix(flag, "-after") {
		if row++; name == "regbankselect" {
			row++
		}
	}
	if strings.HasPrefix(flag, "start") {
		f.first = row
	} else {
		f.end, f.stops = row, true
	}
}

// printsMIR reports whether the output is MIR and not assembly.
func (f *Flags) printsMIR() bool { return f.runsPasses || f.stops }
