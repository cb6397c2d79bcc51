package gnu

import (
	"perf/internal/asm"
	"perf/internal/source"
)

// budget turns a limit that is passed into a problem that ends the assembly.
type budget struct{ spent asm.Budget }

func (b *budget) expand(lines, text int) error { return tooLong(b.spent.Expand(lines, text)) }

func (b *budget) include(src *source.File) error { return tooLong(b.spent.Include(src)) }

func (b *budget) grow(bytes int64) error {
	if !b.spent.Emit(bytes) {
		return tooLarge()
	}
	return nil
}

func tooLong(passed asm.Limit) error {
	switch passed {
	case "":
		return nil
	case asm.TextLimit:
		passed += " of text"
	}
	return fatalf("macros, repeats and includes produce more than the limit of %s", passed)
}

func tooLarge() error { return fatalf("the program is larger than the limit of %s", asm.SizeLimit) }
