package crosscheck

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/interp"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// forEachProgram runs a test on each module of some folders of testdata.
func forEachProgram(t *testing.T, folders string, test func(t *testing.T, number int, path string, p irgen.Program)) {
	for _, folder := range strings.Fields(folders) {
		paths := must(filepath.Glob(filepath.Join("../../testdata", folder, "*.ll")))
		if len(paths) == 0 {
			t.Fatalf("testdata/%s has no modules", folder)
		}
		for number, path := range paths {
			t.Run(folder+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				test(t, number, path, must(ReadProgram(path)))
			})
		}
	}
}

// compareWithRecord compares a run's arguments with the module's expect file.
func compareWithRecord(got []launch.Arg, path string, waveSize int) error {
	text, err := os.ReadFile(Sibling(path, fmt.Sprintf(".wave%d.expect.json", waveSize)))
	if err != nil {
		text = must(os.ReadFile(Sibling(path, ".expect.json")))
	}
	var record struct {
		Tolerance float64
		Args      json.RawMessage
	}
	if err := json.Unmarshal(text, &record); err != nil {
		return err
	}
	want, failure := launch.Parse(`{"block":[1,1,1],"args":` + string(record.Args) + `}`)
	if failure != nil {
		return failure
	}
	for i, arg := range want.Args {
		for at := 0; record.Tolerance > 0 && arg.Type == "f32" && at < len(arg.Data); at += 4 {
			x, y := floatAt(got[i].Data[at:]), floatAt(arg.Data[at:])
			if math.Abs(x-y) <= record.Tolerance*max(1, math.Abs(y)) {
				copy(arg.Data[at:at+4], got[i].Data[at:])
			}
		}
	}
	return Compare(got, want.Args)
}

func floatAt(data []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

func TestInterpreterGivesRecordedResults(t *testing.T) {
	forEachProgram(t, "kernels traps", func(t *testing.T, _ int, path string, p irgen.Program) {
		for _, options := range []interp.Options{{WaveSize: 64}, {WaveSize: 32, Contrary: true}} {
			got, err := Interpret(p, options)
			if err == nil {
				err = compareWithRecord(got, path, options.WaveSize)
			}
			if err != nil {
				t.Errorf("%+v: %v", options, err)
			}
		}
	})
}

// spread gives module number n some of the generations, so that neighbours cover the rest.
func spread(n, count int) (targets []Target) {
	all := must(ParseTargets(Generations))
	for i := range count {
		targets = append(targets, all[(n+i*len(all)/count)%len(all)])
	}
	return targets
}

func TestCompiledCodeGivesRecordedResults(t *testing.T) {
	forEachProgram(t, "kernels traps", func(t *testing.T, number int, path string, p irgen.Program) {
		targets := spread(number, 6)
		if strings.Contains(path, "traps") {
			targets = must(ParseTargets(Generations))
		}
		for i, target := range targets {
			if !target.CanRun(p) {
				continue
			}
			got, failure := Checker{Target: target, Compile: Compile, Assemble: (number+i)%3 == 0}.Run(p)
			if failure != nil {
				t.Errorf("%v: %v", target, failure)
			} else if err := compareWithRecord(got, path, target.WaveSize); err != nil {
				t.Errorf("%v: %v", target, err)
			}
		}
	})
}

// A trap's scalar twin has workgroups where the trap has work-items, so all its values are uniform.
func TestScalarTwinsOfTraps(t *testing.T) {
	forEachProgram(t, "traps", func(t *testing.T, number int, _ string, p irgen.Program) {
		p.Source = strings.ReplaceAll(p.Source, "workitem.id", "workgroup.id")
		p.Source = strings.ReplaceAll(p.Source, `"64,64"`, `"1,64"`)
		p.Launch.Grid, p.Launch.Block = p.Launch.Block, p.Launch.Grid
		if _, err := Expected(p, 64); err != nil || strings.Contains(p.Source, "s.barrier") {
			t.Skip("the trap needs its work-items in one group")
		}
		checkOn(t, p, spread(number, 6))
	})
}

func checkOn(t *testing.T, p irgen.Program, targets []Target) {
	for _, target := range targets {
		if !target.CanRun(p) {
			continue
		}
		if failure := (Checker{Target: target, Compile: Compile}).Check(p); failure != nil {
			t.Errorf("%v: %v", target, failure)
		}
	}
}
