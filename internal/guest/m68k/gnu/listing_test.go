package gnu_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestListing(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return gnu.Assemble([]*source.File{src}, gnu.Options{}, log)
	}
	asmtest.CheckListing(t, assemble, `
# Ada                                => {# Ada}
/*                                   => {/*}
 * more */ N = 4                     => D N: = [4] { * more */}
a: b: move.w 2(%a0,%d0), %d1 | why   => I a: b: move.w [2(%a0,%d0)] [%d1] {| why}
 moveq #1,/* one */%d0; rts          => I moveq [#1] [%d0] I rts {/* one */}
c: * a note                          => L c: {* a note}
 .ascii "a|b;/*", "c"                => D .ascii ["a|b;/*"] ["c"]
 .macro push r, size                 => D .macro [push r] [size]
l\@: move.\size \r,-(%sp) | save     => ? l\@: move.\size [\r] [-(%sp)] {| save}
 .endm                               => D .endm
 push %d0, w                         => M push [%d0] [w]
 .if 0                               => D .if [0]
 nop | skipped                       => I nop {| skipped}
 .endif                              => D .endif
 .end                                => D .end
Ada's "notes                         => {Ada's "notes}
`, "push")
}

func TestOnlyAlignmentIsPadding(t *testing.T) {
	const text = ".macro pad\n.balignw 8, 0x4e71\n.endm\nnop\npad\n.word 2, 4 | even numbers\n.space 2"
	var log source.Log
	program := gnu.Assemble([]*source.File{source.New("a.s", text)}, gnu.Options{}, &log)
	if program == nil || len(program.Spans) != 4 {
		t.Fatalf("got %+v and\n%s", program, &log)
	}
	for _, span := range program.Spans {
		if span.Padding != (span.Pos.Text() == "pad") {
			t.Errorf("%q: padding is %v", span.Pos.Text(), span.Padding)
		}
	}
}
