package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core"
)

// explained returns the assembly with the answers as comments. They go at the ends of lines and after the last one,
// so the line numbers that they cite hold and the text still assembles.
func explained(result core.Result) string {
	lines := strings.SplitAfter(result.Assembly, "\n")
	for _, in := range result.Explanation.Instructions {
		line := &lines[in.Line-1]
		*line = fmt.Sprintf("%-56s ; %s\n", strings.TrimSuffix(*line, "\n"), remarks(result.Explanation, in))
	}
	for _, f := range result.Functions {
		if report, err := core.Occupancy(result.CPU, result.WaveSize, f.Resources()); err == nil && f.Occupancy > 0 {
			lines = append(lines, fmt.Sprintf("; %q: %s\n", f.Name, limits(report)))
		}
	}
	for _, v := range result.Explanation.Values {
		if v.Divergent {
			lines = append(lines, "; "+oneLine(fmt.Sprintf("IR %d: %s is divergent: it %s", v.IRLine, v.Name, v.Why))+"\n")
		}
	}
	return strings.Join(lines, "")
}

// oneLine keeps a name from ending the comment that quotes it.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func remarks(explanation *core.Explanation, in core.Instruction) string {
	var parts []string
	if in.IRLine > 0 {
		parts = append(parts, fmt.Sprint("IR ", in.IRLine))
	}
	if in.Source > 0 {
		parts = append(parts, fmt.Sprintf("%s:%d", explanation.Sources[in.Source-1].Name, in.SourceLine))
	}
	text := strings.Join(append(parts, fmt.Sprintf("live %dv %ds.", in.LiveVGPRs, in.LiveSGPRs)), ", ")
	for _, reason := range in.Reasons {
		text += " " + reason.Text + cite("lines", reason.Lines) + cite("IR", reason.IRLines)
	}
	return oneLine(text)
}

func cite(what string, lines []int) string {
	if len(lines) == 0 {
		return ""
	}
	numbers := make([]string, len(lines))
	for i, line := range lines {
		numbers[i] = strconv.Itoa(line)
	}
	return " (" + what + " " + strings.Join(numbers, ", ") + ")"
}

func limits(report core.OccupancyReport) string {
	text := fmt.Sprintf("occupancy %d of %d", report.Waves, report.MaxWaves)
	for _, limit := range report.Limits {
		if limit.Waves == report.Waves && report.Waves < report.MaxWaves {
			text += ", limited by " + limit.Resource
			if limit.Fewer > 0 {
				text += fmt.Sprintf(" (%d fewer would allow more)", limit.Fewer)
			}
		}
	}
	return text
}
