package irgen

import "slices"

// statementKinds lists what a function is made of. A kind is drawn in proportion to its weight, in
// programs that have one of its families, and returns false where it does not fit.
func statementKinds() []statementKind {
	return []statementKind{
		{22, 0, always((*body).integerStatement)},
		{18, 0, always((*body).idiomStatement)},
		{6, Division, always((*body).divisionStatement)},
		{28, floats, always((*body).floatStatement)},
		{6, 0, always((*body).selectStatement)},
		{10, Vectors, always((*body).vectorStatement)},
		{5, Aggregates, always((*body).aggregateStatement)},
		{16, 0, always((*body).memoryStatement)},
		{3, Private, always((*body).arrayStatement)},
		{10, Private, (*body).variableStatement},
		{1, Private, (*body).bulkStatement},
		{3, DynamicStack, (*body).growStatement},
		{2, 0, always((*body).launchStatement)},
		{6, Atomics, always((*body).atomicStatement)},
		{6, TargetIntrinsics, always((*body).targetStatement)},
		{8, CrossLane, (*body).crossLaneStatement},
		{6, WaveReductions, (*body).reductionStatement},
		{8, Permutes, (*body).permuteStatement},
		{8, Permlanes, (*body).permlaneStatement},
		{8, WholeWave, (*body).wholeWaveStatement},
		{6, DotProducts, always((*body).dotStatement)},
		{16, matrices, (*body).matrixStatement},
		{8, Transfers, always((*body).stagingStatement)},
		{10, Assembly, always((*body).assemblyStatement)},
		{8, Hints, always((*body).hintStatement)},
		{10, Buffers, always((*body).bufferStatement)},
		{8, Barriers, (*body).exchangeStatement},
		{8, Calls, (*body).callStatement},
		{9, Branches, nested((*body).ifStatement)},
		{2, Branches, nested((*body).guardedStatement)},
		{3, Branches, nested((*body).switchStatement)},
		{8, Loops, nested((*body).loopStatement)},
		{14, Loops, (*body).escapeStatement},
		{2, Branches, (*body).returnStatement},
		{5, Gotos, nested((*body).gotoStatement)},
	}
}

type statementKind struct {
	weight int
	needs  Family
	emit   func(b *body) bool
}

// chooseKinds lists each kind as often as it is to be drawn. A few get much more than their usual share.
func (g *generator) chooseKinds() {
	branchy := g.chance(30)
	for _, kind := range statementKinds() {
		weight := kind.weight * oneOf(g, 1, 1, 1, 1, 1, 4)
		if branchy && kind.needs&(Branches|Loops|Gotos) != 0 {
			weight *= 4
		}
		if kind.needs == 0 || g.has(kind.needs) {
			g.kinds = append(g.kinds, slices.Repeat([]statementKind{kind}, weight)...)
		}
	}
}

func always(emit func(b *body)) func(b *body) bool {
	return func(b *body) bool {
		emit(b)
		return true
	}
}

func nested(emit func(b *body)) func(b *body) bool {
	const maxNesting, maxTrips = 4, 12
	return func(b *body) bool {
		if b.nesting >= maxNesting || b.trips > maxTrips || b.budget < 1 {
			return false
		}
		b.nesting++
		emit(b)
		b.nesting--
		return true
	}
}

// statements emits up to n, as the budget allows.
func (b *body) statements(n int) {
	for ; n > 0 && b.budget > 0; n-- {
		b.budget--
		for made := false; !made; {
			b.uniformOnly = b.chance(b.uniformShare)
			made = oneOf(b, b.kinds...).emit(b)
		}
	}
}
