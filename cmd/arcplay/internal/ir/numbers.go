package ir

import "math/big"

// Fits reports whether an integer type can hold n.
func Fits(n *big.Int, t *Type) bool {
	switch {
	case t.Unsigned:
		return n.Sign() >= 0 && n.BitLen() <= t.Bits
	case n.Sign() < 0:
		return new(big.Int).Not(n).BitLen() < t.Bits
	}
	return n.BitLen() < t.Bits
}

// Exact returns the number whose bits are n in an integer type.
func Exact(n int64, t *Type) *big.Int {
	if t.Unsigned {
		return new(big.Int).SetUint64(uint64(n))
	}
	return big.NewInt(n)
}

// BitsOf is the inverse of [Exact].
func BitsOf(n *big.Int) int64 {
	if n.IsUint64() {
		return int64(n.Uint64())
	}
	return n.Int64()
}
