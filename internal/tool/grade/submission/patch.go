package submission

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"perf/internal/source"
	"perf/internal/tool/grade/intake"
)

// patch puts corrected copies in place of the files of the same name, or else of the main one, and returns the diff.
func patch(files *intake.Files, chosen []string, patches map[string][]byte) (nowChosen []string, diff string) {
	const longestDiff = 64 << 10
	text := func(name string, data []byte) string {
		if src, err := source.Decode(name, data); err == nil {
			return source.Printable(src.Text)
		}
		return ""
	}
	for _, name := range slices.Sorted(maps.Keys(patches)) {
		if len(chosen) == 0 {
			chosen = []string{name}
		}
		candidates := slices.Concat(chosen, files.Names())
		target := candidates[max(0, slices.IndexFunc(candidates, func(own string) bool { return path.Base(own) == name }))]
		diff += udiff.Unified(target, target+" (patched)", text(target, files.Data[target]), text(name, patches[name]))
		files.Data[target] = patches[name]
	}
	return chosen, fmt.Sprintf("%.*s", longestDiff, diff)
}
