package isa

// MultiplyAdd is a VOP3 multiply-add with its 32-bit forms, of which some may be 0.
type MultiplyAdd struct{ Long, InPlace, LiteralAddend, LiteralFactor Op }

var multiplyAdds = [...]MultiplyAdd{
	{V_FMA_F32_e64, V_FMAC_F32_e32, V_FMAAK_F32, V_FMAMK_F32},
	{V_MAD_F32_e64, V_MAC_F32_e32, V_MADAK_F32, V_MADMK_F32},
	{V_FMA_F16_gfx9_e64, V_FMAC_F16_e32, V_FMAAK_F16, V_FMAMK_F16},
	{V_MAD_F16_e64, V_MAC_F16_e32, 0, 0},
	{V_FMA_F64_e64, V_FMAC_F64_e32, 0, 0},
}

// MultiplyAdd returns the forms of a VOP3 multiply-add, or nil for any other opcode.
func (op Op) MultiplyAdd() *MultiplyAdd {
	for i := range multiplyAdds {
		if multiplyAdds[i].Long == op {
			return &multiplyAdds[i]
		}
	}
	return nil
}
