package assembler_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestListing(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return assembler.Link([]*assembler.Unit{assembler.PennSim.Assemble(src, log)})
	}
	asmtest.CheckListing(t, assemble, `
; Ada                       => {; Ada}
 .ORIG x3000                => D .ORIG [x3000]
GO: ADD R0 R0, #1 ; more    => I GO: ADD [R0] [R0] [#1] {; more}
ALONE                       => L ALONE:
 "ignored"                  => {"ignored"}
S .STRINGZ "a, b";text      => D S: .STRINGZ ["a, b"] {;text}
 .END                       => D .END
Lovelace                    => {Lovelace}
`)
}

func TestListingOfLC3Tools(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return assembler.Link([]*assembler.Unit{assembler.LC3Tools.Assemble(src, log)})
	}
	asmtest.CheckListing(t, assemble, `
 .ORIG x3000                => D .ORIG [x3000]
S: .STRINGZ "a;b" ; text    => D S: .STRINGZ ["a;b"] {; text}
 .END                       => D .END
 .ORIG x4000                => D .ORIG [x4000]
 HALT                       => I HALT
 .END                       => D .END
`)
}
