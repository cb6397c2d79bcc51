//go:build !windows

#include "textflag.h"

// The step is shorter than any processor's cache line. CTR_EL0 has the true length, but macOS forbids reading it.
#define STEP 16

TEXT ·syncCaches(SB), NOSPLIT, $0-24
	MOVD code_base+0(FP), R1
	MOVD code_len+8(FP), R2
	ADD  R1, R2
	AND  $-STEP, R1

	MOVD R1, R0

clean:
	DC  CVAU, R0
	ADD $STEP, R0
	CMP R2, R0
	BLO clean
	DSB $11 // ISH

	MOVD R1, R0

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0, which Go's assembler lacks
	DSB  $11         // each time, since some of Apple's cores need one every few lines
	ADD  $STEP, R0
	CMP  R2, R0
	BLO  invalidate
	ISB  $15
	RET
