package rules

import (
	"slices"
	"testing"
)

func TestTableIsSortedForSearch(t *testing.T) {
	if !slices.IsSortedFunc(table[:], func(a, b Rule) int { return int(a.op) - int(b.op) }) {
		t.Fatal("the rules are not in the order of their opcodes")
	}
}
