package memmodel

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/target"
)

// reach is how much of the machine a scope covers.
type reach uint8

const (
	wave reach = iota
	// workgroup is one on a single compute unit, and splitWorkgroup one that may be spread over several.
	workgroup
	splitWorkgroup
	agent
	system
	numReaches
)

type accessKind uint8

const (
	load accessKind = iota
	store
	update
	numKinds
)

type cacheControl struct {
	op     isa.Op
	policy int64
}

// caches says how the caches of some processors are bypassed, written back and invalidated.
type caches struct {
	on                    target.Set
	atomic                [numKinds][numReaches]int64
	volatile, nonTemporal [numKinds]int64
	writeBack, invalidate [numReaches][]cacheControl
}

const (
	glc, slc, dlc = isa.GLC, isa.SLC, isa.DLC
	sc0, sc1, nt  = isa.SC0, isa.SC1, isa.NT
)

// cacheTable is searched from the top.
var cacheTable = [...]caches{
	{
		on:          target.GFX6,
		atomic:      [numKinds][numReaches]int64{load: {agent: glc, system: glc}},
		volatile:    [numKinds]int64{load: glc},
		nonTemporal: [numKinds]int64{glc | slc, glc | slc},
		invalidate:  [numReaches][]cacheControl{agent: {{op: isa.BUFFER_WBINVL1}}, system: {{op: isa.BUFFER_WBINVL1}}},
	},
	{
		on:          target.GFX90A,
		atomic:      [numKinds][numReaches]int64{load: {splitWorkgroup: glc, agent: glc, system: glc}},
		volatile:    [numKinds]int64{load: glc},
		nonTemporal: [numKinds]int64{glc | slc, glc | slc},
		writeBack:   [numReaches][]cacheControl{system: {{op: isa.BUFFER_WBL2}}},
		invalidate: [numReaches][]cacheControl{
			splitWorkgroup: {{op: isa.BUFFER_WBINVL1_VOL}},
			agent:          {{op: isa.BUFFER_WBINVL1_VOL}},
			system:         {{op: isa.BUFFER_INVL2}, {op: isa.BUFFER_WBINVL1_VOL}},
		},
	},
	{
		on: target.FromCDNA3,
		atomic: [numKinds][numReaches]int64{
			load:   {0, sc0, sc0, sc1, sc0 | sc1},
			store:  {0, sc0, sc0, sc1, sc0 | sc1},
			update: {system: sc1},
		},
		volatile:    [numKinds]int64{sc0 | sc1, sc0 | sc1},
		nonTemporal: [numKinds]int64{nt, nt},
		writeBack:   [numReaches][]cacheControl{agent: {{isa.BUFFER_WBL2, sc1}}, system: {{isa.BUFFER_WBL2, sc0 | sc1}}},
		invalidate: [numReaches][]cacheControl{
			splitWorkgroup: {{isa.BUFFER_INV, sc0}},
			agent:          {{isa.BUFFER_INV, sc1}},
			system:         {{isa.BUFFER_INV, sc0 | sc1}},
		},
	},
	{
		on:          target.BeforeGFX10,
		atomic:      [numKinds][numReaches]int64{load: {agent: glc, system: glc}},
		volatile:    [numKinds]int64{load: glc},
		nonTemporal: [numKinds]int64{glc | slc, glc | slc},
		invalidate:  [numReaches][]cacheControl{agent: {{op: isa.BUFFER_WBINVL1_VOL}}, system: {{op: isa.BUFFER_WBINVL1_VOL}}},
	},
	{
		on:          target.GFX10,
		atomic:      [numKinds][numReaches]int64{load: {splitWorkgroup: glc, agent: glc | dlc, system: glc | dlc}},
		volatile:    [numKinds]int64{load: glc | dlc},
		nonTemporal: [numKinds]int64{slc, glc | slc},
		invalidate:  rdnaInvalidations,
	},
	{
		on:          target.GFX11,
		atomic:      [numKinds][numReaches]int64{load: {splitWorkgroup: glc, agent: glc, system: glc}},
		volatile:    [numKinds]int64{glc | dlc, dlc},
		nonTemporal: [numKinds]int64{slc | dlc, glc | slc | dlc},
		invalidate:  rdnaInvalidations,
	},
	{
		on:          target.GFX12,
		atomic:      [numKinds][numReaches]int64{scopes, scopes, scopes},
		volatile:    [numKinds]int64{isa.ScopeSystem, isa.ScopeSystem},
		nonTemporal: [numKinds]int64{isa.HintNonTemporal, isa.HintNonTemporal},
		writeBack:   [numReaches][]cacheControl{system: {{isa.GLOBAL_WB, isa.ScopeSystem}}},
		invalidate: [numReaches][]cacheControl{
			splitWorkgroup: {{isa.GLOBAL_INV, isa.ScopeSE}},
			agent:          {{isa.GLOBAL_INV, isa.ScopeDevice}},
			system:         {{isa.GLOBAL_INV, isa.ScopeSystem}},
		},
	},
}

var scopes = [numReaches]int64{splitWorkgroup: isa.ScopeSE, agent: isa.ScopeDevice, system: isa.ScopeSystem}

// The outer cache goes first, or the inner one could fill again from stale lines.
var rdnaInvalidations = [numReaches][]cacheControl{
	splitWorkgroup: {{op: isa.BUFFER_GL0_INV}},
	agent:          {{op: isa.BUFFER_GL1_INV}, {op: isa.BUFFER_GL0_INV}},
	system:         {{op: isa.BUFFER_GL1_INV}, {op: isa.BUFFER_GL0_INV}},
}

func cachesOf(t *target.Target) *caches {
	i := 0
	for !t.Is(cacheTable[i].on) {
		i++
	}
	return &cacheTable[i]
}
