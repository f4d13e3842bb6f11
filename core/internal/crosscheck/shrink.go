package crosscheck

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gfxc/gfxc/core/internal/emu/launch"
	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/irgen"
)

// particulars matches what differs between two reports of one fault: places, numbers and operands.
var particulars = regexp.MustCompile(`(?s)\n.*|: [%$].*|line \d+: ([a-z]+_\w+[^:]*?(:\d[^:]*?)*: )?| on [\w.]+:|in bb\.\d+ of \S+|0x[0-9a-f]+|\d+`)

// Kind returns what reports of the same fault are likely to share.
func (f *Failure) Kind() string {
	if f.Stage == Comparing {
		return string(f.Stage)
	}
	const longest = 90
	kind := particulars.ReplaceAllString(f.Error(), "")
	return kind[:min(len(kind), longest)]
}

// Shrink returns a small program that is still well defined and fails in the same way.
func (c Checker) Shrink(p irgen.Program, failure *Failure) irgen.Program {
	fails := func(candidate irgen.Program) bool {
		again := c.Check(candidate)
		if again == nil || again.Kind() != failure.Kind() {
			return false
		}
		_, err := Expected(candidate, c.Target.WaveSize)
		return err == nil || failure.Stage == Undefined
	}
	p.Source = Shrink(p.Source, func(source string) bool { return fails(irgen.Program{Source: source, Launch: p.Launch}) })
	p.Launch = shortenBuffers(*p.Launch, func(l *launch.Launch) bool { return fails(irgen.Program{Source: p.Source, Launch: l}) })
	return p
}

// shortenBuffers cuts the ends off a launch's buffers for as long as a test holds.
func shortenBuffers(l launch.Launch, holds func(*launch.Launch) bool) *launch.Launch {
	const unit = 16
	l.Args = slices.Clone(l.Args)
	for i := range l.Args {
		arg := &l.Args[i]
		for cut := unit << 10; cut >= unit && arg.Kind == launch.Buffer; cut /= 2 {
			if whole := arg.Data; len(whole) > cut {
				if arg.Data = whole[:len(whole)-cut]; !holds(&l) {
					arg.Data = whole
				}
			}
		}
	}
	return &l
}

// Shrink makes a module smaller for as long as a test holds of it. The module must have one
// instruction on each line, a label on each block and no numbered values, as irgen's have.
//
// It tries edits in runs of halving length, as delta debugging does. After each it removes what has
// become dead or unreachable. The test rejects an edit that makes the program invalid or undefined.
func Shrink(source string, holds func(source string) bool) string {
	s := &shrinker{source: source, holds: holds}
	for before := ""; before != s.source; {
		before = s.source
		for _, edits := range []func(*listing) []edit{
			dropEffects, foldBranches(0), foldBranches(1), zeroValues, forwardOperands(0), forwardOperands(1), dropAttributes,
		} {
			s.try(edits)
		}
	}
	return s.source
}

type shrinker struct {
	source string
	holds  func(string) bool
}

// edit changes the listing that it was made for.
type edit func()

func (s *shrinker) try(list func(*listing) []edit) {
	for run := max(len(list(readListing(s.source)))/2, 1); run > 0; run /= 3 {
		for skipped := 0; ; {
			l := readListing(s.source)
			edits := list(l)
			end := len(edits) - skipped
			if end <= 0 {
				break
			}
			for _, apply := range slices.Backward(edits[max(end-run, 0):end]) {
				apply()
			}
			if candidate := l.tidy().String(); candidate != s.source && s.holds(candidate) {
				s.source = candidate
			} else {
				skipped += run
			}
		}
		if run == 2 {
			run++
		}
	}
}

func dropEffects(l *listing) (edits []edit) {
	for _, in := range l.instructions() {
		if in.hasEffect() && (in.name == "" || in.function.uses(in.name) == 0) {
			edits = append(edits, func() { in.text = "" })
		}
	}
	return edits
}

// foldBranches makes each branch take its first target, or its last.
func foldBranches(side int) func(*listing) []edit {
	return func(l *listing) (edits []edit) {
		for _, in := range l.instructions() {
			if targets := in.targets(); len(targets) > 1 {
				edits = append(edits, func() { in.text = "br label %" + targets[side*(len(targets)-1)] })
			}
		}
		return edits
	}
}

func zeroValues(l *listing) (edits []edit) {
	types := l.types()
	for _, in := range l.instructions() {
		if t := types[in.function.name+in.name]; t != "" && !strings.HasPrefix(t, "ptr") && in.function.uses(in.name) > 0 {
			zero := "zeroinitializer"
			if t[0] == 'i' {
				zero = "0"
			}
			edits = append(edits, func() { in.function.replace(in.name, zero) })
		}
	}
	return edits
}

// forwardOperands replaces each value by the first, or the last, of the nearest values of its type that
// it is computed from.
func forwardOperands(side int) func(*listing) []edit {
	return func(l *listing) (edits []edit) {
		types := l.types()
		for _, in := range l.instructions() {
			f := in.function
			if in.name == "" || f.uses(in.name) == 0 {
				continue
			}
			sources := f.nearest(in, func(name string) bool { return name != in.name && types[f.name+name] == types[f.name+in.name] })
			if len(sources) > side {
				edits = append(edits, func() { f.replace(in.name, sources[side*(len(sources)-1)]) })
			}
		}
		return edits
	}
}

func (f *function) nearest(in *instruction, wanted func(name string) bool) []string {
	const farthest = 3
	level := in.operands()
	for range farthest {
		if found := slices.DeleteFunc(slices.Clone(level), func(name string) bool { return !wanted(name) }); len(found) > 0 {
			return found
		}
		next := map[string]bool{}
		for _, def := range f.instructions() {
			if slices.Contains(level, def.name) {
				for _, name := range def.operands() {
					next[name] = true
				}
			}
		}
		level = slices.Sorted(maps.Keys(next))
	}
	return nil
}

var droppable = regexp.MustCompile(` "[^"]*"="[^"]*"| (noalias|readonly|volatile)\b`)

func dropAttributes(l *listing) (edits []edit) {
	var texts []*string
	for _, f := range l.functions {
		texts = append(texts, &f.header)
	}
	for _, in := range l.instructions() {
		texts = append(texts, &in.text)
	}
	for _, text := range texts {
		for _, word := range droppable.FindAllString(*text, -1) {
			edits = append(edits, func() { *text = strings.Replace(*text, word, "", 1) })
		}
	}
	return edits
}

// types returns the type of each value, by its function's name and its own run together.
func (l *listing) types() map[string]string {
	types := map[string]string{}
	module, err := parse(l.String())
	if err != nil {
		return types
	}
	for _, f := range module.Functions {
		for v := 1; v < len(f.Insts); v++ {
			if name := f.NameOf(ir.Value(v)); name != "" {
				types["@"+f.Name+"%"+name] = module.TypeString(f.Insts[v].Type)
			}
		}
	}
	return types
}
