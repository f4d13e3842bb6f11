package isa

import "github.com/gfxc/gfxc/core/internal/target"

// Waitcnt is the operand of S_WAITCNT. A count at its limit asks for no wait.
type Waitcnt struct{ VM, Exp, LGKM int }

// WaitcntLimits returns the largest count of each field.
func WaitcntLimits(t *target.Target) Waitcnt {
	switch {
	case t.Has(target.GFX10Insts):
		return Waitcnt{63, 7, 63}
	case t.Has(target.GFX9Insts):
		return Waitcnt{63, 7, 15}
	}
	return Waitcnt{15, 7, 15}
}

// Encode returns the immediate for counts that are within their limits.
func (w Waitcnt) Encode(t *target.Target) int64 {
	if t.Has(target.GFX11Insts) {
		return int64(w.VM<<10 | w.LGKM<<4 | w.Exp)
	}
	return int64(w.VM>>4<<14 | w.LGKM<<8 | w.Exp<<4 | w.VM&15)
}

// DecodeWaitcnt is the inverse of Encode.
func DecodeWaitcnt(t *target.Target, imm int64) Waitcnt {
	bits, limits := int(imm), WaitcntLimits(t)
	if t.Has(target.GFX11Insts) {
		return Waitcnt{bits >> 10 & 63, bits & 7, bits >> 4 & 63}
	}
	return Waitcnt{(bits>>14<<4 | bits&15) & limits.VM, bits >> 4 & 7, bits >> 8 & limits.LGKM}
}

// The fields of S_WAITCNT_DEPCTR. A field of all ones asks for no wait.
const (
	DepSALUWrite = 0x0001 // sa_sdst
	DepVCCWrite  = 0x0002 // va_vcc
	DepVMEMRead  = 0x001c // vm_vsrc
	DepHold      = 0x0080 // hold_cnt
	DepSGPRRead  = 0x0100 // va_ssrc
	DepSGPRWrite = 0x0e00 // va_sdst
	DepVectorALU = 0xf000 // va_vdst
	DepNoWait    = 0xffff
)

// The message of S_SENDMSG that gives back a wave's VGPRs before its stores are done.
const MessageDeallocVGPRs = 3

// Accesses is the operand of MEMORY_WAIT.
type Accesses uint8

const (
	VectorLoads Accesses = 1 << iota
	VectorStores
	LDSAccesses
	ScalarLoads
	// LDSTransfers are the vector loads whose data go to LDS.
	LDSTransfers
)
