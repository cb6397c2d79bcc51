package masm_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/x86/masm"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestListing(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return masm.Assemble([]*source.File{src}, &masm.Library{}, log)
	}
	asmtest.CheckListing(t, assemble, `
TITLE Ada's sum                    => D TITLE {Ada's sum}
COMMENT ! by                       => {COMMENT ! by}
 Ada ! Lovelace                    => {Ada ! Lovelace}
.386                               => D .386
.model flat, stdcall               => D .model [flat] [stdcall]
PAIR STRUCT                        => D PAIR: STRUCT
 x DWORD ?                         => D x: DWORD [?]
 y DWORD ?                         => D y: DWORD [?]
PAIR ENDS                          => D PAIR: ENDS
say MACRO text                     => D say: MACRO [text]
 mov al, "&text" ;; one            => I mov [al] ["&text"] {;; one}
ENDM                               => D ENDM
.data                              => D .data
p PAIR <1, 2>                      => D p: PAIR [<1, 2>]
s BYTE "a;b", ; first              => D s: BYTE ["a;b"] [2 DUP(0, 1)] {; first}
 ; between                         => {; between}
 2 DUP(0, 1) ; second              => {; second}
.code                              => D .code
main PROC                          => D main: PROC
L1: mov BYTE PTR [esi + 4], 1 ; a  => I L1: mov [BYTE PTR [esi + 4]] [1] {; a}
 say <;> ; semicolon               => M say [<;>] {; semicolon}
 .IF eax < 1 ; a > b               => D .IF [eax < 1] {; a > b}
 .ENDIF                            => D .ENDIF
IF 0                               => D IF [0]
 nop ; skipped                     => I nop {; skipped}
ENDIF                              => D ENDIF
main ENDP                          => D main: ENDP
END main                           => D END [main]
Ada's notes,                       => {Ada's notes,}
`, "say")
}
