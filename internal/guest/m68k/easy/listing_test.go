package easy_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/m68k/easy"
	"perf/internal/source"
	"perf/internal/testkit/asmtest"
)

func TestListing(t *testing.T) {
	assemble := func(src *source.File, log *source.Log) *asm.Program {
		return easy.Assemble([]*source.File{src}, nil, log)
	}
	asmtest.CheckListing(t, assemble, `
* Ada                                    => {* Ada}
 ORG $1000 start here                    => D ORG [$1000] {start here}
PUSH MACRO saves one                     => D PUSH: MACRO {saves one}
l\@ MOVE.\0 \1,-(SP) on the stack        => I l\@: MOVE.\0 [\1] [-(SP)] {on the stack}
 ENDM done                               => D ENDM {done}
QUIT MACRO                               => D QUIT: MACRO
 SIMHALT the end                         => D SIMHALT {the end}
 ENDM                                    => D ENDM
GO: MOVE.W 2(A0, D0) , D1 its length     => I GO: MOVE.W [2(A0, D0)] [D1] {its length}
 PUSH.L <D0> keep it                     => M PUSH.L [<D0>] {keep it}
 QUIT by Ada                             => M QUIT {by Ada}
 BRA * for ever                          => I BRA [*] {for ever}
 RTS back;home                           => I RTS {back;home}
 IF.W D0 <GT> #9 AND <NE> THEN; big      => D IF.W [D0] [<GT>] [#9] [AND] [<NE>] [THEN] {; big}
 ENDI of it                              => D ENDI {of it}
 FOR D1 = #1 TO #9 BY #2 DO odd ones     => D FOR [D1] [=] [#1] [TO] [#9] [BY] [#2] [DO] {odd ones}
 ENDF                                    => D ENDF
 REPEAT until done                       => D REPEAT {until done}
 UNTIL <EQ> all done                     => D UNTIL [<EQ>] {all done}
 IFNE 0 never                            => D IFNE [0] {never}
 NOP skipped                             => I NOP {skipped}
 ENDC                                    => D ENDC
text ; its words                         => L text: {; its words}
 DC.B 'it''s; so',0 a string             => D DC.B ['it''s; so'] [0] {a string}
 END GO last                             => D END [GO] {last}
Ada's notes                              => {Ada's notes}
`, "PUSH", "QUIT")
}
