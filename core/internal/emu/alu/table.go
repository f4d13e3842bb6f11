package alu

type opcode uint8

const (
	opMove opcode = iota
	opNot
	opAnd
	opOr
	opXor
	opTruthTable
	opAdd
	opSub
	opMul
	opMulHigh
	opMad
	opMadWide
	opShiftLeft
	opShiftRight
	opMin
	opMax
	opMin3
	opMax3
	opMinMax
	opMaxMin
	opMedian
	opCompare
	opSelect
	opAdd3
	opShiftAdd
	opFixedShiftAdd
	opAddShift
	opShiftOr
	opXorAdd
	opExtract
	opScalarExtract
	opMask
	opReverse
	opCountOnes
	opCountZeros
	opCountBelow
	opFirstOne
	opFirstZero
	opLeadingZeros
	opLeadingSigns
	opAlign
	opPermute
	opPack
	opSetBit
	opTestBit
	opAbs
	opAbsDifference
	opWholeQuads
	opQuadMask
	opReplicate
	opAverage
	opDifferences
	opQuadDifferences
	opDot
	opRandom
	opSaturate
	opShiftSaturate

	opFMA
	opUnfused
	opClass
	opLegacyMin
	opLegacyMax
	opFloor
	opCeil
	opTrunc
	opRoundEven
	opFract
	opScale
	opMantissa
	opExponent
	opReciprocal
	opInverseRoot
	opRoot
	opExp
	opLog
	opSin
	opCos
	opDivScale
	opDivFMA
	opDivFixup
	opTrigTable
	opCube
	opLighting
	opConvert
	opConvertByte
	opConvertFloor
	opConvertHalfUp
	opConvertSixteenths
	opConvertRandom
	opNormalize
	opInsertByte
)

// row describes the opcodes with one stem, or one opcode if name has its types too.
//
// A shape has a letter for the result and one for each source: d is the first type in the name and
// s the last; b, w and q are 8, 32 and 64 bits; i is i32, f is f32; k is 16 bits signed as s is; and
// n is a signed integer as wide as s, up to 32 bits.
type row struct {
	name   string
	op     opcode
	shape  string
	traits Traits
	table  uint8
}

// Truth tables of the three sources, from which those of other functions are written.
const (
	bitA uint8 = 0xf0
	bitB uint8 = 0xcc
	bitC uint8 = 0xaa
)

// Values of a row's table for variants of one opcode.
const (
	propagatesNaN = 1 // min and max

	finiteResult = 1 // approximations: infinity becomes the largest value
	zeroResult   = 2 // or zero

	highHalf    = 1 // sums of differences
	skipsZeroes = 2
)

var integerRows = [...]row{
	{"mov", opMove, "ds", 0, 0},
	{"accvgpr_mov", opMove, "ds", 0, 0},
	{"accvgpr_read", opMove, "ds", 0, 0},
	{"accvgpr_write", opMove, "ds", 0, 0},
	{"cvt", opMove, "ds", 0, 0},
	{"cndmask", opSelect, "dss", FlagIn | reversed, 0},
	{"not", opNot, "ds", 0, 0},
	{"and", opAnd, "dss", 0, 0},
	{"or", opOr, "dss", 0, 0},
	{"xor", opXor, "dss", 0, 0},
	{"xnor", opTruthTable, "dss", 0, ^(bitA ^ bitB)},
	{"or3", opTruthTable, "dsss", 0, bitA | bitB | bitC},
	{"xor3", opTruthTable, "dsss", 0, bitA ^ bitB ^ bitC},
	{"and_or", opTruthTable, "dsss", 0, bitA&bitB | bitC},
	{"bfi", opTruthTable, "dsss", 0, bitA&bitB | bitC&^bitA},
	{"bitop3", opTruthTable, "dsss", KeepsHighHalf, 0},

	{"add", opAdd, "dss", 0, 0},
	{"sub", opSub, "dss", 0, 0},
	{"add_i16", opAdd, "dss", KeepsHighHalf, 0},
	{"sub_i16", opSub, "dss", KeepsHighHalf, 0},
	{"add_nc", opAdd, "dss", 0, 0},
	{"sub_nc", opSub, "dss", 0, 0},
	{"subrev", opSub, "dss", reversed, 0},
	{"add_co", opAdd, "dss", FlagOut, 0},
	{"sub_co", opSub, "dss", FlagOut, 0},
	{"subrev_co", opSub, "dss", FlagOut | reversed, 0},
	{"addc", opAdd, "dss", FlagIn | FlagOut, 0},
	{"subb", opSub, "dss", FlagIn | FlagOut, 0},
	{"subbrev", opSub, "dss", FlagIn | FlagOut | reversed, 0},
	{"add3", opAdd3, "dsss", 0, 0},
	{"xad", opXorAdd, "dsss", 0, 0},
	{"mul", opMul, "dss", 0, 0},
	{"mul_lo", opMul, "dss", SlowMultiply, 0},
	{"mul_lo_u16", opMul, "dss", 0, 0},
	{"mul_hi", opMulHigh, "dss", SlowMultiply, 0},
	{"mul_hi_u32_u24", opMulHigh, "dss", 0, 0},
	{"mul_hi_i32_i24", opMulHigh, "dss", 0, 0},
	{"mad", opMad, "dssd", KeepsHighHalf, 0},
	{"mad_u64_u32", opMadWide, "dssd", FlagOut | SlowMultiply, 0},
	{"mad_i64_i32", opMadWide, "dssd", FlagOut | SlowMultiply, 0},

	{"lshl", opShiftLeft, "dsn", 0, 0},
	{"lshr", opShiftRight, "dsn", 0, 0},
	{"ashr", opShiftRight, "dsn", 0, 0},
	{"lshlrev", opShiftLeft, "dns", reversed, 0},
	{"lshrrev", opShiftRight, "dns", reversed, 0},
	{"ashrrev", opShiftRight, "dns", reversed, 0},
	{"lshl_add", opShiftAdd, "dsws", 0, 0},
	{"add_lshl", opAddShift, "dsss", 0, 0},
	{"lshl_or", opShiftOr, "dsss", 0, 0},
	{"alignbit", opAlign, "dsss", 0, 1},
	{"alignbyte", opAlign, "dsss", 0, 8},
	{"perm", opPermute, "dsss", 0, 0},
	{"bfe", opExtract, "dsww", 0, 0},
	{"bfm", opMask, "dss", 0, 0},
	{"bfrev", opReverse, "ds", 0, 0},
	{"bcnt", opCountOnes, "dss", 0, 0},
	{"mbcnt_lo", opCountBelow, "dss", 0, 0},
	{"mbcnt_hi", opCountBelow, "dss", 0, 32},
	{"ffbl", opFirstOne, "ds", 0, 0},
	{"ffbh_u32", opLeadingZeros, "ds", 0, 0},
	{"ffbh_i32", opLeadingSigns, "ds", 0, 0},

	{"min", opMin, "dss", 0, 0},
	{"max", opMax, "dss", 0, 0},
	{"min3", opMin3, "dsss", KeepsHighHalf, 0},
	{"max3", opMax3, "dsss", KeepsHighHalf, 0},
	{"med3", opMedian, "dsss", KeepsHighHalf, 0},
	{"minmax", opMinMax, "dsss", 0, 0},
	{"maxmin", opMaxMin, "dsss", 0, 0},

	{"lerp", opAverage, "wwww", 0, 0},
	{"sad", opDifferences, "wwww", 0, 0},
	{"sad_hi", opDifferences, "wwww", 0, highHalf},
	{"msad", opDifferences, "wwww", 0, skipsZeroes},
	{"qsad_pk", opQuadDifferences, "qqwq", 0, 0},
	{"mqsad_pk", opQuadDifferences, "qqwq", 0, skipsZeroes},
	{"dot2", opDot, "dwwd", Dot, 0},
	{"dot4", opDot, "dwwd", Dot, 0},
	{"dot8", opDot, "dwwd", Dot, 0},
	{"dot2c", opDot, "dwwd", Dot | Accumulates, 0},
	{"dot4c", opDot, "dwwd", Dot | Accumulates, 0},
	{"dot8c", opDot, "dwwd", Dot | Accumulates, 0},
	{"prng", opRandom, "ds", 0, 0},
	{"cvt_pk", opSaturate, "dss", pair, 0},
	{"sat_pk", opSaturate, "ds", spread, 0},
	{"ashr_pk", opShiftSaturate, "dssw", pair | KeepsHighHalf, 0},
}

var scalarRows = [...]row{
	{"mov", opMove, "ds", 0, 0},
	{"movk", opMove, "dk", 0, 0},
	{"sext", opMove, "ds", 0, 0},
	{"cselect", opSelect, "dss", FlagIn, 0},
	{"cmov", opSelect, "dsd", FlagIn | Accumulates, 0},
	{"cmovk", opSelect, "dkd", FlagIn | Accumulates, 0},
	{"not", opNot, "ds", FlagOut | nonzero, 0},
	{"and", opAnd, "dss", FlagOut | nonzero, 0},
	{"or", opOr, "dss", FlagOut | nonzero, 0},
	{"xor", opXor, "dss", FlagOut | nonzero, 0},
	{"nand", opTruthTable, "dss", FlagOut | nonzero, ^(bitA & bitB)},
	{"nor", opTruthTable, "dss", FlagOut | nonzero, ^(bitA | bitB)},
	{"xnor", opTruthTable, "dss", FlagOut | nonzero, ^(bitA ^ bitB)},
	{"andn1", opTruthTable, "dss", FlagOut | nonzero, bitB &^ bitA},
	{"andn2", opTruthTable, "dss", FlagOut | nonzero, bitA &^ bitB},
	{"orn1", opTruthTable, "dss", FlagOut | nonzero, ^bitA | bitB},
	{"orn2", opTruthTable, "dss", FlagOut | nonzero, bitA | ^bitB},

	{"add", opAdd, "dss", FlagOut, 0},
	{"sub", opSub, "dss", FlagOut, 0},
	{"add_u64", opAdd, "dss", 0, 0},
	{"sub_u64", opSub, "dss", 0, 0},
	{"addk", opAdd, "dkd", FlagOut | Accumulates, 0},
	{"addc", opAdd, "dss", FlagIn | FlagOut, 0},
	{"subb", opSub, "dss", FlagIn | FlagOut, 0},
	{"mul", opMul, "dss", 0, 0},
	{"mulk", opMul, "dkd", Accumulates, 0},
	{"mul_hi", opMulHigh, "dss", 0, 0},
	{"min", opMin, "dss", FlagOut, 0},
	{"max", opMax, "dss", FlagOut, 0},
	{"abs", opAbs, "ds", FlagOut | nonzero, 0},
	{"absdiff", opAbsDifference, "dss", FlagOut | nonzero, 0},

	{"lshl", opShiftLeft, "dsw", FlagOut | nonzero, 0},
	{"lshr", opShiftRight, "dsw", FlagOut | nonzero, 0},
	{"ashr", opShiftRight, "dsw", FlagOut | nonzero, 0},
	{"lshl1_add", opFixedShiftAdd, "dss", FlagOut, 1},
	{"lshl2_add", opFixedShiftAdd, "dss", FlagOut, 2},
	{"lshl3_add", opFixedShiftAdd, "dss", FlagOut, 3},
	{"lshl4_add", opFixedShiftAdd, "dss", FlagOut, 4},
	{"bfe", opScalarExtract, "dsw", FlagOut | nonzero, 0},
	{"bfm", opMask, "dww", 0, 0},
	{"brev", opReverse, "ds", 0, 0},
	{"bcnt0", opCountZeros, "ds", FlagOut | nonzero, 0},
	{"bcnt1", opCountOnes, "ds", FlagOut | nonzero, 0},
	{"ff0", opFirstZero, "ds", 0, 0},
	{"ff1", opFirstOne, "ds", 0, 0},
	{"flbit", opLeadingZeros, "ds", 0, 0},
	{"flbit_i32", opLeadingSigns, "ds", 0, 0},
	{"flbit_i32_i64", opLeadingSigns, "ds", 0, 0},
	{"bitset0", opSetBit, "dwd", Accumulates, 0},
	{"bitset1", opSetBit, "dwd", Accumulates, 1},
	{"bitcmp0", opTestBit, "dsw", FlagOut | NoResult, 0},
	{"bitcmp1", opTestBit, "dsw", FlagOut | NoResult, 1},
	{"wqm", opWholeQuads, "ds", FlagOut | nonzero, 0},
	{"quadmask", opQuadMask, "ds", FlagOut | nonzero, 0},
	{"bitreplicate", opReplicate, "ds", 0, 0},
	{"pack_ll", opPack, "dww", 0, 0},
	{"pack_hl", opPack, "dww", 0, 1},
	{"pack_lh", opPack, "dww", 0, 2},
	{"pack_hh", opPack, "dww", 0, 3},
}

var floatRows = [...]row{
	{"add", opAdd, "dss", 0, 0},
	{"sub", opSub, "dss", 0, 0},
	{"subrev", opSub, "dss", reversed, 0},
	{"mul", opMul, "dss", 0, 0},
	{"mul_legacy", opMul, "dss", zeroWins, 0},
	{"mullit", opLighting, "dsss", zeroWins, 0},
	{"fma", opFMA, "dsss", KeepsHighHalf, 0},
	{"fmaak", opFMA, "dsss", 0, 0},
	{"fmamk", opFMA, "dsss", 0, 0},
	{"fmac", opFMA, "dsss", Accumulates | KeepsHighHalf, 0},
	{"fma_legacy", opFMA, "dsss", zeroWins, 0},
	{"fmac_legacy", opFMA, "dsss", Accumulates | zeroWins, 0},
	{"mad", opUnfused, "dsss", noDenormals | KeepsHighHalf, 0},
	{"madak", opUnfused, "dsss", noDenormals | KeepsHighHalf, 0},
	{"madmk", opUnfused, "dsss", noDenormals | KeepsHighHalf, 0},
	{"mac", opUnfused, "dsss", Accumulates | noDenormals | KeepsHighHalf, 0},
	{"mad_legacy", opUnfused, "dsss", noDenormals | zeroWins, 0},
	{"mac_legacy", opUnfused, "dsss", Accumulates | noDenormals | zeroWins, 0},
	{"fma_mix", opFMA, "dfff", 0, 0},
	{"fma_mixlo", opFMA, "dfff", KeepsHighHalf, 0},
	{"fma_mixhi", opFMA, "dfff", KeepsHighHalf, 0},
	{"mad_mix", opUnfused, "dfff", noDenormals, 0},
	{"mad_mixlo", opUnfused, "dfff", noDenormals | KeepsHighHalf, 0},
	{"mad_mixhi", opUnfused, "dfff", noDenormals | KeepsHighHalf, 0},
	{"dot2", opDot, "dwwd", Dot, 0},
	{"dot4", opDot, "dwwd", Dot, 0},
	{"dot2c", opDot, "dwwd", Dot | Accumulates, 0},

	{"min", opMin, "dss", 0, 0},
	{"max", opMax, "dss", 0, 0},
	{"min_num", opMin, "dss", 0, 0},
	{"max_num", opMax, "dss", 0, 0},
	{"min3", opMin3, "dsss", KeepsHighHalf, 0},
	{"max3", opMax3, "dsss", KeepsHighHalf, 0},
	{"med3", opMedian, "dsss", KeepsHighHalf, 0},
	{"minmax", opMinMax, "dsss", 0, 0},
	{"maxmin", opMaxMin, "dsss", 0, 0},
	{"minimum", opMin, "dss", 0, propagatesNaN},
	{"maximum", opMax, "dss", 0, propagatesNaN},
	{"minimum3", opMin3, "dsss", 0, propagatesNaN},
	{"maximum3", opMax3, "dsss", 0, propagatesNaN},
	{"minimummaximum", opMinMax, "dsss", 0, propagatesNaN},
	{"maximumminimum", opMaxMin, "dsss", 0, propagatesNaN},
	{"min_legacy", opLegacyMin, "dss", withDenormals, 0},
	{"max_legacy", opLegacyMax, "dss", withDenormals, 0},

	{"floor", opFloor, "ds", 0, 0},
	{"ceil", opCeil, "ds", 0, 0},
	{"trunc", opTrunc, "ds", 0, 0},
	{"rndne", opRoundEven, "ds", 0, 0},
	{"fract", opFract, "ds", 0, 0},
	{"ldexp", opScale, "dsn", 0, 0},
	{"frexp_mant", opMantissa, "ds", 0, 0},
	{"frexp_exp", opExponent, "ds", 0, 0},

	{"rcp", opReciprocal, "ds", Transcendental, 0},
	{"rcp_iflag", opReciprocal, "ds", Transcendental, 0},
	{"rcp_clamp", opReciprocal, "ds", Transcendental, finiteResult},
	{"rcp_legacy", opReciprocal, "ds", Transcendental, zeroResult},
	{"rsq", opInverseRoot, "ds", Transcendental, 0},
	{"rsq_clamp", opInverseRoot, "ds", Transcendental, finiteResult},
	{"rsq_legacy", opInverseRoot, "ds", Transcendental, zeroResult},
	{"sqrt", opRoot, "ds", Transcendental, 0},
	{"exp", opExp, "ds", Transcendental, 0},
	{"exp_legacy", opExp, "ds", Transcendental, 0},
	{"log", opLog, "ds", Transcendental, 0},
	{"log_legacy", opLog, "ds", Transcendental, 0},
	{"log_clamp", opLog, "ds", Transcendental, finiteResult},
	{"sin", opSin, "ds", Transcendental, 0},
	{"cos", opCos, "ds", Transcendental, 0},
	{"div_scale", opDivScale, "dsss", FlagOut | withDenormals, 0},
	{"div_fmas", opDivFMA, "dsss", FlagIn, 0},
	{"div_fixup", opDivFixup, "dsss", KeepsHighHalf, 0},
	{"trig_preop", opTrigTable, "dsw", 0, 0},
	{"cubeid", opCube, "dsss", 0, 0},
	{"cubesc", opCube, "dsss", 0, 1},
	{"cubetc", opCube, "dsss", 0, 2},
	{"cubema", opCube, "dsss", 0, 3},

	{"cvt", opConvert, "ds", 0, 0},
	{"cvt_hi", opConvert, "ds", 0, 0},
	{"cvt_f32_ubyte0", opConvertByte, "ds", 0, 0},
	{"cvt_f32_ubyte1", opConvertByte, "ds", 0, 8},
	{"cvt_f32_ubyte2", opConvertByte, "ds", 0, 16},
	{"cvt_f32_ubyte3", opConvertByte, "ds", 0, 24},
	{"cvt_flr", opConvertFloor, "ds", 0, 0},
	{"cvt_rpi", opConvertHalfUp, "ds", 0, 0},
	{"cvt_off", opConvertSixteenths, "ds", 0, 0},
	{"cvt_norm", opNormalize, "ds", 0, 0},
	{"cvt_sr", opConvertRandom, "dsw", KeepsHighHalf, 0},
	{"cvt_pk", opConvert, "dss", pair | KeepsHighHalf, 0},
	{"cvt_pk_f32_fp8", opConvert, "ds", spread, 0},
	{"cvt_pk_f32_bf8", opConvert, "ds", spread, 0},
	{"cvt_pkrtz", opConvert, "dss", pair | towardZero, 0},
	{"cvt_pk_rtz", opConvert, "dss", pair | towardZero, 0},
	{"cvt_pknorm", opNormalize, "dss", pair, 0},
	{"cvt_pk_u8_f32", opInsertByte, "wsww", 0, 0},
	{"pack", opConvert, "sss", pair, 0},
}
