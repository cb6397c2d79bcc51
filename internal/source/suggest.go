package source

import (
	"cmp"
	"iter"
	"strings"
)

// Closest returns the candidate that word is most likely a slip for, or "".
// Ties go to the first in alphabetical order, so that messages never depend on a map's order.
func Closest(word string, lists ...iter.Seq[string]) string {
	const longestName = 64
	if len(word) > longestName {
		return ""
	}
	best, least := "", min(len(word)/3, 2)+1
	for _, candidates := range lists {
		for candidate := range candidates {
			if candidate == word || max(len(word)-len(candidate), len(candidate)-len(word)) > least {
				continue
			}
			distance := editDistance(strings.ToLower(word), strings.ToLower(candidate))
			if distance < least || distance == least && candidate < best {
				best, least = candidate, distance
			}
		}
	}
	return best
}

// DidYouMean is the hint that offers a name. For no name it is no hint.
func DidYouMean(name string) string {
	if name == "" {
		return ""
	}
	return "did you mean " + name + "?"
}

// Suggest makes the closest candidate the hint, if one is close enough.
func (d *Diagnostic) Suggest(word string, candidates ...iter.Seq[string]) *Diagnostic {
	d.Hint = cmp.Or(DidYouMean(Closest(word, candidates...)), d.Hint)
	return d
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
// The Levenshtein libraries count a swap as two, which would lose the hint for the commonest slip: "mvoe" for "move".
func editDistance(a, b string) int {
	older := make([]int, len(b)+1)
	above := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		older, above, row = above, row, older
		row[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := above[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			row[j] = min(above[j]+1, row[j-1]+1, substitution)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
