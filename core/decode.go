package core

import (
	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/input"
)

// Decode returns the characters of a file, as Compile reads them, for an editor to show. A file that is not text,
// such as bitcode, gives the error that Compile would.
func Decode(file string) (text string, diagnostics []Diagnostic) {
	var messages diag.List
	if read := input.Read(file, "", &messages); read.IsBinary() {
		messages = append(messages, *read.Refusal())
	}
	for _, m := range messages {
		if m.Severity == diag.Error {
			return "", []Diagnostic{locate(nil, m)}
		}
	}
	return input.Decode(file), nil
}
