package asm

import (
	"strconv"
	"strings"
)

// Metadata is what the runtime is told about a kernel.
type Metadata struct {
	name string
	Args []Arg
	// MaxWorkgroup is the most work-items that a workgroup may have, or 0.
	MaxWorkgroup int
	// RequiredWorkgroup holds the three sizes that a workgroup must have, or nothing.
	RequiredWorkgroup []int
}

// Arg is a kernel argument, the user's or a hidden one.
type Arg struct {
	Name, TypeName string
	// Kind is a .value_kind such as global_buffer, by_value or hidden_block_count_x.
	Kind         string
	Offset, Size int
	// PointeeAlign is the alignment of an LDS argument's memory, or 0.
	PointeeAlign int
}

// Hidden reports whether the runtime supplies the argument.
func (a *Arg) Hidden() bool { return strings.HasPrefix(a.Kind, "hidden_") }

// parseMetadata reads the kernels from the block-style YAML that compilers write. Keys are told
// apart by their column: a kernel's are at that of the first, and an argument's are deeper.
func parseMetadata(text string) (kernels []*Metadata) {
	var inKernels bool
	var kernelColumn int
	var kernelKey string
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t-")
		column := len(line) - len(content)
		startsItem := strings.Contains(line[:column], "-")
		key, value, _ := strings.Cut(strings.TrimSpace(content), ":")
		if strings.HasPrefix(key, "amdhsa.") {
			inKernels = key == "amdhsa.kernels"
			continue
		}
		if !inKernels || key == "" {
			continue
		}
		if len(kernels) == 0 || startsItem && column <= kernelColumn && key[0] == '.' {
			kernels, kernelColumn = append(kernels, &Metadata{}), column
		}
		m := kernels[len(kernels)-1]
		switch {
		case column <= kernelColumn && key[0] == '.':
			kernelKey = key
			m.set(key, scalar(value))
		case kernelKey == ".reqd_workgroup_size":
			m.RequiredWorkgroup = append(m.RequiredWorkgroup, natural(key))
		case kernelKey == ".args":
			if startsItem || len(m.Args) == 0 {
				m.Args = append(m.Args, Arg{})
			}
			m.Args[len(m.Args)-1].set(key, scalar(value))
		}
	}
	return kernels
}

func (m *Metadata) set(key, value string) {
	switch key {
	case ".symbol":
		m.name = strings.TrimSuffix(value, ".kd")
	case ".max_flat_workgroup_size":
		m.MaxWorkgroup = natural(value)
	}
}

func (a *Arg) set(key, value string) {
	switch key {
	case ".name":
		a.Name = value
	case ".type_name":
		a.TypeName = value
	case ".value_kind":
		a.Kind = value
	case ".offset":
		a.Offset = natural(value)
	case ".size":
		a.Size = natural(value)
	case ".pointee_align":
		a.PointeeAlign = natural(value)
	}
}

// natural reads a count; anything else is 0.
func natural(text string) int {
	n, _ := strconv.ParseUint(text, 0, 31)
	return int(n)
}

// scalar removes a YAML value's tag and quotes.
func scalar(text string) string {
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "!str "))
	if len(text) >= 2 && text[0] == '\'' {
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}
