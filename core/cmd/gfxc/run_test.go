package main

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	const source, launch = "../../testdata/kernels/saxpy.ll", "../../testdata/kernels/saxpy.launch.json"
	for _, c := range []struct {
		args         []string
		input        string
		status       int
		out, message string
	}{
		{[]string{source, "-mcpu", "gfx1100", launch, "-inexact"}, "", 0, `"executed": `, ""},
		{[]string{"--steps", "10", source, launch}, "", 1, "", "limit of 10 steps"},
		{[]string{source, "-"}, `{"block":[1],"args":[}`, 1, "", "<stdin>:1:22: error: "},
		{[]string{"-", launch}, "saxpy:\n\ts_trap 2\n\ts_endpgm", 1, "", "<stdin>:2:2: error: s_trap 2: the kernel traps"},
		{[]string{source}, "", 1, "", "takes two files"},
	} {
		var out, messages strings.Builder
		status := console{strings.NewReader(c.input), &out, &messages}.main(append([]string{"run"}, c.args...))
		if status != c.status || !strings.Contains(out.String(), c.out) || !strings.Contains(messages.String(), c.message) {
			t.Errorf("%v: status %d, output %.80q, messages %q", c.args, status, &out, &messages)
		}
	}
}
