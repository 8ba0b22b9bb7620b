//go:build !purego

#include "textflag.h"

// func readGoroutineID() uint64
TEXT ·readGoroutineID(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ 152(AX), AX // g.goid
	MOVQ AX, ret+0(FP)
	RET
