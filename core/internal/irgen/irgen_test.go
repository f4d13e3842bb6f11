package irgen

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/diag"
	"github.com/gfxc/gfxc/core/internal/interp"
	"github.com/gfxc/gfxc/core/internal/ir/text"
)

func TestProgramsAreWellDefinedAndFreeOfRaces(t *testing.T) {
	for seed := range uint64(200) {
		waveSize := 32 << (seed % 2)
		p := Generate(seed, Options{WaveSize: waveSize})
		var messages diag.List
		module := text.Parse(p.Source, &messages)
		if module == nil {
			t.Fatalf("seed %d: %v", seed, messages)
		}
		forward, err := interp.Run(module, p.Launch, interp.Options{WaveSize: waveSize})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		backward, err := interp.Run(module, p.Launch, interp.Options{WaveSize: waveSize, Contrary: true, FindRaces: true})
		if err != nil || !reflect.DeepEqual(forward, backward) {
			t.Errorf("seed %d has another result in another order: %v", seed, err)
		}
		if reflect.DeepEqual(forward, p.Launch.Args) {
			t.Errorf("seed %d writes nothing", seed)
		}
	}
}

func TestASeedFixesItsProgram(t *testing.T) {
	options := Options{WaveSize: 64}
	if !reflect.DeepEqual(Generate(7, options), Generate(7, options)) {
		t.Error("one seed gives two programs")
	}
	if Generate(7, options).Source == Generate(8, options).Source {
		t.Error("two seeds give one program")
	}
}

func TestFamiliesCanBeLeftOut(t *testing.T) {
	for family, sign := range map[string]string{"flat": " to ptr\n", "atomics": "atomicrmw", "lds": "@lds", "gotos": "node"} {
		without, err := ParseFamilies(family)
		if err != nil {
			t.Fatal(err)
		}
		seen := false
		for seed := range uint64(60) {
			seen = seen || strings.Contains(Generate(seed, Options{WaveSize: 64}).Source, sign)
			if strings.Contains(Generate(seed, Options{WaveSize: 64, Without: without}).Source, sign) {
				t.Errorf("seed %d has %q without %s", seed, sign, family)
			}
		}
		if !seen {
			t.Errorf("no program has %q", sign)
		}
	}
	if _, err := ParseFamilies("flat,floot"); err == nil {
		t.Error("an unknown family is accepted")
	}
}
