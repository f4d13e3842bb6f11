package intrinsic

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
	"github.com/gfxc/gfxc/core/internal/target"
)

// ray returns the first three elements of a vector argument.
func (c *call) ray(i int) []mir.Reg {
	t := c.Type(c.arg(i))
	c.check(t.Lanes() >= 3 && (t.Elem().Bits() == 16 || t.Elem().Bits() == 32))
	return c.Split(nil, mir.Scalar(t.Elem().Bits()), c.arg(i))[:3]
}

func (c *call) rayIntersection(name string) bool {
	switch name {
	case "bvh.intersect.ray":
		c.intersectNode()
	case "bvh.dual.intersect.ray":
		c.intersectInstance(isa.IMAGE_BVH_DUAL_INTERSECT_RAY, mir.S64)
	case "bvh8.intersect.ray":
		c.intersectInstance(isa.IMAGE_BVH8_INTERSECT_RAY, mir.S32)
	default:
		return false
	}
	return true
}

func (c *call) intersectNode() {
	op, address := isa.IMAGE_BVH_INTERSECT_RAY, c.dwords(nil, c.arg(0))
	if len(address) == 2 {
		op = isa.IMAGE_BVH64_INTERSECT_RAY
	}
	origin, directions := c.ray(2), slices.Concat(c.ray(3), c.ray(4))
	c.check(len(address) <= 2 && c.Type(origin[0]) == mir.S32 && c.Type(directions[0]) == c.Type(directions[3]))
	address = append(append(address, c.argAs(1, mir.S32)), origin...)
	halves := c.Type(directions[0]) == mir.S16
	for i := range 3 {
		// From gfx11 each half of the direction lies beside its inverse.
		if halves && c.has(target.GFX11Insts) {
			address = append(address, c.Join(mir.S32, directions[i], directions[3+i]))
		} else if halves {
			address = append(address, c.Join(mir.S32, directions[2*i], directions[2*i+1]))
		} else {
			address = append(address, directions[2*i], directions[2*i+1])
		}
	}
	in := c.machine(op, c.def(mir.Dwords(4)), mir.Use(c.tuple(address)), mir.Use(c.argAs(5, mir.Dwords(4))))
	if halves {
		in.Set(isa.A16, 1)
	}
	c.finish(c.value(c.describeAccess(in, c.resourceMemory(0))))
}

// intersectInstance also gives back the ray, which the hardware transforms in place.
func (c *call) intersectInstance(op isa.Op, offsets mir.Type) {
	address := c.dwords(nil, c.argAs(0, mir.S64))
	address = append(address, c.argAs(1, mir.S32), c.Op(isa.G_ZEXT, mir.S32, c.argAs(2, mir.Scalar(8))))
	address = c.dwords(c.dwords(c.dwords(address, c.argAs(3, mir.Dwords(3))), c.argAs(4, mir.Dwords(3))), c.argAs(5, offsets))
	in := c.machine(op, c.def(mir.Dwords(10)), c.def(mir.Dwords(len(address))), mir.Use(c.tuple(address)), mir.Use(c.argAs(6, mir.Dwords(4))))
	hits := c.value(c.describeAccess(in, c.resourceMemory(0)))
	after := c.dwords(nil, c.Resolve(in.Reg(1)))
	c.finish(hits, c.tuple(after[4:7]), c.tuple(after[7:10]))
}
