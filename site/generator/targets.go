package generator

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core"
)

// targetsMarker is a line of Markdown that the table of processors replaces.
const targetsMarker = "<!-- table of targets -->"

func withTargetTable(source []byte) []byte {
	before, after, found := bytes.Cut(source, []byte("\n"+targetsMarker))
	if !found {
		return source
	}
	var table strings.Builder
	table.WriteString("| Processor | Family | Products | Other names | Wave sizes |\n| --- | --- | --- | --- | --- |\n")
	for _, target := range core.Targets() {
		var sizes []string
		for _, size := range target.WaveSizes {
			sizes = append(sizes, strconv.Itoa(size))
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s | %s |\n",
			target.Name, target.Family, target.Products, strings.Join(target.Aliases, ", "), strings.Join(sizes, ", "))
	}
	return fmt.Appendf(nil, "%s\n%s%s", before, &table, after)
}
