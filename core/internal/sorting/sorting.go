// Package sorting sorts slices through one copy of each of package sort's algorithms. Every use of slices.SortFunc
// with a new type adds a copy of its own, which is about 3 KB of the download.
package sorting

import (
	"cmp"
	"sort"
)

type sorter[T any] struct {
	items   []T
	compare func(a, b T) int
}

func (s *sorter[T]) Len() int           { return len(s.items) }
func (s *sorter[T]) Less(i, j int) bool { return s.compare(s.items[i], s.items[j]) < 0 }
func (s *sorter[T]) Swap(i, j int)      { s.items[i], s.items[j] = s.items[j], s.items[i] }

// Func is slices.SortFunc.
func Func[T any](items []T, compare func(a, b T) int) {
	if len(items) > 1 {
		sort.Sort(&sorter[T]{items, compare})
	}
}

// Stable is slices.SortStableFunc.
func Stable[T any](items []T, compare func(a, b T) int) {
	if len(items) > 1 {
		sort.Stable(&sorter[T]{items, compare})
	}
}

// Ascending is slices.Sort.
func Ascending[T cmp.Ordered](items []T) { Func(items, cmp.Compare[T]) }
