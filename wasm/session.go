//go:build js

package main

import (
	"fmt"

	"github.com/gfxc/gfxc/core"
)

// sessionSteps is far above the command line's limit, since the page shows a run's progress and can stop it.
const sessionSteps = 1_000_000_000

// session is the worker's one launch.
var session *core.Session

// textResult is the outcome of a call that makes text or explains why it cannot.
type textResult struct {
	Text        string            `json:"text"`
	Diagnostics []core.Diagnostic `json:"diagnostics"`
}

func newTextResult(text string, diagnostics []core.Diagnostic) textResult {
	return textResult{text, diagnostics}
}

// startSession replaces the session. Messages about the launch say so, since their lines are not the assembly's.
func startSession(assembly, launch string, options core.Options, wave int) []core.Diagnostic {
	var result core.RunResult
	session, result = core.Debug(assembly, launch, wave, core.RunOptions{Options: options, Steps: sessionSteps})
	for _, diagnostic := range result.LaunchDiagnostics {
		if diagnostic.Line > 0 {
			diagnostic.Message = fmt.Sprintf("In the launch, at %d:%d: %s", diagnostic.Line, diagnostic.Column, diagnostic.Message)
		}
		result.Diagnostics = append(result.Diagnostics, core.Diagnostic{Severity: diagnostic.Severity, Message: diagnostic.Message})
	}
	return result.Diagnostics
}
