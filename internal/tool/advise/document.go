package advise

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"perf/internal/analysis/rewrite"
	"perf/internal/result"
)

// document is a source as rewritten so far. Each line remembers the original that it stands for, so that diffs are against that.
type document []line

type line struct {
	text   string
	origin int
	added  bool // a rewrite wrote it

	from    int               // the original line of its instruction, which is not origin once that has moved
	seen    bool              // its instruction is as the reader wrote it
	movedBy *rewrite.Proposal // the last to move it, or nil
}

func newDocument(lines []string) document {
	d := make(document, len(lines))
	for i, text := range lines {
		d[i] = line{text: text, origin: i + 1, from: i + 1, seen: true}
	}
	return d
}

func (d document) String() string {
	var text strings.Builder
	for _, l := range d {
		text.WriteString(l.text + "\n")
	}
	return text.String()
}

// with returns the document once a rewrite is made, or nil if two of its edits are of one line.
func (d document) with(proposal *rewrite.Proposal) document {
	edits := map[int][]string{}
	for _, edit := range proposal.Edits {
		edits[edit.At.Line] = edit.Lines
	}
	if len(edits) < len(proposal.Edits) {
		return nil
	}
	var edited document
	for i, l := range d {
		texts, changed := edits[i+1]
		if !changed {
			texts = []string{l.text}
		}
		for _, text := range texts {
			edited = append(edited, d.rewritten(l, text, proposal))
		}
	}
	return edited
}

// rewritten returns a line that a rewrite puts in another's place. An instruction that it moves is still known by its own line.
func (d document) rewritten(l line, text string, proposal *rewrite.Proposal) line {
	if text == l.text {
		return l
	}
	l.text, l.added = text, true
	for _, edit := range proposal.Edits {
		if !strings.Contains(words(text), words(edit.At.Instruction())) {
			continue
		}
		if was := d[edit.At.Line-1]; was.from != l.from {
			l.from, l.seen = was.from, was.seen
			l.movedBy = proposal
		}
		return l
	}
	l.seen = false
	return l
}

// words writes code alike however it was laid out, with a blank on each side of every word.
func words(code string) string {
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",:;", r) }
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(code), isBreak), " ") + " "
}

// key names a rewrite in a way that outlasts changes elsewhere.
func (d document) key(proposal *rewrite.Proposal) string {
	l := d[proposal.At.Line-1]
	return fmt.Sprint(proposal.Rule, proposal.Why, l.text, l.origin, l.added)
}

// isCleanUp reports whether a rewrite drops a line that an earlier one wrote.
func (d document) isCleanUp(proposal *rewrite.Proposal) bool {
	return proposal.Rule == rewrite.Needless && d[proposal.At.Line-1].added
}

// change is the rewrites that share lines or depend on each other, which are shown as one.
type change struct {
	result.Rewrite
	origins map[int]bool
	largest uint64 // the saving of the rewrite whose line it is shown under
	reasons []reason
}

// reason is one of a change's rewrites, as the reader is told of it.
type reason struct {
	*rewrite.Proposal
	saved uint64
}

// record adds a rewrite of the document to the changes. If another made it possible, cause is one of that one's lines, and otherwise 0.
func (d document) record(changes []*change, proposal *rewrite.Proposal, cause int, before, after result.Cost) []*change {
	at := d[proposal.At.Line-1]
	made := &change{origins: map[int]bool{}, Rewrite: result.Rewrite{
		Line: at.from, CyclesSaved: before.All() - after.All(), MetricSaved: before.Metric - after.Metric,
		Assumes: slices.DeleteFunc([]string{proposal.Assumes}, func(s string) bool { return s == "" }),
	}}
	made.largest = made.CyclesSaved
	if !d.isCleanUp(proposal) || at.seen {
		made.reasons = []reason{{proposal, made.CyclesSaved}}
	}
	if cause > 0 {
		made.origins[cause] = true
	}
	for _, edit := range proposal.Edits {
		made.origins[d[edit.At.Line-1].origin] = true
	}
	changes = slices.DeleteFunc(changes, made.absorbs)
	movedAlong := func(other line) bool { return other != at && other.movedBy == at.movedBy }
	if d.isCleanUp(proposal) && !slices.ContainsFunc(d, movedAlong) { // so the diff shows nothing of that move
		made.reasons = slices.DeleteFunc(made.reasons, func(r reason) bool { return r.Proposal == at.movedBy })
	}
	return append(changes, made)
}

// absorbs takes in an earlier change, if the two share a line.
func (c *change) absorbs(earlier *change) bool {
	if !slices.ContainsFunc(slices.Collect(maps.Keys(earlier.origins)), func(origin int) bool { return c.origins[origin] }) {
		return false
	}
	maps.Copy(c.origins, earlier.origins)
	if earlier.largest >= c.largest {
		c.Line, c.largest = earlier.Line, earlier.largest
	}
	c.CyclesSaved += earlier.CyclesSaved
	c.MetricSaved += earlier.MetricSaved
	c.reasons = slices.Concat(earlier.reasons, c.reasons)
	c.Assumes = union(earlier.Assumes, c.Assumes)
	return true
}

func union(first, second []string) []string {
	return append(first, slices.DeleteFunc(second, func(s string) bool { return slices.Contains(first, s) })...)
}

// describe returns the changes that made the document of the original, the best first.
func (d document) describe(original []string, changes []*change) []*result.Rewrite {
	now := map[int][]string{}
	for _, l := range d {
		now[l.origin] = append(now[l.origin], l.text)
	}
	rewrites := []*result.Rewrite{}
	for _, c := range changes {
		slices.SortStableFunc(c.reasons, func(x, y reason) int { return cmp.Compare(y.saved, x.saved) })
		for _, r := range c.reasons {
			c.Rules = union(c.Rules, []string{r.Rule})
			c.Why = union(c.Why, []string{r.Why})
		}
		shown := maps.Clone(c.origins)
		shown[c.Line] = true // an instruction that waits is helped by changes to its neighbours alone
		for _, origin := range slices.Sorted(maps.Keys(shown)) {
			was := result.DiffLine{Change: "-", Line: origin, Text: original[origin-1]}
			added := now[origin]
			if !c.origins[origin] {
				added = []string{was.Text}
			}
			if len(added) > 0 && added[0] == was.Text {
				was.Change, added = " ", added[1:]
			}
			c.Diff = append(c.Diff, was)
			for _, text := range added {
				c.Diff = append(c.Diff, result.DiffLine{Change: "+", Line: origin, Text: text})
			}
		}
		rewrites = append(rewrites, &c.Rewrite)
	}
	slices.SortStableFunc(rewrites, func(x, y *result.Rewrite) int { return cmp.Compare(y.CyclesSaved, x.CyclesSaved) })
	return rewrites
}
