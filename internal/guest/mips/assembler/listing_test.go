package assembler_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/mips/assembler"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestListing(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return assembler.Assemble([]*source.File{src}, assembler.Options{}, log)
	}
	asmtest.CheckListing(t, assemble, `
# Ada                           => {# Ada}
.data                           => D .data
s: .asciiz "a # b" # text       => D s: .asciiz ["a # b"] {# text}
w: .word 1 2, 3                 => D w: .word [1] [2] [3]
 .word 0 : 4                    => D .word [0 : 4]
 -3, '#'                        => D [-3] ['#']
.text                           => D .text
.macro put(%r)                  => D .macro [put(%r)]
 move $a0, %r # it              => I move [$a0] [%r] {# it}
.end_macro                      => D .end_macro
main:                           => L main:
 lw $t0 w + 4($t1)              => I lw [$t0] [w + 4($t1)]
 lw $t0 ($sp)#top               => I lw [$t0] [($sp)] {#top}
 addi $t0 $t0 -1                => I addi [$t0] [$t0] [-1]
 put($t0)                       => M put [$t0]
`, "put")
}

func TestListingOfSPIM(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return assembler.Assemble([]*source.File{src}, assembler.Options{SPIM: true}, log)
	}
	asmtest.CheckListing(t, assemble, `
N = 4                             => D N: = [4]
main: a: li $t0, N; jr $ra # two  => I main: a: li [$t0] [N] I jr [$ra] {# two}
`)
}
