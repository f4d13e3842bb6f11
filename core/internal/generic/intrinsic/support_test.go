package intrinsic

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

var update = flag.Bool("update", false, "rewrite the generated part of docs/support.md")

// availability is a table of the manual: names, grouped by the processors that have them.
type availability struct {
	names []string
	on    map[string]target.Set
}

func (a *availability) add(name string, op isa.Op) {
	if _, ok := a.on[name]; !ok {
		a.names = append(a.names, name)
	}
	for i := range target.Processors() {
		t, _ := target.New("amdgcn-amd-amdhsa", target.Processors()[i].Name, "")
		if op == 0 || op.For(t).On(t) {
			a.on[name] |= t.Set
		}
	}
}

func (a *availability) write(page *strings.Builder, title, column string) {
	fmt.Fprintf(page, "\n### %s\n\n| Processors | %s |\n| --- | --- |\n", title, column)
	var sets []string
	groups := map[string][]string{}
	for _, name := range a.names {
		set := describe(a.on[name])
		if a.on[name] == target.All {
			set = "All"
		}
		if groups[set] == nil {
			sets = append(sets, set)
		}
		groups[set] = append(groups[set], name)
	}
	for _, set := range sets {
		fmt.Fprintf(page, "| %s | `%s` |\n", set, strings.Join(groups[set], "` `"))
	}
}

func supportTables() string {
	var page strings.Builder
	// These have other lowerings where their own instruction is missing.
	substitutes := []direct{{"sdot4", isa.V_DOT4_I32_IU8, ""}, {"sdot8", isa.V_DOT8_I32_IU4, ""}, {"rsq.clamp", 0, ""}}
	for _, family := range []struct {
		title      string
		rows       []direct
		expansions []expansion
	}{
		{"Arithmetic", slices.Concat(arithmeticRows, substitutes), arithmeticExpansions},
		{"Conversions", conversionRows, nil},
		{"Across lanes", slices.Concat(laneMoves, laneRows), laneExpansions},
		{"LDS, GDS and global memory", transferRows, transferExpansions},
		{"The wave and its state", systemRows, slices.Concat(systemExpansions, stateExpansions)},
	} {
		table := availability{on: map[string]target.Set{}}
		for _, row := range family.rows {
			table.add(row.name, row.op)
		}
		for _, row := range family.expansions {
			if table.add(row.name, row.needs); row.name == "pops.exiting.wave.id" {
				table.on[row.name] = withExitingWave
			}
		}
		table.write(&page, family.title, "Intrinsics")
	}
	for _, family := range []struct {
		title string
		has   func(isa.Op) bool
	}{
		{"Matrices", func(op isa.Op) bool { return op.Has(isa.Matrix) }},
		{"Scaled conversions", func(op isa.Op) bool { return strings.HasPrefix(op.String(), "V_CVT_SCALEF32") }},
	} {
		table := availability{on: map[string]target.Set{}}
		for op := range isa.NumOps {
			if op.IsMachine() && op == op.Base() && family.has(op) {
				// The suffixes of an opcode's forms are in lower case.
				stem := op.String()[2:strings.IndexFunc(op.String(), func(r rune) bool { return r >= 'a' })]
				table.add(strings.ToLower(strings.TrimSuffix(stem, "_")), op)
			}
		}
		table.write(&page, family.title, "The intrinsic of each of these instructions")
	}
	return page.String()
}

func TestSupportPageIsCurrent(t *testing.T) {
	const path, marker = "../../../../docs/support.md", "rewrites them.\n"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, generated, _ := strings.Cut(string(page), marker)
	if want := supportTables(); *update {
		if err := os.WriteFile(path, []byte(written+marker+want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if generated != want {
		t.Error("docs/support.md is out of date; run this test with -update")
	}
}
