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
