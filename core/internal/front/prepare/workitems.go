package prepare

import (
	"slices"

	"github.com/gfxc/gfxc/core/internal/ir"
)

// Offsets in the HSA dispatch packet, and in the implicit arguments from code object version 5.
const (
	packetSetup, packetGroupSize, packetGridSize = 2, 4, 12
	implicitGlobalOffset                         = 40
)

// perDimension lists the work-item functions that take a dimension, with their value past the third.
var perDimension = [...]struct {
	name   string
	emit   func(c *libraryCall, dimension uint64) ir.Value
	beyond uint64
}{
	{"get_local_id", (*libraryCall).localID, 0},
	{"get_group_id", (*libraryCall).groupID, 0},
	{"get_global_id", (*libraryCall).globalID, 0},
	{"get_global_offset", (*libraryCall).globalOffset, 0},
	{"get_local_size", (*libraryCall).localSize, 1},
	{"get_enqueued_local_size", (*libraryCall).groupSize, 1},
	{"get_global_size", (*libraryCall).gridSize, 1},
	{"get_num_groups", (*libraryCall).groupCount, 1},
}

func workItemFunction(m *ir.Module, name string, result ir.Type, params []ir.Type) func(*libraryCall) ir.Value {
	if m.Kind(result) != ir.IntKind {
		return nil
	}
	for _, row := range perDimension {
		if row.name == name && slices.Equal(params, []ir.Type{ir.I32}) {
			return func(c *libraryCall) ir.Value { return c.inDimension(row.emit, row.beyond) }
		}
	}
	var emit func(*libraryCall) ir.Value
	switch name {
	case "get_work_dim":
		emit = func(c *libraryCall) ir.Value { return c.withConstant(ir.And, c.packetField(ir.I16, packetSetup), 3) }
	case "get_local_linear_id":
		emit = func(c *libraryCall) ir.Value { return c.linear(c.localID, c.localSize) }
	case "get_global_linear_id":
		emit = func(c *libraryCall) ir.Value { return c.linear(c.gridPosition, c.gridSize) }
	case "lane", "get_sub_group_local_id":
		emit = (*libraryCall).lane
	case "get_max_sub_group_size":
		emit = func(c *libraryCall) ir.Value { return c.i32(uint64(c.t.WaveSize)) }
	}
	if emit == nil || len(params) != 0 {
		return nil
	}
	return func(c *libraryCall) ir.Value { return c.resize(emit(c), result, ir.ZExt) }
}

func (c *libraryCall) inDimension(emit func(*libraryCall, uint64) ir.Value, beyond uint64) ir.Value {
	result := c.m.Int(c.in.Type, beyond)
	known, isKnown := c.m.IntValue(c.args[0])
	for dimension := range uint64(3) {
		if isKnown && known != dimension {
			continue
		}
		v := c.resize(emit(c, dimension), c.in.Type, ir.ZExt)
		if !isKnown {
			v = c.choose(c.compare(ir.IntEQ, c.args[0], c.i32(dimension)), v, result)
		}
		result = v
	}
	return result
}

func (c *libraryCall) constantLoad(base string, t ir.Type, offset uint64) ir.Value {
	pointer := c.offset(c.intrinsic(base, ir.Ptr+ir.ConstantSpace), offset)
	v := c.load(t, pointer, c.m.SizeOf(t))
	c.f.Inst(v).Attachments = c.promise(0, ir.MDInvariantLoad)
	return v
}

// packetField loads the whole dword around a field, since only that can be a scalar load on every target.
func (c *libraryCall) packetField(t ir.Type, offset uint64) ir.Value {
	v := c.constantLoad("amdgcn.dispatch.ptr", ir.I32, offset&^3)
	switch {
	case t == ir.I32:
		return v
	case offset&2 != 0:
		return c.withConstant(ir.LShr, v, 16)
	}
	return c.withConstant(ir.And, v, 0xFFFF)
}

func (c *libraryCall) localID(dimension uint64) ir.Value {
	return c.intrinsic("amdgcn.workitem.id."+"xyz"[dimension:dimension+1], ir.I32)
}

func (c *libraryCall) groupID(dimension uint64) ir.Value {
	return c.intrinsic("amdgcn.workgroup.id."+"xyz"[dimension:dimension+1], ir.I32)
}

func (c *libraryCall) groupSize(dimension uint64) ir.Value {
	if size, ok := c.m.TupleInt(c.m.Attached(c.f.Attachments, ir.MDReqdWorkGroupSize), int(dimension)); ok {
		return c.i32(size)
	}
	return c.packetField(ir.I16, packetGroupSize+2*dimension)
}

func (c *libraryCall) gridSize(dimension uint64) ir.Value {
	return c.packetField(ir.I32, packetGridSize+4*dimension)
}

// localSize is less than groupSize in the last workgroup of a grid that is not a multiple of that.
func (c *libraryCall) localSize(dimension uint64) ir.Value {
	size := c.groupSize(dimension)
	if uniform, ok := c.f.Attrs.Lookup("uniform-work-group-size"); ok && uniform != "false" {
		return size
	}
	left := c.binary(ir.Sub, c.gridSize(dimension), c.binary(ir.Mul, c.groupID(dimension), size))
	return c.intrinsic("umin", ir.I32, left, size)
}

func (c *libraryCall) groupCount(dimension uint64) ir.Value {
	last := c.withConstant(ir.Sub, c.gridSize(dimension), 1)
	return c.withConstant(ir.Add, c.binary(ir.UDiv, last, c.groupSize(dimension)), 1)
}

func (c *libraryCall) globalOffset(dimension uint64) ir.Value {
	offset := 8 * dimension
	if c.m.CodeObjectVersion() >= 5 {
		offset += implicitGlobalOffset
	}
	return c.constantLoad("amdgcn.implicitarg.ptr", ir.I64, offset)
}

func (c *libraryCall) gridPosition(dimension uint64) ir.Value {
	return c.binary(ir.Add, c.binary(ir.Mul, c.groupID(dimension), c.groupSize(dimension)), c.localID(dimension))
}

func (c *libraryCall) globalID(dimension uint64) ir.Value {
	return c.binary(ir.Add, c.op(ir.ZExt, ir.I64, c.gridPosition(dimension)), c.globalOffset(dimension))
}

func (c *libraryCall) linear(id, size func(uint64) ir.Value) ir.Value {
	wide := func(v ir.Value) ir.Value { return c.resize(v, c.in.Type, ir.ZExt) }
	rows := c.binary(ir.Add, c.binary(ir.Mul, wide(id(2)), wide(size(1))), wide(id(1)))
	return c.binary(ir.Add, c.binary(ir.Mul, rows, wide(size(0))), wide(id(0)))
}

func (c *libraryCall) lane() ir.Value {
	all := c.i32(1<<32 - 1)
	low := c.intrinsic("amdgcn.mbcnt.lo", ir.I32, all, c.i32(0))
	if c.t.WaveSize == 32 {
		return low
	}
	return c.intrinsic("amdgcn.mbcnt.hi", ir.I32, all, low)
}

func barrierFunction(_ *ir.Module, name string, result ir.Type, params []ir.Type) func(*libraryCall) ir.Value {
	if result != ir.Void || len(params) > 2 {
		return nil
	}
	switch name {
	case "barrier", "work_group_barrier":
		return func(c *libraryCall) ir.Value { return c.barrier("amdgcn.s.barrier", ir.WorkgroupScope) }
	case "sub_group_barrier":
		return func(c *libraryCall) ir.Value { return c.barrier("amdgcn.wave.barrier", ir.WavefrontScope) }
	case "mem_fence", "read_mem_fence", "write_mem_fence":
		return func(c *libraryCall) ir.Value { return c.fence(ir.AcqRel, ir.WorkgroupScope) }
	}
	return nil
}

// openCLScopes is indexed by memory_scope.
var openCLScopes = [...]ir.Scope{ir.SingleThreadScope, ir.WorkgroupScope, ir.AgentScope, ir.SystemScope, ir.WavefrontScope}

func (c *libraryCall) barrier(intrinsic string, scope ir.Scope) ir.Value {
	if len(c.args) == 2 {
		scope = ir.SystemScope
		if n, ok := c.m.IntValue(c.args[1]); ok && n < uint64(len(openCLScopes)) {
			scope = openCLScopes[n]
		}
	}
	c.fence(ir.Release, scope)
	c.intrinsic(intrinsic, ir.Void)
	return c.fence(ir.Acquire, scope)
}
