#include "go_asm.h"
#include "textflag.h"

// Native code makes no calls, so it returns through the link register as it found it.
TEXT ·Enter(SB), NOSPLIT, $0-20
	MOVD  code+0(FP), R0
	MOVD  state+8(FP), R26
	ADD   $const_memoryAt, R26, R25
	MOVWU const_attributesAt(R26), R24
	ADD   R25, R24
	MOVWU const_rowAt(R26), R23
	ADD   $const_countersAt, R26, R22
	ADD   R23<<3, R22
	MOVWU const_fuelAt(R26), R21

	// The code may have been written on another core, before this goroutine moved.
	ISB  $15
	CALL (R0)

	MOVW R0, ret+16(FP)
	MOVW R21, const_fuelAt(R26)
	MOVW R23, const_rowAt(R26)
	ADD  $const_savedAt, R26, R0
	STPW (R21, R20), 0(R0)
	STPW (R19, R17), 8(R0)
	STPW (R16, R15), 16(R0)
	STPW (R14, R13), 24(R0)
	STPW (R12, R11), 32(R0)
	STPW (R10, R9), 40(R0)
	STPW (R8, R7), 48(R0)
	STPW (R6, R5), 56(R0)
	MOVW R4, 64(R0)
	RET
