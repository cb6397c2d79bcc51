package gradebook

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/source"
	"perf/internal/sys/sheet"
	"perf/internal/tool/grade/people"
)

// keyTitles are the columns by which LMSs know a student, the likeliest first.
var keyTitles = []string{
	"Username", "ID", "Identifier", "SID", "Student ID", "OrgDefinedId", "Org Defined ID",
	"SIS User ID", "SIS Login ID", "ID number", "Email", "Email address",
}

// roll is a sheet with a row for each student, and a column chosen as its key.
type roll struct {
	*sheet.Table
	key    int
	moodle bool // it is a grading worksheet, whose keys are participants' numbers
	list   []*people.Person
	rows   map[*people.Person]*sheet.Row
}

// openRoll takes for its key the column by which it finds the owners of most claims.
func openRoll(path string, claims []people.Claim) (*roll, error) {
	table, err := openTable(path)
	if err != nil {
		return nil, err
	}
	var candidates []*roll
	for _, title := range append(slices.Clone(keyTitles), table.Header.Cell(0)) {
		if key := table.Header.Find(title); key >= 0 {
			candidates = append(candidates, &roll{Table: table, key: key})
		}
	}
	// Usernames such as "s123" look like participants too, so they are read so only if that finds more students.
	if worksheet := (&roll{Table: table, key: participantColumn(table), moodle: true}); isWorksheet(table) {
		candidates = slices.Insert(candidates, 0, worksheet)
	} else if participantWord(table) != "" {
		candidates = append(candidates, worksheet)
	}
	var best *roll
	most := -1
	for _, r := range candidates {
		r.read(claims)
		if found := r.count(claims); found > most {
			best, most = r, found
		}
	}
	if most == 0 && len(claims) > 0 {
		return nil, table.Errorf(table.Header, "no column has any student's id, such as %q: is it from the same course and assignment?", claims[0].ID)
	}
	return best, nil
}

func openTable(path string) (*sheet.Table, error) {
	const wanted = `a column of students' ids, such as "Username", "ID" or "Identifier"`
	table, err := sheet.Open(path, wanted, func(r *sheet.Row) bool { return r.Find(keyTitles...) >= 0 })
	if err == nil {
		return table, nil
	}
	if translated, failure := sheet.Open(path, wanted, isWorksheetHeader); failure == nil && participantWord(translated) != "" {
		return translated, nil
	}
	return nil, err
}

func (r *roll) count(claims []people.Claim) (found int) {
	directory := people.NewDirectory("", r.list)
	for _, claim := range claims {
		if len(directory.Match(claim).Owners) > 0 || !claim.ByName && directory.Has(claim.ID) {
			found++
		}
	}
	return found
}

func (r *roll) read(claims []people.Claim) {
	name := r.Header.Find("Name", "Full name", "Student")
	first, last := r.Header.Find("First Name", "FirstName"), r.Header.Find("Last Name", "LastName", "Surname")
	group := r.Header.Find("Group", "Team", "Group name")
	if r.moodle && name < 0 {
		name = r.translatedNames()
	}
	if r.moodle && group < 0 {
		group = r.translatedGroups(claims, name)
	}
	aliases := []int{r.Header.Find("Username"), r.Header.Find("OrgDefinedId", "Org Defined ID")}
	r.rows = map[*people.Person]*sheet.Row{}
	for _, row := range r.Rows {
		cell := func(column int) string { return source.Printable(row.Cell(column)) }
		id := func(column int) string { return strings.TrimPrefix(cell(column), "#") } // as Brightspace exports one
		p := &people.Person{ID: id(r.key), Name: cmp.Or(cell(name), strings.TrimSpace(cell(first)+" "+cell(last))), Group: cell(group)}
		if r.moodle {
			_, p.ID = splitParticipant(row.Cell(r.key))
		}
		for _, column := range aliases {
			if id(column) != "" {
				p.Aliases = append(p.Aliases, id(column))
			}
		}
		if p.ID != "" {
			r.list = append(r.list, p)
			r.rows[p] = row
		}
	}
}

// People reads a gradebook, or any sheet with a column of ids. An id that is claimed keeps that spelling.
func People(path string, claims []people.Claim) ([]*people.Person, error) {
	r, err := openRoll(path, claims)
	if err != nil {
		return nil, err
	}
	spelling := map[string]string{}
	for _, claim := range claims {
		spelling[people.NormalID(claim.ID)] = claim.ID
	}
	for _, p := range r.list {
		p.ID = cmp.Or(spelling[people.NormalID(p.ID)], p.ID)
	}
	return r.list, nil
}
