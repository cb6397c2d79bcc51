package intake

import (
	"cmp"
	"regexp"
)

var moodleName = regexp.MustCompile(`(?s)^([^/]*?)_(\d+)_assignsubmission_(?:file|onlinetext)_?/?(.*)$`)

func sortMoodle(d *download) []entry {
	return d.each(moodleName, func(e entry, match []string) bool {
		name, participant, file := match[1], match[2], match[3]
		d.attempt(participant, name, "").add(e.as(cmp.Or(file, "unnamed")))
		return true
	})
}
