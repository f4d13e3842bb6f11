package target

import (
	"strings"
)

// nearest returns the known name that is the fewest edits from a misspelt one. A product's name,
// such as MI300, gives its processor.
func nearest(name string) string {
	name = strings.ToLower(name)
	best, least := "", len(name)+100
	for i := range processors {
		p := &processors[i]
		for word := range strings.FieldsSeq(strings.ToLower(p.Products)) {
			if word = strings.TrimSuffix(word, ","); strings.HasPrefix(word, "mi") && strings.TrimRight(name, "ax") == word {
				return p.Name
			}
		}
		for _, known := range append(p.Aliases(), p.Name) {
			if d := editDistance(name, known); d < least {
				best, least = known, d
			}
		}
	}
	return best
}

// editDistance counts edits. A wrong last character, which is only the stepping, costs least.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = 3 * j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] += 3
		for j := range len(b) {
			cost := 0
			if a[i] != b[j] {
				cost = 3
				if j == len(b)-1 {
					cost = 2
				}
			}
			diagonal, row[j+1] = row[j+1], min(diagonal+cost, row[j]+3, row[j+1]+3)
		}
	}
	return row[len(b)]
}
