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

// Names gathers things that one message is to name, with the place of the first.
type Names struct {
	First Pos
	List  []string
}

// Add appends a name.
func (n *Names) Add(pos Pos, name string) {
	if n.First == 0 || pos != 0 && pos < n.First {
		n.First = pos
	}
	n.List = append(n.List, name)
}

// Report adds the message, whose format has a %s for the names, unless there are none.
func (n *Names) Report(messages *List, severity Severity, format string) {
	if len(n.List) > 0 {
		messages.Add(severity, n.First, format, Enumerate(n.List))
	}
}
