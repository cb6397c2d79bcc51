#include "go_asm.h"
#include "textflag.h"

// The frame makes the assembler save BP, which native code uses like any other register.
// Go's wrapper for assembly functions restores R14.
TEXT ·Enter(SB), NOSPLIT, $8-20
	MOVQ code+0(FP), AX
	MOVQ state+8(FP), R15
	MOVL const_fuelAt(R15), R13
	MOVL const_rowAt(R15), R14
	CALL AX
	MOVL AX, ret+16(FP)
	MOVL R13, const_fuelAt(R15)
	MOVL R14, const_rowAt(R15)
	MOVL R13, (const_savedAt+0)(R15)
	MOVL R12, (const_savedAt+4)(R15)
	MOVL R11, (const_savedAt+8)(R15)
	MOVL R10, (const_savedAt+12)(R15)
	MOVL R9, (const_savedAt+16)(R15)
	MOVL R8, (const_savedAt+20)(R15)
	MOVL BP, (const_savedAt+24)(R15)
	MOVL DI, (const_savedAt+28)(R15)
	MOVL SI, (const_savedAt+32)(R15)
	MOVL DX, (const_savedAt+36)(R15)
	MOVL BX, (const_savedAt+40)(R15)
	RET

TEXT ·features(SB), NOSPLIT, $0-12
	MOVL leaf+0(FP), AX
	XORL CX, CX
	CPUID
	MOVL CX, ret+8(FP)
	RET
