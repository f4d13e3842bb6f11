// Command gen expands the rows in tables/ into the opcodes and static arrays of package isa.
// It runs in that package's folder.
package main

import (
	"log"
	"os"
)

func main() {
	for name, text := range generate("tables") {
		if err := os.WriteFile(name, text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the generated files by name.
func generate(dir string) map[string][]byte {
	rows := readRows(dir)
	for _, r := range rows {
		r.expand()
	}
	return map[string][]byte{"ops_gen.go": writeConstants(rows), "tables_gen.go": writeTables(rows)}
}
