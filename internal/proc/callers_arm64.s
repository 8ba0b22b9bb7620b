//go:build !purego

#include "textflag.h"

// A frame pointer addresses two words: the caller's frame pointer, then the return address.

// func followFramePointers(pcs []uintptr) int
TEXT ·followFramePointers(SB), NOSPLIT|NOFRAME, $0-32
	MOVD pcs_base+0(FP), R1
	MOVD pcs_len+8(FP), R2
	MOVD 8(g), R3 // g.stack.hi
	SUB  $16, R3  // the highest that a frame pointer can be
	MOVD RSP, R4
	SUB  $16, R4  // and what it must be above: the caller's is just below RSP
	MOVD R29, R5
	MOVD $0, R0

next:
	CMP  R2, R0
	BGE  done
	CMP  R4, R5
	BLS  done
	CMP  R3, R5
	BHI  done
	MOVD 8(R5), R6
	MOVD R6, (R1)(R0<<3)
	ADD  $1, R0
	MOVD R5, R4
	MOVD (R5), R5
	B    next

done:
	MOVD R0, ret+24(FP)
	RET
