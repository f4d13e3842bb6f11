package legalize

import (
	"github.com/gfxc/gfxc/core/internal/isa"
	"github.com/gfxc/gfxc/core/internal/mir"
)

// rule says how an opcode is legalized. The steps that its other fields ask for come before lower.
type rule struct {
	// lower returns what replaces the instruction's result. It returns 0 if the instruction is legal, or
	// if it has replaced the instruction itself.
	lower   func(*Pass, *mir.Instr) mir.Reg
	vectors vectorStep
	packed  packing
	// extend, if set, widens the sources of an integer operation to whole dwords.
	extend isa.Op
	// throughF32 computes with halves as floats on a target that has no 16-bit instructions.
	throughF32 bool
}

// vectorStep is the way in which an operation on vectors is taken apart. The usual one is by element.
type vectorStep uint8

const (
	// byDword is for operations that treat all bits alike.
	byDword vectorStep = iota + 1
	asWhole
)

// packing is the set of element types of which an instruction can take two at once.
type packing uint8

const (
	pairs16 packing = 1 << iota
	pairs32
)

const (
	anyext = isa.G_ANYEXT
	zext   = isa.G_ZEXT
	sext   = isa.G_SEXT
)

var rules = [...]rule{
	isa.G_PHI:                {lower: (*Pass).phi, vectors: asWhole},
	isa.G_FREEZE:             {lower: (*Pass).freeze, vectors: asWhole},
	isa.G_ASSERT_ZEXT:        {lower: (*Pass).assertion, vectors: asWhole},
	isa.G_ASSERT_SEXT:        {lower: (*Pass).assertion, vectors: asWhole},
	isa.G_MERGE_VALUES:       {lower: (*Pass).join, vectors: asWhole},
	isa.G_BUILD_VECTOR:       {lower: (*Pass).join, vectors: asWhole},
	isa.G_CONCAT_VECTORS:     {lower: (*Pass).join, vectors: asWhole},
	isa.G_BUILD_VECTOR_TRUNC: {lower: (*Pass).truncatingJoin, vectors: asWhole},
	isa.G_UNMERGE_VALUES:     {lower: (*Pass).unmerge, vectors: asWhole},
	isa.G_BITCAST:            {lower: (*Pass).cast, vectors: asWhole},
	isa.G_PTRTOINT:           {lower: (*Pass).pointerCast, vectors: asWhole},
	isa.G_INTTOPTR:           {lower: (*Pass).pointerCast, vectors: asWhole},
	isa.G_EXTRACT_VECTOR_ELT: {lower: (*Pass).extractElement, vectors: asWhole},
	isa.G_INSERT_VECTOR_ELT:  {lower: (*Pass).insertElement, vectors: asWhole},
	isa.G_ANYEXT:             {lower: (*Pass).extension},
	isa.G_ZEXT:               {lower: (*Pass).extension},
	isa.G_SEXT:               {lower: (*Pass).extension},
	isa.G_TRUNC:              {lower: (*Pass).truncation},
	isa.G_SEXT_INREG:         {lower: (*Pass).signExtendInRegister},
	isa.G_PTR_ADD:            {lower: (*Pass).pointerAdd},
	isa.G_PTRMASK:            {lower: (*Pass).pointerMask},
	isa.G_ADDRSPACE_CAST:     {lower: (*Pass).spaceCast},
	isa.G_SELECT:             {lower: (*Pass).selection, vectors: byDword},

	isa.G_AND:             {lower: (*Pass).bitwise, vectors: byDword},
	isa.G_OR:              {lower: (*Pass).bitwise, vectors: byDword},
	isa.G_XOR:             {lower: (*Pass).bitwise, vectors: byDword},
	isa.G_ADD:             {lower: (*Pass).addSub, packed: pairs16, extend: anyext},
	isa.G_SUB:             {lower: (*Pass).addSub, packed: pairs16, extend: anyext},
	isa.G_MUL:             {lower: (*Pass).multiply, packed: pairs16, extend: anyext},
	isa.G_UMULH:           {lower: (*Pass).multiplyHigh},
	isa.G_SMULH:           {lower: (*Pass).multiplyHigh},
	isa.G_SMIN:            {lower: (*Pass).minMax, packed: pairs16, extend: sext},
	isa.G_SMAX:            {lower: (*Pass).minMax, packed: pairs16, extend: sext},
	isa.G_UMIN:            {lower: (*Pass).minMax, packed: pairs16, extend: zext},
	isa.G_UMAX:            {lower: (*Pass).minMax, packed: pairs16, extend: zext},
	isa.G_ABS:             {lower: (*Pass).absolute, packed: pairs16, extend: sext},
	isa.G_ICMP:            {lower: (*Pass).compare},
	isa.G_SCMP:            {lower: (*Pass).threeWayCompare},
	isa.G_UCMP:            {lower: (*Pass).threeWayCompare},
	isa.G_UDIV:            {lower: (*Pass).divideUnsigned, extend: zext},
	isa.G_UREM:            {lower: (*Pass).divideUnsigned, extend: zext},
	isa.G_SDIV:            {lower: (*Pass).divideSigned, extend: sext},
	isa.G_SREM:            {lower: (*Pass).divideSigned, extend: sext},
	isa.G_UADDO:           {lower: (*Pass).withCarry},
	isa.G_USUBO:           {lower: (*Pass).withCarry},
	isa.G_UADDE:           {lower: (*Pass).withCarry},
	isa.G_USUBE:           {lower: (*Pass).withCarry},
	isa.G_SADDO:           {lower: (*Pass).signedOverflow},
	isa.G_SSUBO:           {lower: (*Pass).signedOverflow},
	isa.G_UMULO:           {lower: (*Pass).productOverflow},
	isa.G_SMULO:           {lower: (*Pass).productOverflow},
	isa.G_UADDSAT:         {lower: (*Pass).saturate, packed: pairs16},
	isa.G_USUBSAT:         {lower: (*Pass).saturate, packed: pairs16},
	isa.G_SADDSAT:         {lower: (*Pass).saturate, packed: pairs16},
	isa.G_SSUBSAT:         {lower: (*Pass).saturate, packed: pairs16},
	isa.G_USHLSAT:         {lower: (*Pass).saturatingShift},
	isa.G_SSHLSAT:         {lower: (*Pass).saturatingShift},
	isa.G_SHL:             {lower: (*Pass).shift, packed: pairs16},
	isa.G_LSHR:            {lower: (*Pass).shift, packed: pairs16},
	isa.G_ASHR:            {lower: (*Pass).shift, packed: pairs16},
	isa.G_FSHL:            {lower: (*Pass).funnelShift},
	isa.G_FSHR:            {lower: (*Pass).funnelShift},
	isa.G_UBFX:            {lower: (*Pass).bitField},
	isa.G_SBFX:            {lower: (*Pass).bitField},
	isa.G_CTPOP:           {lower: (*Pass).countOnes},
	isa.G_CTLZ:            {lower: (*Pass).countZeros},
	isa.G_CTTZ:            {lower: (*Pass).countZeros},
	isa.G_CTLZ_ZERO_UNDEF: {lower: (*Pass).countZeros},
	isa.G_CTTZ_ZERO_UNDEF: {lower: (*Pass).countZeros},
	isa.G_BSWAP:           {lower: (*Pass).reverse, packed: pairs16},
	isa.G_BITREVERSE:      {lower: (*Pass).reverse, packed: pairs16},

	isa.G_FADD:                {lower: (*Pass).legal, packed: pairs16 | pairs32, throughF32: true},
	isa.G_FMUL:                {lower: (*Pass).legal, packed: pairs16 | pairs32, throughF32: true},
	isa.G_FSUB:                {lower: (*Pass).floatSubtract, packed: pairs16 | pairs32, throughF32: true},
	isa.G_FMA:                 {lower: (*Pass).fusedMultiplyAdd, packed: pairs16 | pairs32},
	isa.G_FMAD:                {lower: (*Pass).multiplyAdd},
	isa.G_FNEG:                {lower: (*Pass).changeSign, vectors: asWhole},
	isa.G_FABS:                {lower: (*Pass).changeSign, vectors: asWhole},
	isa.G_FCOPYSIGN:           {lower: (*Pass).copySign, packed: pairs16},
	isa.G_FCANONICALIZE:       {lower: (*Pass).legal, packed: pairs16, throughF32: true},
	isa.G_FCMP:                {lower: (*Pass).legal, throughF32: true},
	isa.G_IS_FPCLASS:          {lower: (*Pass).classify},
	isa.G_FMINNUM:             {lower: (*Pass).minMaxNumber, packed: pairs16, throughF32: true},
	isa.G_FMAXNUM:             {lower: (*Pass).minMaxNumber, packed: pairs16, throughF32: true},
	isa.G_FMINIMUMNUM:         {lower: (*Pass).minMaxNumber, packed: pairs16, throughF32: true},
	isa.G_FMAXIMUMNUM:         {lower: (*Pass).minMaxNumber, packed: pairs16, throughF32: true},
	isa.G_FMINNUM_IEEE:        {lower: (*Pass).legal, packed: pairs16, throughF32: true},
	isa.G_FMAXNUM_IEEE:        {lower: (*Pass).legal, packed: pairs16, throughF32: true},
	isa.G_FMINIMUM:            {lower: (*Pass).minimumMaximum, packed: pairs16, throughF32: true},
	isa.G_FMAXIMUM:            {lower: (*Pass).minimumMaximum, packed: pairs16, throughF32: true},
	isa.G_FFLOOR:              {lower: (*Pass).roundToInteger, throughF32: true},
	isa.G_FCEIL:               {lower: (*Pass).roundToInteger, throughF32: true},
	isa.G_INTRINSIC_TRUNC:     {lower: (*Pass).roundToInteger, throughF32: true},
	isa.G_INTRINSIC_ROUNDEVEN: {lower: (*Pass).roundToInteger, throughF32: true},
	isa.G_INTRINSIC_ROUND:     {lower: (*Pass).roundHalfAway, throughF32: true},
	isa.G_FLDEXP:              {lower: (*Pass).loadExponent},
	isa.G_FFREXP:              {lower: (*Pass).splitExponent},
	isa.G_FDIV:                {lower: (*Pass).floatDivide},
	isa.G_FREM:                {lower: (*Pass).approximateRemainder, throughF32: true},
	isa.G_FSQRT:               {lower: (*Pass).squareRoot, throughF32: true},
	isa.G_FEXP2:               {lower: (*Pass).exp2},
	isa.G_FEXP:                {lower: (*Pass).exponential},
	isa.G_FEXP10:              {lower: (*Pass).exponential},
	isa.G_FLOG2:               {lower: (*Pass).log2, throughF32: true},
	isa.G_FLOG:                {lower: (*Pass).logarithm, throughF32: true},
	isa.G_FLOG10:              {lower: (*Pass).logarithm, throughF32: true},
	isa.G_FPOW:                {lower: (*Pass).power},
	isa.G_FPOWI:               {lower: (*Pass).integerPower},
	isa.G_FSIN:                {lower: (*Pass).sineCosine, throughF32: true},
	isa.G_FCOS:                {lower: (*Pass).sineCosine, throughF32: true},
	isa.G_FPEXT:               {lower: (*Pass).floatExtend},
	isa.G_FPTRUNC:             {lower: (*Pass).floatTruncate},
	isa.G_FPTOSI:              {lower: (*Pass).floatToInteger},
	isa.G_FPTOUI:              {lower: (*Pass).floatToInteger},
	isa.G_FPTOSI_SAT:          {lower: (*Pass).floatToIntegerSaturating},
	isa.G_FPTOUI_SAT:          {lower: (*Pass).floatToIntegerSaturating},
	isa.G_SITOFP:              {lower: (*Pass).integerToFloat},
	isa.G_UITOFP:              {lower: (*Pass).integerToFloat},

	isa.G_LOAD:                {lower: (*Pass).load, vectors: asWhole},
	isa.G_ZEXTLOAD:            {lower: (*Pass).load, vectors: asWhole},
	isa.G_SEXTLOAD:            {lower: (*Pass).load, vectors: asWhole},
	isa.G_STORE:               {lower: (*Pass).store, vectors: asWhole},
	isa.G_DYN_STACKALLOC:      {lower: (*Pass).stackAllocation},
	isa.G_ATOMIC_CMPXCHG:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_XCHG:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_ADD:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_SUB:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_AND:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_OR:        {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_XOR:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_MAX:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_MIN:       {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_UMAX:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_UMIN:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_FADD:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_FMAX:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_FMIN:      {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_UINC_WRAP: {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_UDEC_WRAP: {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_USUB_COND: {lower: (*Pass).atomic, vectors: asWhole},
	isa.G_ATOMICRMW_USUB_SAT:  {lower: (*Pass).atomic, vectors: asWhole},
}
