package gradebook

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"perf/internal/source"
	"perf/internal/sys/sheet"
)

// keyTitles are the columns by which LMSs know a student, the likeliest first.
var keyTitles = []string{"Username", "ID", "Identifier", "SID", "Student ID", "SIS User ID", "SIS Login ID", "ID number", "Email", "Email address"}

// participant is Moodle's key, in any language.
var participant = regexp.MustCompile(`^\pL[\pL/:* ]*\D(\d+)$`)

// people is a sheet with a row for each student.
type people struct {
	*sheet.Table
	key          int
	participants bool
	rows         map[string][]*sheet.Row // by normal id
}

// normal undoes what a spreadsheet may do to an id.
func normal(id string) string {
	id = strings.TrimSuffix(strings.TrimPrefix(sheet.Fold(id), "'"), ".0")
	if strings.Trim(id, "0123456789") == "" {
		return cmp.Or(strings.TrimLeft(id, "0"), id)
	}
	return id
}

// openPeople takes for its key the column in which it finds most of the ids.
func openPeople(path string, ids []string) (*people, error) {
	isHeader := func(r *sheet.Row) bool {
		return r.Find(keyTitles...) >= 0 || r.Len() > 2 && r.Find("Identifiant", "Identificador") == 0
	}
	table, err := sheet.Open(path, `a column of students' ids, such as "Username", "ID" or "Identifier"`, isHeader)
	if err != nil {
		return nil, err
	}
	var best *people
	most := -1
	for _, title := range append(slices.Clone(keyTitles), table.Header.Cell(0)) {
		p := &people{Table: table, key: table.Header.Find(title), rows: map[string][]*sheet.Row{}}
		if p.key < 0 {
			continue
		}
		p.participants = p.key == 0 && len(table.Rows) > 0 && !slices.ContainsFunc(table.Rows, func(row *sheet.Row) bool {
			return !participant.MatchString(row.Cell(0)) || !strings.ContainsAny(row.Cell(0), " /:*")
		})
		for _, row := range table.Rows {
			if id := normal(p.id(row)); id != "" {
				p.rows[id] = append(p.rows[id], row)
			}
		}
		if found := len(slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return p.rows[normal(id)] == nil })); found > most {
			best, most = p, found
		}
	}
	if most == 0 && len(ids) > 0 {
		return nil, table.Errorf(table.Header, "no column has any student's id, such as %q: is it from the same course and assignment?", ids[0])
	}
	return best, nil
}

func (p *people) id(row *sheet.Row) string {
	if p.participants {
		return participant.FindStringSubmatch(row.Cell(p.key))[1]
	}
	return source.Printable(row.Cell(p.key))
}

// Roster reads names by id, from a gradebook or any sheet with a column of ids. An id that is known keeps that spelling.
func Roster(path string, known []string) (map[string]string, error) {
	p, err := openPeople(path, known)
	if err != nil {
		return nil, err
	}
	spelling, roster := map[string]string{}, map[string]string{}
	for _, id := range known {
		spelling[normal(id)] = id
	}
	for key, rows := range p.rows {
		cell := func(titles ...string) string { return source.Printable(rows[0].Cell(p.Header.Find(titles...))) }
		name := cmp.Or(cell("Name", "Full name", "Student"), strings.TrimSpace(cell("First Name")+" "+cell("Last Name", "Surname")))
		roster[cmp.Or(spelling[key], p.id(rows[0]))] = name
	}
	return roster, nil
}
