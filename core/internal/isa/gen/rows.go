package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

var tableFiles = []string{"scalar", "vector", "float", "matrix", "lds", "memory", "graphics"}

// flagTraits gives the traits that a flag stands for. A flag with none only steers the generator.
var flagTraits = map[string]string{
	"load": "MayLoad", "store": "MayStore", "atomic": "Atomic MayLoad MayStore", "side": "SideEffects",
	"conv": "Convergent", "term": "Terminator", "branch": "Branch", "stop": "NoFallthrough",
	"trans": "Trans", "cmp": "Compare", "xdl": "XDL", "dot": "Dot", "move": "Move", "mix": "Mix",
	"hint": "Hint", "d16": "WritesHalf", "tfe": "HasStatus", "quad": "NeedsQuads Convergent",
	"onebus": "OneConstantRead", "dualx": "DualX DualY", "dualy": "DualY", "alias": "Alias",
	"wave32": "Wave32Only", "wave64": "Wave64Only", "comm": "Commutable", "rev": "Commutable",
	"inv": "", "new": "", "def": "", "use": "", "cost": "", "event": "", "as": "", "mir": "",
	"e32": "", "e64": "", "sdwa": "", "rtn": "", "nortn": "", "nodpp": "", "nosdwa": "", "dpp8": "",
	"noexec": "", "whole": "", "unbounded": "",
}

// row is one instruction.
type row struct {
	name, shape, variant, signature, doc string
	targets                              target.Set
	flags                                map[string]string
	spellings                            []spelling
	forms                                []*form
}

type spelling struct {
	text    string
	targets target.Set
	isMIR   bool
}

func (r *row) has(flag string) bool {
	_, ok := r.flags[flag]
	return ok
}

// limit returns the targets that a flag such as e32= names, or else those given.
func (r *row) limit(flag string, otherwise target.Set) target.Set {
	if r.has(flag) {
		return parseTargets(r.flags[flag])
	}
	return otherwise
}

func readLines(path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool {
		return line == "" || line[0] == '#'
	})
}

func readRows(dir string) []*row {
	renames := readLines(filepath.Join(dir, "renames.txt"))
	var rows []*row
	for _, file := range tableFiles {
		for _, pattern := range readLines(filepath.Join(dir, file+".txt")) {
			for _, outer := range choices(pattern, "[", "]") {
				for _, line := range choices(outer, "{", "}") {
					r := parseRow(line, renames)
					rows = append(rows, r)
					if r.shape == "VOPC" {
						rows = append(rows, parseRow(asCmpx(line), renames))
					}
					if r.shape == "DS" && r.variant == "atomic" {
						rows = append(rows, parseRow(asReturning(line, r.name), renames))
					}
				}
			}
		}
	}
	return rows
}

// asCmpx turns the row of a compare into that of the compare that writes EXEC.
func asCmpx(line string) string {
	line = strings.ReplaceAll(line, "V_CMP_", "V_CMPX_")
	return strings.Replace(line, "| Marks ", "| Leaves active ", 1)
}

// asReturning turns the row of an LDS atomic into that of the one that returns, which has its own mnemonic.
func asReturning(line, name string) string {
	cut := strings.LastIndexByte(name, '_')
	return name[:cut] + "_RTN" + line[cut:] + " Gives the old value."
}

// choices expands the groups between two brackets, which all choose together.
func choices(pattern, open, close string) []string {
	before, rest, found := strings.Cut(pattern, open)
	if !found {
		return []string{pattern}
	}
	group, after, _ := strings.Cut(rest, close)
	lines, tails := strings.Split(group, ";"), choices(after, open, close)
	if len(tails) != 1 && len(tails) != len(lines) {
		log.Fatalf("groups of different lengths in %s", pattern)
	}
	for i := range lines {
		lines[i] = before + lines[i] + tails[i%len(tails)]
	}
	return lines
}

func parseRow(line string, renames []string) *row {
	columns := strings.Split(line, "|")
	if len(columns) != 6 {
		log.Fatalf("a row needs six columns: %s", line)
	}
	for i := range columns {
		columns[i] = strings.TrimSpace(columns[i])
	}
	r := &row{name: columns[0], signature: columns[2], targets: parseTargets(columns[3]), doc: columns[5]}
	r.shape, r.variant, _ = strings.Cut(columns[1], ".")
	r.flags = map[string]string{}
	var explicit []spelling
	for flag := range strings.FieldsSeq(columns[4]) {
		key, value, _ := strings.Cut(flag, "=")
		if _, known := flagTraits[key]; !known {
			log.Fatalf("%s: unknown flag %q", r.name, key)
		}
		r.flags[key] = value
		if on, text, ok := strings.Cut(value, ":"); ok {
			explicit = append(explicit, spelling{text, parseTargets(on), key == "mir"})
		}
	}
	r.spell(renames, explicit)
	return r
}

// spell finds the row's mnemonic on each of its targets. The first one stands in where the row is absent.
func (r *row) spell(renames []string, explicit []spelling) {
	for i := range target.Processors() {
		processor := target.Set(1) << i
		if r.targets&processor == 0 {
			continue
		}
		text := renamed(strings.ToLower(r.name), processor, renames)
		for _, s := range explicit {
			if !s.isMIR && s.targets&processor != 0 {
				text = s.text
			}
		}
		if at := slices.IndexFunc(r.spellings, func(s spelling) bool { return s.text == text }); at >= 0 {
			r.spellings[at].targets |= processor
		} else {
			r.spellings = append(r.spellings, spelling{text: text, targets: processor})
		}
	}
	r.spellings[0].targets = target.All
	for _, s := range explicit {
		if s.isMIR {
			r.spellings = append(r.spellings, s)
		}
	}
}

func renamed(mnemonic string, processor target.Set, renames []string) string {
	mnemonic += "$"
	for _, rule := range renames {
		columns := strings.Split(rule, "\t")
		if !strings.Contains(mnemonic, columns[2]) || parseTargets(columns[0])&processor == 0 {
			continue
		}
		for prefix := range strings.SplitSeq(columns[1], ",") {
			if prefix == "*" || strings.HasPrefix(mnemonic, prefix) {
				mnemonic = strings.Replace(mnemonic, columns[2], columns[3], 1)
				break
			}
		}
	}
	return strings.TrimSuffix(mnemonic, "$")
}
