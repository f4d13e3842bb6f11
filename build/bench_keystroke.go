package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
)

// benchKeystroke types into the built site in Chromium. The arguments are llc's flags, and a file in place of the first example.
func benchKeystroke(args []string) error {
	if err := checkRequirements([]string{"keystroke"}); err != nil {
		return err
	}
	if err := buildAll(); err != nil {
		return err
	}
	browser, err := exec.LookPath(chromium())
	if err != nil {
		return err
	}
	server := httptest.NewServer(http.FileServer(http.Dir(siteDir)))
	defer server.Close()
	output, err := runScript("site/bench/keystroke.ts", append([]string{browser, server.URL}, args...)...)
	os.Stdout.Write(output)
	return err
}
