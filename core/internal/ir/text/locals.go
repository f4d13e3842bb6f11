package text

import (
	"strconv"

	"github.com/gfxc/gfxc/core/internal/ir"
	"github.com/gfxc/gfxc/core/internal/slab"
)

// localTable maps the names of one function's values and blocks to what they name. An entry counts only
// if it has the table's generation, so starting the next function costs nothing.
type localTable struct {
	generation uint32
	numbered   []numberedLocal
	named      []namedLocal // open addressing
	count      int
}

type numberedLocal struct {
	generation uint32
	value      ir.Value
}

type namedLocal struct {
	name string
	hash uint32
	numberedLocal
}

// maxDenseNumber keeps a stray large number from costing memory.
const maxDenseNumber = 1 << 20

func (t *localTable) reset() {
	t.generation++
	t.count = 0
}

// find returns the place for a name's value, which is None for a new name. The next call may move it.
func (t *localTable) find(name string, number int64) *ir.Value {
	var entry *numberedLocal
	if uint64(number) < maxDenseNumber {
		if int(number) >= len(t.numbered) {
			t.numbered = slab.Grown(t.numbered, int(number)+64)
		}
		entry = &t.numbered[number]
	} else if name == "" {
		entry = t.findNamed(strconv.FormatInt(number, 10))
	} else {
		entry = t.findNamed(name)
	}
	if entry.generation != t.generation {
		*entry = numberedLocal{t.generation, ir.None}
	}
	return &entry.value
}

func (t *localTable) findNamed(name string) *numberedLocal {
	if 2*t.count >= len(t.named) {
		t.grow()
	}
	hash := uint32(0)
	for i := range len(name) {
		hash = hash*33 + uint32(name[i])
	}
	entry := t.probe(name, hash)
	if entry.generation != t.generation {
		entry.name, entry.hash = name, hash
		t.count++
	}
	return &entry.numberedLocal
}

func (t *localTable) probe(name string, hash uint32) *namedLocal {
	const goldenRatio = 0x9E3779B97F4A7C15
	for i := uint64(hash) * goldenRatio >> 32; ; i++ {
		entry := &t.named[i&uint64(len(t.named)-1)]
		if entry.generation != t.generation || entry.hash == hash && entry.name == name {
			return entry
		}
	}
}

func (t *localTable) grow() {
	old := t.named
	t.named = make([]namedLocal, max(128, 4*len(old)))
	for _, entry := range old {
		if entry.generation == t.generation {
			*t.probe(entry.name, entry.hash) = entry
		}
	}
}
