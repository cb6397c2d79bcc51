package cc

import (
	"testing"

	"perf/internal/asm"
	"perf/internal/source"
)

func TestCommentsOfC(t *testing.T) {
	for text, want := range map[string]string{
		"int/* Ada */x; // by\n":           "int x;\n",
		"/*/ one\n two */ int x;\n":        "\n  int x;\n",
		"// one \\\n two\nint x;\n":        "\n\nint x;\n",
		`f("//\"/*", '"'); // it's` + "\n": `f("//\"/*", '"');` + "\n",
	} {
		if got := asm.NewListing(source.New("a.c", text), divide).WithoutComments(); got != want {
			t.Errorf("%q becomes %q, not %q", text, got, want)
		}
	}
}
