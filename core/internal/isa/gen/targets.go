package main

import (
	"log"
	"strconv"
	"strings"

	"github.com/gfxc/gfxc/core/internal/target"
)

var families = map[string]target.Set{
	"all":    target.All,
	"rdna1":  target.RDNA1,
	"rdna2":  target.RDNA2,
	"rdna35": target.RDNA35,
	"cdna":   target.CDNA,
	"cdna2+": target.FromCDNA2,
	"cdna3+": target.FromCDNA3,
	"dot":    target.GFX906 | target.CDNA | target.GFX1011 | target.GFX1012 | target.RDNA2,
}

// parseTargets reads a list such as "gfx6-9,rdna1,-cdna3+".
func parseTargets(list string) target.Set {
	var set target.Set
	for word := range strings.SplitSeq(list, ",") {
		if name, remove := strings.CutPrefix(word, "-"); remove {
			set &^= targetsNamed(name)
		} else {
			set |= targetsNamed(name)
		}
	}
	return set
}

func targetsNamed(name string) target.Set {
	set := families[name] | target.Find(name)
	if set != 0 {
		return set
	}
	from, to, isRange := strings.Cut(strings.Replace(strings.TrimPrefix(name, "gfx"), "+", "-99", 1), "-")
	if !isRange {
		to = from
	}
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(to)
	for i, p := range target.Processors() {
		if int(p.Major) >= first && int(p.Major) <= last {
			set |= 1 << i
		}
	}
	if set == 0 {
		log.Fatalf("unknown targets %q", name)
	}
	return set
}
