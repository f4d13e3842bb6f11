package launch

import (
	"bytes"
	"strings"
	"testing"
)

const sample = `{"kernel":"a\"b","grid":[2],"block":[8,4],"lds":16,"args":[
{"buffer":[-0.0,0.1,"inf","nan",1e-45],"type":"f32"},{"type":"i64","value":"-9007199254740993"},
{"type":"u8","value":[1,255]},{"lds":64},{"type":"f16","value":65519.9},{"type":"i16","buffer":[]}]}`

func TestResultSpellsValues(t *testing.T) {
	l, failure := Parse(sample)
	if failure != nil {
		t.Fatal(failure)
	}
	const want = `{"args": [{"type": "f32", "buffer": [-0.0,0.10000000149011612,"inf","nan",1.401298464324817e-45]},` +
		`{"type": "i64", "value": "-9007199254740993"},{"type": "u8", "value": [1,255]},{"lds": 64},` +
		`{"type": "f16", "value": 65504.0},{"type": "i16", "buffer": []}], "executed": 3, "cycles": 4}` + "\n"
	if got := Result(l.Args, 3, 4); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	if l.Kernel != `a"b` || l.Grid != [3]int{2, 1, 1} || l.Block != [3]int{8, 4, 1} || l.LDS != 16 {
		t.Errorf("got %+v", l)
	}
}

func TestErrorsArePlaced(t *testing.T) {
	// A | marks where the error must point.
	for text, want := range map[string]string{
		`|{"grid":[1]}`:                              `no "block"`,
		`{"block":[|0]}`:                             "whole number from 1",
		`{"block":[1,1,1,|1]}`:                       "more than three",
		`{"block":[1],|"block":[1]}`:                 "given twice",
		`{"block":[1],|}`:                            "not valid JSON",
		`{"block":[1]|`:                              "cut short",
		`{|"blocks":[1]}`:                            `no "blocks"`,
		`{"block":[1]} |x`:                           "the end of the text",
		`{"args":[{"type":|"int"}]}`:                 `argument 0 has the unknown type "int"`,
		`{"args":[{"lds":4},|{}]}`:                   "argument 1 needs exactly one",
		`{"args":[|{"value":1}]}`:                    `argument 0 has no "type"`,
		`{"args":[{"type":"u8","buffer":[1,|256]}]}`: "argument 0: 256 is not a value of type u8",
		`{"args":[{"type":"i32","value":|1.5}]}`:     "1.5 is not a value of type i32",
	} {
		_, failure := Parse(strings.Replace(text, "|", "", 1))
		if failure == nil || !strings.Contains(failure.Text, want) || failure.Pos.Offset() != strings.Index(text, "|") {
			t.Errorf("%s: got %+v, want %q", text, failure, want)
		}
	}
}

// Whatever is accepted must read the same after it has been written.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		l, failure := Parse(text)
		if failure != nil {
			if failure.Pos == 0 || failure.Pos.Offset() > len(text) {
				t.Fatalf("%q is at %d", failure.Text, failure.Pos)
			}
			return
		}
		again, failure := Parse(l.String())
		if failure != nil || len(again.Args) != len(l.Args) {
			t.Fatalf("%s: %v", l, failure)
		}
		for i, arg := range l.Args {
			if !bytes.Equal(arg.Data, again.Args[i].Data) {
				t.Fatalf("argument %d changes in %s", i, l)
			}
		}
	})
}
