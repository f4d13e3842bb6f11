// Package slab provides storage that is reused from one function to the next, so that a compile
// allocates in proportion to its largest function and not to the whole module.
package slab

// Zeroed returns a slice of n zero values, in the storage of s if that is large enough.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		s = make([]T, n, n+n/2)
	}
	// New storage is cleared too: a page that is read before it is written costs the system two faults.
	s = s[:n]
	clear(s)
	return s
}

// Filled is Zeroed with every element set to v.
func Filled[T any](s []T, n int, v T) []T {
	if n > cap(s) {
		s = make([]T, n, n+n/2)
	}
	s = s[:n]
	for i := range s {
		s[i] = v
	}
	return s
}

// Grown extends s with zero values until it holds at least n.
func Grown[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	if n > cap(s) {
		s = append(make([]T, 0, 2*n), s...)
	}
	clear(s[len(s):n])
	return s[:n]
}

// Room returns s with space for n more values. It doubles, where append adds only a quarter to a long
// slice and so allocates five times what is kept.
func Room[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+max(n, 16)), s...)
}

// Arena hands out runs of values that keep their address until Reset.
type Arena[T any] struct {
	chunks [][]T
	next   int // the first chunk that has not been handed out
	free   []T
}

const firstChunk, chunkDoublings = 64, 6

// Take returns n values. They may hold what an earlier user left in them.
func (a *Arena[T]) Take(n int) []T {
	if n > len(a.free) {
		a.refill(n)
	}
	run := a.free[:n:n]
	a.free = a.free[n:]
	return run
}

func (a *Arena[T]) refill(n int) {
	for len(a.free) < n {
		if a.next == len(a.chunks) {
			a.chunks = append(a.chunks, make([]T, max(n, firstChunk<<min(a.next, chunkDoublings))))
		}
		a.free = a.chunks[a.next]
		a.next++
	}
}

// Reset makes all the storage available again.
func (a *Arena[T]) Reset() { a.next, a.free = 0, nil }
