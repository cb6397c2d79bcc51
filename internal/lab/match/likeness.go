package match

import "perf/internal/sys/limits"

// Likeness is the share of the longer sequence that the two have in common, in order.
func Likeness(got, want []string) Share {
	// What follows the last line's end is no line.
	if len(got) > 0 && len(want) > 0 && got[len(got)-1] == "" && want[len(want)-1] == "" {
		got = got[:len(got)-1]
		want = want[:len(want)-1]
	}
	return Share{inCommon(got, want, func(a, b string) bool { return a == b }), max(len(got), len(want))}
}

// LineLikeness is the [Likeness] of two texts' lines.
func LineLikeness(got, want string) Share {
	return Likeness(keys(Leniency{}.lines(got)), keys(Leniency{}.lines(want)))
}

// inCommon is the length of the longest common subsequence. Marks depend on it, so it is not left to a library's heuristics.
func inCommon[T any](a, b []T, same func(T, T) bool) int {
	ends := 0
	for len(a) > 0 && len(b) > 0 && same(a[0], b[0]) {
		a, b = a[1:], b[1:]
		ends++
	}
	for len(a) > 0 && len(b) > 0 && same(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
		ends++
	}
	a = a[:min(len(a), limits.ComparedItems)]
	b = b[:min(len(b), limits.ComparedItems)]
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			above := row[j+1]
			row[j+1] = max(above, row[j])
			if same(x, y) {
				row[j+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return ends + row[len(b)]
}

// Progress is how much of a change has been made: the values that had to change, less those that are wrong.
// Doing nothing earns nothing, however much of a picture is background. Without before, every value had to change.
func Progress(got, want, before []uint32) Share {
	var wrong, needed int
	for i := range want {
		if got[i] != want[i] {
			wrong++
		}
		if before == nil || before[i] != want[i] {
			needed++
		}
	}
	return Share{max(0, needed-wrong), needed}
}
