package diag

import (
	"strconv"
	"strings"
)

// Enumerate spells a list of names for a message, as "a, b and c". Of a long list it gives the first few.
func Enumerate(names []string) string {
	const most = 8
	switch last := len(names) - 1; {
	case last < 1:
		return strings.Join(names, "")
	case last >= most:
		return strings.Join(names[:most], ", ") + " and " + strconv.Itoa(len(names)-most) + " more"
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}
