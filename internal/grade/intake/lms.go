package intake

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// layout is how one LMS names its entries. sort gives them to students, and returns those that it could not.
type layout struct {
	names *regexp.Regexp
	sort  func(*download) (unclaimed []entry)
}

// The most particular comes first.
var layouts = []layout{{gradescopeName, sortGradescope}, {moodleName, sortMoodle}, {blackboardName, sortBlackboard}, {canvasName, sortCanvas}}

// wrapper is the one folder that may hold all of a download, with its slash, or "".
func (d *download) wrapper() string {
	if top, ok := sharedFolder(d.entries); ok && !moodleName.MatchString(top) && !gradescopeFolder.MatchString(top) {
		return top + "/"
	}
	return ""
}

// each offers claim the entries that match a pattern.
func (d *download) each(pattern *regexp.Regexp, claim func(e entry, match []string) bool) (unclaimed []entry) {
	wrapper := d.wrapper()
	for _, e := range d.entries {
		if match := pattern.FindStringSubmatch(strings.TrimPrefix(e.name, wrapper)); match == nil || !claim(e, match) {
			unclaimed = append(unclaimed, e)
		}
	}
	return unclaimed
}

var moodleName = regexp.MustCompile(`(?s)^([^/]*?)_(\d+)_assignsubmission_(?:file|onlinetext)_?/?(.*)$`)

func sortMoodle(d *download) []entry {
	return d.each(moodleName, func(e entry, match []string) bool {
		d.attempt(match[2], match[1], "").add(e.as(cmp.Or(match[3], "unnamed")))
		return true
	})
}

var canvasName = regexp.MustCompile(`^(?i:(LATE_)?(anon)_([a-z0-9]+)|([^/]*?)_(LATE_)?(\d+))_(?:(\d+)_([^/]+)|((?:text|link)\.html))$`)

func sortCanvas(d *download) []entry {
	// Canvas never gives two files one number, as "lab_3_2027_ada.s" and "lab_3_2027_bo.s" would have it.
	numbers := map[string]bool{"": false}
	repeated := false
	d.each(canvasName, func(_ entry, match []string) bool {
		repeated, numbers[match[7]] = repeated || numbers[match[7]], match[7] != ""
		return true
	})
	if repeated {
		return d.entries
	}
	return d.each(canvasName, func(e entry, match []string) bool {
		a := d.attempt(match[3]+match[6], match[4], "")
		a.add(e.as(match[8] + match[9]))
		a.renamed, a.Late = true, new(match[1]+match[5] != "")
		if match[7] != "" {
			a.Upload = cmp.Or(a.Upload, strings.TrimSuffix(match[0], match[8]))
		}
		return true
	})
}

var (
	blackboardName = regexp.MustCompile(`^([^/]*?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_([^/]+))$`)
	receiptName    = regexp.MustCompile(`^\x{feff}?[^:\n]+: *(.*) \(([^()\n]+)\)\s*\n`)
	receiptFile    = regexp.MustCompile(`(?m)^\t[^:\n]+: (.*?)\r?\n\t[^:\n]+: (.*?)\r?$`)
	receiptPasted  = regexp.MustCompile(`Submission Field:\s*<`)
)

// receipt is what Blackboard says of an attempt.
type receipt struct {
	id, name string
	names    map[string]string // the student's names for files, by Blackboard's
	pasted   bool
}

func readReceipt(e entry, prefix string) receipt {
	const longest = 1 << 20
	data, _ := e.read(longest) // the files' own names say nearly as much
	text := string(data)
	r := receipt{names: map[string]string{}, pasted: receiptPasted.MatchString(text)}
	if match := receiptName.FindStringSubmatch(text); match != nil && strings.HasSuffix(prefix, "_"+match[2]) {
		r.id, r.name = match[2], clean(match[1], false)
	}
	// A comment can imitate the list of files, but the real one comes last.
	for _, pair := range receiptFile.FindAllStringSubmatch(text[max(0, strings.LastIndex(text, "\nFiles:")):], -1) {
		r.names[pair[2]] = path.Base(clean(pair[1], false))
	}
	return r
}

func sortBlackboard(d *download) []entry {
	receipts, title := map[string]receipt{}, ""
	var prefixes []string
	d.each(blackboardName, func(e entry, match []string) bool {
		if prefixes = append(prefixes, match[1]); match[3] == "" {
			r := readReceipt(e, match[1])
			if receipts[match[1]+match[2]] = r; r.id != "" {
				title = strings.TrimSuffix(match[1], r.id)
			}
		}
		return true
	})
	if title == "" && len(prefixes) > 0 {
		title = sharedTitle(prefixes)
	}
	return d.each(blackboardName, func(e entry, match []string) bool {
		r := receipts[match[1]+match[2]]
		a := d.attempt(cmp.Or(r.id, strings.TrimPrefix(match[1], title), match[1]), r.name, match[2])
		if stamp, err := time.Parse("2006-01-02-15-04-05", match[2]); err == nil {
			a.Time = stamp.Format("2006-01-02T15:04:05")
		}
		if match[3] != "" {
			a.add(e.as(cmp.Or(r.names[match[0]], match[3])))
		} else if r.pasted {
			a.Notes = append(a.Notes, "text was typed into Blackboard's box, and is not graded")
		}
		return true
	})
}

// sharedTitle is what all the names start with, up to an underscore.
func sharedTitle(names []string) string {
	title, last := slices.Min(names), slices.Max(names)
	for {
		title = title[:strings.LastIndex(strings.TrimSuffix(title, "_"), "_")+1]
		if strings.HasPrefix(last, title) {
			return title
		}
	}
}
