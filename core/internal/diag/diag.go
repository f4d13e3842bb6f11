// Package diag holds source locations and the messages that point at them.
package diag

import "fmt"

// Pos is a byte offset into the text being compiled, plus one. The zero Pos is no location.
type Pos uint32

// At returns the position of a byte offset.
func At(offset int) Pos { return Pos(offset + 1) }

// Offset returns the byte offset of a position that is not zero.
func (p Pos) Offset() int { return int(p) - 1 }

// Severity says whether a message stops the compile.
type Severity uint8

const (
	Error Severity = iota
	Warning
	Note
)

func (s Severity) String() string { return [...]string{"error", "warning", "note"}[s] }

// Message is one located diagnostic. It is also an error.
type Message struct {
	Severity Severity
	Pos      Pos
	Text     string
}

func (m *Message) Error() string { return m.Text }

// Errorf returns an error at a position.
//
//go:noinline
func Errorf(pos Pos, format string, args ...any) *Message {
	return &Message{Error, pos, fmt.Sprintf(format, args...)}
}

// Fail abandons the current unit of work with an error about the input. It unwinds to the nearest Catch.
//
//go:noinline
func Fail(pos Pos, format string, args ...any) {
	panic(Errorf(pos, format, args...))
}

// Catch runs work and returns the message that it failed with, or nil. Any other panic passes through.
func Catch(work func()) (failure *Message) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Message:
			failure = r
		default:
			panic(r)
		}
	}()
	work()
	return nil
}

// List collects messages in the order in which they arise.
type List []Message

// Add appends a message.
func (l *List) Add(severity Severity, pos Pos, format string, args ...any) {
	*l = append(*l, Message{severity, pos, fmt.Sprintf(format, args...)})
}

// Failed reports whether the list holds an error.
func (l List) Failed() bool {
	for i := range l {
		if l[i].Severity == Error {
			return true
		}
	}
	return false
}
