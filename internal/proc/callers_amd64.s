//go:build !purego

#include "textflag.h"

// A frame pointer addresses two words: the caller's frame pointer, then the return address.

// func followFramePointers(pcs []uintptr) int
TEXT ·followFramePointers(SB), NOSPLIT|NOFRAME, $0-32
	MOVQ pcs_base+0(FP), DI
	MOVQ pcs_len+8(FP), CX
	MOVQ (TLS), DX
	MOVQ 8(DX), DX // g.stack.hi
	SUBQ $16, DX   // the highest that a frame pointer can be
	MOVQ SP, SI    // and what it must be above
	MOVQ BP, BX
	XORQ AX, AX

next:
	CMPQ AX, CX
	JGE  done
	CMPQ BX, SI
	JLS  done
	CMPQ BX, DX
	JHI  done
	MOVQ 8(BX), R8
	MOVQ R8, (DI)(AX*8)
	INCQ AX
	MOVQ BX, SI
	MOVQ (BX), BX
	JMP  next

done:
	MOVQ AX, ret+24(FP)
	RET
