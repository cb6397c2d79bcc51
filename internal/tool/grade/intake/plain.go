package intake

import (
	"path"
	"slices"
	"strings"
)

// sortPlain takes a folder for each student, a file for each, or one student's own folder.
func (d *download) sortPlain() {
	expectedAt := func(depth int) bool {
		return slices.ContainsFunc(d.entries, func(e entry) bool { return strings.Count(e.name, "/") == depth && d.isExpected(e.name) })
	}
	if expectedAt(0) && !expectedAt(1) {
		d.attempt(d.name, "", "").entries = d.entries
		return
	}
	wrapper := ""
	if top, ok := sharedFolder(d.entries); ok && d.archive && !expectedAt(1) {
		wrapper = top + "/"
	}
	for _, e := range d.entries {
		switch id, name, inFolder := strings.Cut(strings.TrimPrefix(e.name, wrapper), "/"); {
		case inFolder:
			d.attempt(id, "", "").add(e.as(name))
		case d.isExpected(id) || isPaperwork(id) || stem(id) == "":
			d.stray(e, "it is in no student's folder, and not named after one")
		default:
			a := d.attempt(stem(id), "", "")
			a.add(e.as(id))
			a.unnamed = !isArchive(id)
		}
	}
}

// isExpected passes over patterns: files named Proj6_ada.asm and Proj6_bo.asm are a class, not one student's folder.
func (d *download) isExpected(name string) bool {
	return slices.ContainsFunc(d.Expected, func(expected string) bool { return strings.EqualFold(path.Base(name), expected) })
}
