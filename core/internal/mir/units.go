package mir

// UnitSet is a set of physical registers.
type UnitSet [NumUnits / 64]uint64

// Has reports whether a unit is in the set.
func (s *UnitSet) Has(u Unit) bool { return s[u>>6]>>(u&63)&1 != 0 }

// HasAny reports whether some unit of a physical register is in the set.
func (s *UnitSet) HasAny(r Reg) bool {
	for i := range Unit(r.Dwords()) {
		if s.Has(r.Unit() + i) {
			return true
		}
	}
	return false
}

// Add puts each unit of a physical register in the set.
func (s *UnitSet) Add(r Reg) {
	for u := r.Unit(); u < r.Unit()+Unit(r.Dwords()); u++ {
		s[u>>6] |= 1 << (u & 63)
	}
}

// Remove takes each unit of a physical register out of the set.
func (s *UnitSet) Remove(r Reg) {
	for u := r.Unit(); u < r.Unit()+Unit(r.Dwords()); u++ {
		s[u>>6] &^= 1 << (u & 63)
	}
}

// Union adds the units of another set.
func (s *UnitSet) Union(other *UnitSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Subtract removes the units of another set.
func (s *UnitSet) Subtract(other *UnitSet) {
	for i := range s {
		s[i] &^= other[i]
	}
}
