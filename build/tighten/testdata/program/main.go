// This program leans on what tightening touches: resuming after a switch of goroutines or a growth of the stack,
// stack maps, and every way of panicking and recovering.
package main

import (
	"bytes"
	"fmt"
	"runtime"
)

type node struct {
	next  *node
	value int
}

// deep keeps a pointer in each of many frames while the stack is copied and collected.
func deep(n int, below *node) int {
	here := &node{below, n}
	if n%1000 == 0 {
		runtime.GC()
		runtime.Gosched()
	}
	if n == 0 {
		return 0
	}
	return deep(n-1, here) + here.value
}

func squares(n int) (sum int) {
	numbers := make(chan int)
	go func() {
		defer close(numbers)
		for i := range n {
			numbers <- i
		}
	}()
	for i := range numbers {
		switch i % 3 {
		case 0:
			sum += i * i
		case 1:
			sum--
		}
	}
	return sum
}

type catcher struct{ caught any }

func (c *catcher) catch(label string) {
	if r := recover(); r != nil {
		// The stack grows and is scanned while the frame that panicked is still on it.
		c.caught = fmt.Sprint(label, r, deep(300, nil))
	}
}

//go:noinline
func third(list *node) int {
	first := &node{list, 1}
	runtime.GC()
	return first.next.next.next.value
}

func attempt(work func()) (c catcher) {
	for range 2 {
		defer c.catch("caught: ")
	}
	work()
	return c
}

func main() {
	fmt.Println(deep(3000, nil), squares(100))
	zero, list := squares(1), &node{}
	for _, work := range []func(){
		func() { third(nil) },
		func() { third(list) },
		func() { _ = []int{1}[zero+5] },
		func() { _ = 1 / zero },
		func() { panic(list.value) },
		func() {},
	} {
		fmt.Println(attempt(work).caught)
	}
	trace := make([]byte, 1000)
	fmt.Println(bytes.Contains(trace[:runtime.Stack(trace, false)], []byte("main.main(")))
}
