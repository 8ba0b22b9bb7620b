//go:build !purego

#include "textflag.h"

// func readGoroutineID() uint64
TEXT ·readGoroutineID(SB), NOSPLIT, $0-8
	MOVD 152(g), R0 // g.goid
	MOVD R0, ret+0(FP)
	RET
