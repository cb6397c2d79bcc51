package intake

import (
	"cmp"
	"regexp"
	"strings"
)

var canvasName = regexp.MustCompile(`^(?i:(LATE_)?(anon)_([a-z0-9]+)|([^/]*?)_(LATE_)?(\d+))_(?:(\d+)_([^/]+)|((?:text|link)\.html))$`)

// canvasEntry is what such a name says. Text typed into Canvas has no number, and anonymous grading gives no name.
type canvasEntry struct {
	id, name, number, file string
	late                   bool
}

func readCanvasName(match []string) canvasEntry {
	return canvasEntry{id: match[3] + match[6], name: match[4], number: match[7], file: match[8] + match[9], late: match[1]+match[5] != ""}
}

func sortCanvas(d *download) []entry {
	// Canvas never gives two files one number, as "lab_3_2027_ada.s" and "lab_3_2027_bo.s" would have it.
	seen, repeated := map[string]bool{}, false
	d.each(canvasName, func(_ entry, match []string) bool {
		if number := readCanvasName(match).number; number != "" {
			repeated = repeated || seen[number]
			seen[number] = true
		}
		return true
	})
	if repeated {
		return d.entries
	}
	return d.each(canvasName, func(e entry, match []string) bool {
		named := readCanvasName(match)
		a := d.attempt(named.id, named.name, "")
		a.add(e.as(named.file))
		a.renamed, a.Late = true, &named.late
		if named.number != "" {
			a.Upload = cmp.Or(a.Upload, strings.TrimSuffix(match[0], named.file))
		}
		return true
	})
}
