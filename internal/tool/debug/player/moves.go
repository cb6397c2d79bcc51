package player

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"perf/internal/source"
	"perf/internal/tool/debug"
)

// moves says where each line of each file has gone, both counted from 0.
type moves map[string][]int

func newMoves(before, after []*source.File) moves {
	m := moves{}
	for _, file := range before {
		if lines := linesOf(after, file.Name); lines != nil {
			m[file.Name] = align(file.Lines(), lines)
		}
	}
	return m
}

func (m moves) of(place debug.Place) debug.Place {
	if lines := m[place.File]; place.Line >= 1 && place.Line <= len(lines) {
		place.Line = lines[place.Line-1] + 1
	}
	return place
}

// align takes the lines that were replaced to their replacements in order, and those that were deleted to the next.
func align(before, after []string) []int {
	to := make([]int, 0, len(before))
	shift := 0
	keepUpTo := func(end int) {
		for len(to) < end {
			to = append(to, len(to)+shift)
		}
	}
	for _, diff := range lcs.DiffLines(squeezed(before), squeezed(after)) {
		keepUpTo(diff.Start)
		for n := range diff.End - diff.Start {
			to = append(to, min(diff.ReplStart+n, max(diff.ReplEnd-1, diff.ReplStart), len(after)-1))
		}
		shift = diff.ReplEnd - diff.End
	}
	keepUpTo(len(before))
	return to
}

// squeezed makes lines that differ only in their blanks equal.
func squeezed(lines []string) (plain []string) {
	for _, line := range lines {
		plain = append(plain, strings.Join(strings.Fields(line), " "))
	}
	return plain
}
