package asm_test

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/source"
)

func TestCommentBelongsToTheStatementBeforeIt(t *testing.T) {
	src := source.New("a.s", "nop; rts | back\n| alone\nnotes")
	listing := asm.NewListing(src, func(src *source.File, _ int) ([]asm.Statement, []asm.Field) {
		return []asm.Statement{{Mnemonic: asm.FieldAt(src, 1, 0, 3)}, {Mnemonic: asm.FieldAt(src, 1, 5, 8)}},
			[]asm.Field{asm.FieldAt(src, 1, 9, 15), asm.FieldAt(src, 2, 0, 7)}
	})
	listing.EndAt(2)
	both := listing.StatementsOn(1)
	if len(both) != 2 || both[0].Comment.Text != "" || both[1].Comment.Text != "| back" || both[1].Pos.Column != 6 {
		t.Errorf("the statements are %+v", both)
	}
	if got := listing.WithoutComments(); got != "nop; rts\n\n\n" {
		t.Errorf("without comments it is %q", got)
	}
}
