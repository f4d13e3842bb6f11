package allocate

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/analysis/live"
	"github.com/gfxc/gfxc/core/internal/slab"
	"github.com/gfxc/gfxc/core/internal/sorting"
)

// A column is a set of values that are to share a register. Columns that a tuple needs side by side
// are linked into a row. Column v starts as value v alone; those past the values pad tuples.
type column struct {
	// segments are sorted and disjoint. A negative value marks a claim: the register is to hold that
	// value there, although the value may live elsewhere or be dead.
	segments            []live.Segment
	parent, left, right int32
	// align is what the number of the column's register must be a multiple of.
	align uint8
	file  live.File
}

// A wish is a copy that would vanish if two values shared a register.
type wish struct {
	dst, src live.Value
	depth    int32
	isPhi    bool
}

// coalescer sorts values into columns and rows.
type coalescer struct {
	code    *live.Code
	columns []column
	// names maps each copy that has become its source to that source, and other values to themselves.
	names  []live.Value
	wishes []wish
	met    []bool
	// unmet are the wishes that are left for the choice of registers.
	unmet []wish
	rows  [2][]int32
	store slab.Arena[live.Segment]
}

// maxGrownRow bounds the rows that are wider than any of their tuples, as those pack badly.
const maxGrownRow = 6

// run needs the segments of the code. It removes the copies that it can, and reports whether there were any.
func (c *coalescer) run(code *live.Code) bool {
	c.code, c.wishes, c.unmet = code, c.wishes[:0], c.unmet[:0]
	c.store.Reset()
	c.columns = slab.Zeroed(c.columns, len(code.Values))
	c.met = slab.Zeroed(c.met, len(code.Values))
	c.names = slab.Zeroed(c.names, len(code.Values))
	for v := range code.Values {
		c.columns[v] = column{segments: code.Segments(live.Value(v)), parent: int32(v), align: 1, file: code.Values[v].File}
		c.names[v] = live.Value(v)
	}
	for i := range code.Blocks {
		b := &code.Blocks[i]
		c.visitEdges(b)
		for j := range b.Steps {
			c.visit(&b.Steps[j], b.Depth)
		}
	}
	sorting.Stable(c.wishes, func(a, b wish) int { return b.urgency() - a.urgency() })
	for _, w := range c.wishes {
		if !c.join(c.columnOf(w.src), c.columnOf(w.dst), 0, false) {
			c.unmet = append(c.unmet, w)
		} else if !w.isPhi {
			c.names[w.dst] = w.src
		}
	}
	renamed := false
	for v := range c.names {
		c.names[v] = c.name(live.Value(v))
		renamed = renamed || c.names[v] != live.Value(v)
	}
	if renamed {
		code.Rename(c.names)
	}
	return renamed
}

func (w wish) urgency() int {
	if w.isPhi {
		return 2*int(w.depth) + 1
	}
	return 2 * int(w.depth)
}

func (c *coalescer) addWish(w wish) {
	if c.code.Values[w.dst].File == c.code.Values[w.src].File {
		c.wishes = append(c.wishes, w)
	}
}

// visitEdges notes the phis that a block feeds. Where the block has another way out, the copy into a
// phi costs no branch only if it can go before the block's tail, so the phi claims its register there.
func (c *coalescer) visitEdges(b *live.Block) {
	for _, e := range b.Edges {
		to := &c.code.Blocks[e.To]
		for _, phi := range to.Phis {
			src := phi.Sources[e.Index]
			c.addWish(wish{phi.Dst, src, min(b.Depth, to.Depth), true})
			narrowed := b.Parted != live.None && b.Parted != e.To && c.code.Values[phi.Dst].File.IsVector()
			if src == 0 || len(b.Edges) == 1 || narrowed || c.isFirstUseOfShared(src, b) {
				continue
			}
			c.claim(phi.Dst, live.Segment{From: b.ReadPoint(b.Tail), To: b.End, Value: -src})
		}
	}
}

// isFirstUseOfShared reports whether a value is a phi of a block that shares its register, and is met
// for the first time. It then needs no copy, and a claim would only keep it from sharing.
func (c *coalescer) isFirstUseOfShared(v live.Value, b *live.Block) bool {
	if b.Waiting == 0 || c.met[v] {
		return false
	}
	c.met[v] = true
	segments := c.code.Segments(v)
	return len(segments) == 1 && segments[0].From == b.Start && segments[0].To == b.Start+1
}

// claim keeps a value's register from others where the value is not live, if its column is free there.
func (c *coalescer) claim(v live.Value, s live.Segment) {
	if col := &c.columns[c.columnOf(v)]; !c.conflict(col.segments, []live.Segment{s}) {
		col.segments = c.insert(col.segments, s)
	}
}

func (c *coalescer) visit(s *live.Step, depth int32) {
	if s.Kind == live.Copy {
		for i, def := range s.Defs {
			c.addWish(wish{def.Value, s.Uses[i].Value, depth, false})
		}
		return
	}
	for i := range s.Operands {
		if o := &s.Operands[i]; o.Width > 1 && !o.Is(live.Fixed) {
			c.lineUp(s.Parts(o), o)
		}
	}
	for i := range s.Operands {
		o := &s.Operands[i]
		if !o.Is(live.Written) || !o.Is(live.Tied|live.Prefers) {
			continue
		}
		for j, use := range s.Parts(&s.Operands[o.Partner]) {
			def := s.Parts(o)[j].Value
			if use.Value != 0 && o.Is(live.Tied) {
				c.join(c.columnOf(use.Value), c.columnOf(def), 0, true)
			} else if use.Last && j == 0 {
				c.unmet = append(c.unmet, wish{def, use.Value, depth, false})
			}
		}
	}
}

// lineUp links the parts of a tuple. It can fail only after spilling, and then the values are moved together.
func (c *coalescer) lineUp(parts []live.Part, o *live.Operand) {
	first := slices.IndexFunc(parts, func(p live.Part) bool { return p.Value != 0 })
	if first < 0 {
		return
	}
	at := c.columnOf(parts[first].Value)
	for range first {
		if c.columns[at].left == 0 {
			c.link(c.pad(o.File), at)
		}
		at = c.columns[at].left
	}
	c.align(at, o.Align)
	for _, p := range parts[1:] {
		next := c.columnOf(p.Value)
		switch right := c.columns[at].right; {
		case p.Value == 0 && right == 0:
			c.link(at, c.pad(o.File))
		case p.Value != 0 && right != next && !c.join(at, next, 1, true):
			return
		}
		at = c.columns[c.find(at)].right
	}
}

// align asks for a column's register to be a multiple of some number, if its row allows that.
func (c *coalescer) align(id int32, multiple uint8) {
	if c.columns[id].align < multiple {
		row, offset := c.row(id, 0)
		if align, phase := c.alignment(row); agree(align, phase, int(multiple), -offset) {
			c.columns[id].align = multiple
		}
	}
}

func (c *coalescer) pad(file live.File) int32 {
	id := int32(len(c.columns))
	c.columns = append(c.columns, column{parent: id, align: 1, file: file})
	return id
}

func (c *coalescer) link(left, right int32) {
	c.columns[left].right, c.columns[right].left = right, left
}

func (c *coalescer) columnOf(v live.Value) int32 { return c.find(int32(v)) }

func (c *coalescer) find(id int32) int32 {
	for c.columns[id].parent != id {
		parent := c.columns[c.columns[id].parent].parent
		c.columns[id].parent, id = parent, parent
	}
	return id
}

func (c *coalescer) name(v live.Value) live.Value {
	for c.names[v] != v {
		c.names[v] = c.names[c.names[v]]
		v = c.names[v]
	}
	return v
}

// row lists, in one of two buffers, the row that a column is in, and returns the column's place there.
func (c *coalescer) row(id int32, buffer int) (row []int32, offset int) {
	for ; c.columns[id].left != 0; id = c.columns[id].left {
		offset++
	}
	row = c.rows[buffer][:0]
	for ; id != 0; id = c.columns[id].right {
		row = append(row, id)
	}
	c.rows[buffer] = row
	return row, offset
}

// alignment returns a modulus, and the remainder that the first register of a row must have.
func (c *coalescer) alignment(row []int32) (align, phase int) {
	align = 1
	for i, id := range row {
		if a := int(c.columns[id].align); a > align {
			align, phase = a, -i&(a-1)
		}
	}
	return align, phase
}

func agree(alignA, phaseA, alignB, phaseB int) bool {
	return (phaseA-phaseB)&(min(alignA, alignB)-1) == 0
}

// join lays the row of column b over that of column a, with b some columns to the right of a, if no
// two values would then need one register at once.
func (c *coalescer) join(a, b int32, distance int, required bool) bool {
	if a == b {
		return distance == 0
	}
	left, offsetA := c.row(a, 0)
	right, offsetB := c.row(b, 1)
	shift := offsetA + distance - offsetB
	if left[0] == right[0] {
		return shift == 0
	}
	if shift < 0 {
		left, right, shift = right, left, -shift
	}
	width, widest := max(len(left), shift+len(right)), max(len(left), len(right))
	if width > widest && width > maxGrownRow && (!required || width > 64) {
		return false
	}
	alignL, phaseL := c.alignment(left)
	alignR, phaseR := c.alignment(right)
	if !agree(alignL, phaseL, alignR, phaseR-shift) {
		return false
	}
	shared := min(len(left)-shift, len(right))
	for i := range shared {
		if c.conflict(c.columns[left[shift+i]].segments, c.columns[right[i]].segments) {
			return false
		}
	}
	for i := range shared {
		c.absorb(left[shift+i], right[i])
	}
	if shared < len(right) {
		c.link(left[len(left)-1], right[shared])
	}
	return true
}

func (c *coalescer) absorb(id, otherID int32) {
	col, other := &c.columns[id], &c.columns[otherID]
	large, small := col.segments, other.segments
	if len(large) < len(small) {
		large, small = small, large
	}
	for _, s := range small {
		large = c.insert(large, s)
	}
	col.segments, col.align = large, max(col.align, other.align)
	other.segments, other.parent = nil, id
}

// firstAfter returns the index of the first segment that ends after a point.
func firstAfter(segments []live.Segment, point int32) int {
	low, high := 0, len(segments)
	for low < high {
		if middle := (low + high) / 2; segments[middle].To > point {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

func (c *coalescer) conflict(large, small []live.Segment) bool {
	if len(large) < len(small) {
		large, small = small, large
	}
	for _, s := range small {
		for i := firstAfter(large, s.From); i < len(large) && large[i].From < s.To; i++ {
			if c.common(large[i].Value, s.Value) == 0 {
				return true
			}
		}
	}
	return false
}

// common returns the value that a register holds for two segments at once, or 0 if it cannot.
func (c *coalescer) common(a, b live.Value) live.Value {
	x, y := c.name(max(a, -a)), c.name(max(b, -b))
	switch {
	case x == y:
		return max(a, b)
	case a < 0 || b < 0:
	case c.name(c.code.Values[y].Source) == x:
		return x
	case c.name(c.code.Values[x].Source) == y:
		return y
	}
	return 0
}

func (c *coalescer) insert(segments []live.Segment, s live.Segment) []live.Segment {
	i := firstAfter(segments, s.From)
	j := i
	for to := s.To; j < len(segments) && segments[j].From < to; j++ {
		old := segments[j]
		s.From, s.To = min(s.From, old.From), max(s.To, old.To)
		if common := c.common(s.Value, old.Value); common != 0 {
			s.Value = common
		}
	}
	if i == j && len(segments) == cap(segments) {
		segments = append(c.store.Take(2*len(segments) + 2)[:0], segments...)
	}
	return slices.Replace(segments, i, j, s)
}
