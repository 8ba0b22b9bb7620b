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
