package fp

import "math"

// Context is the format that results are meant for and the direction in which they round. Its
// methods return values that Format.Encode turns into the correctly rounded result.
type Context struct {
	Format   *Format
	Rounding Rounding
}

// Encode rounds a result of the context's methods.
func (c Context) Encode(x float64) uint64 { return c.Format.Encode(x, c.Rounding) }

// Add returns a+b.
func (c Context) Add(a, b float64) float64 {
	sum, residual := twoSum(a, b)
	switch {
	case sum == 0 && c.Rounding == Down:
		return -(-a - b)
	case math.IsInf(sum, 0):
		return c.overflow(sum, a, b, 0)
	}
	return c.settle(sum, residual)
}

// Mul returns a*b.
func (c Context) Mul(a, b float64) float64 {
	product := float64(a * b)
	switch {
	case c.Format != F64 || c.Rounding == Nearest:
		return product
	case math.IsInf(product, 0):
		return c.overflow(product, a, b, 0)
	}
	// Multiplying the significands keeps the residual from underflowing.
	x, xExponent := math.Frexp(a)
	y, yExponent := math.Frexp(b)
	return c.settle(product, math.FMA(x, y, -math.Ldexp(product, -xExponent-yExponent)))
}

// FMA returns a*b+addend with one rounding.
func (c Context) FMA(a, b, addend float64) float64 {
	if c.Format != F64 {
		return c.Add(float64(a*b), addend) // the product of two narrower values is exact
	}
	result := math.FMA(a, b, addend)
	switch {
	case c.Rounding == Nearest:
		return result
	case result == 0 && c.Rounding == Down:
		return -math.FMA(-a, b, -addend)
	case math.IsInf(result, 0):
		return c.overflow(result, a, b, addend)
	}
	return c.settle(result, fmaResidual(a, b, addend, result))
}

// ScaledFMA returns (a*b+addend) * 2**scale with one rounding.
func (c Context) ScaledFMA(a, b, addend float64, scale int) float64 {
	result := c.FMA(a, b, addend)
	scaled := c.Scale(result, scale)
	if c.Format != F64 || c.Rounding != Nearest || scale >= 0 {
		return scaled
	}
	// A result that became denormal may have looked like a tie only because it was rounded before.
	lost := result - math.Ldexp(scaled, -scale)
	if math.Abs(lost) == math.Ldexp(1, -1075-scale) {
		if residual := fmaResidual(a, b, addend, result); residual != 0 && (residual > 0) == (lost > 0) {
			return math.Nextafter(scaled, math.Copysign(1, lost))
		}
	}
	return scaled
}

// Scale returns x * 2**n.
func (c Context) Scale(x float64, n int) float64 {
	if c.Format != F64 {
		return x * Power(max(-400, min(n, 400)))
	}
	n = max(-2200, min(n, 2200))
	scaled := math.Ldexp(x, n)
	if math.IsInf(scaled, 0) {
		return c.overflow(scaled, x, 0, 0)
	}
	return c.settle(scaled, x-math.Ldexp(scaled, -n))
}

// settle takes the nearest float64 to a result and the sign of what is left over.
func (c Context) settle(nearest, residual float64) float64 {
	if residual == 0 || residual != residual {
		return nearest
	}
	var move bool
	switch {
	case c.Format != F64:
		move = math.Float64bits(nearest)&1 == 0
	case c.Rounding == Up:
		move = residual > 0
	case c.Rounding == Down:
		move = residual < 0
	case c.Rounding == TowardZero:
		move = nearest != 0 && (residual < 0) == (nearest > 0)
	}
	switch {
	case !move:
		return nearest
	case nearest == 0:
		return math.Copysign(math.SmallestNonzeroFloat64, residual)
	case (residual > 0) == (nearest > 0):
		return math.Float64frombits(math.Float64bits(nearest) + 1)
	}
	return math.Float64frombits(math.Float64bits(nearest) - 1)
}

// overflow settles an infinite result, which is exact only if an operand was infinite.
func (c Context) overflow(result, a, b, addend float64) float64 {
	if math.IsInf(a, 0) || math.IsInf(b, 0) || math.IsInf(addend, 0) {
		return result
	}
	return c.settle(result, -result)
}

// twoSum returns the rounded sum and its exact error (Knuth).
func twoSum(a, b float64) (sum, residual float64) {
	sum = a + b
	fromB := sum - a
	return sum, (a - (sum - fromB)) + (b - fromB)
}

// fmaResidual returns a value with the sign of the error of a fused multiply-add (Boldo and Muller).
func fmaResidual(a, b, addend, result float64) float64 {
	high := float64(a * b)
	low := math.FMA(a, b, -high)
	partial, partialError := twoSum(addend, low)
	total, totalError := twoSum(high, partial)
	return (total - result) + totalError + partialError
}
