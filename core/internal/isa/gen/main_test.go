package main

import (
	"bytes"
	"os"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for name, want := range generate("../tables") {
		if got, _ := os.ReadFile("../" + name); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./core/internal/isa", name)
		}
	}
}
