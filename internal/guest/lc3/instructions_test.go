package lc3

import (
	"testing"

	"perf/internal/guest"
	"perf/internal/testkit/guesttest"
)

var textbook = guesttest.Table{
	Guest:       Guest{},
	Frame:       ".ORIG x3000\nhere CODE\nnext .FILL 0\naway .FILL 0\nm .BLKW 64\n.END\n",
	Flags:       []string{"n", "z", "p"},
	WordAddress: true,
}

func TestInstructionsAgainstTheTextbook(t *testing.T) {
	textbook.CheckFile(t, "testdata/instructions.txt")
}

// In the third edition LEA keeps the flags, addresses wrap, and TRAP and RTI use the supervisor's stack.
func TestThirdEditionAgainstTheTextbook(t *testing.T) {
	third := textbook
	third.Options = guest.Options{Dialect: "lc3tools"}
	third.Check(t, `
LEA R0, m | | r0=m | ---
LDR R0, R1, #2 | privileged=1 r1=ffff [1]=8000 | r0=8000 | 100
TRAP x40 | privileged=1 priority=0 flags=001 r6=m+4 [40]=away | pc=away r6=m+2 [m+2]=next [m+3]=0001 | ???
RTI | privileged=1 r6=m [m]=away [m+1]=0004 | pc=away r6=m+2 | 100 | 4+8
`)
}
