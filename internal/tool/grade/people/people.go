// Package people decides whose a submission is, from what a download calls it and what a roster or a gradebook lists.
package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"perf/internal/sys/sheet"
)

// Person is a row of a roster or a gradebook.
type Person struct {
	ID      string   `json:"id"`
	Name    string   `json:"name,omitempty"`
	Group   string   `json:"group,omitempty"`
	Aliases []string `json:"aliases,omitempty"` // their username and student number
}

// Claim is what a download says of a submission's owner.
type Claim struct {
	ID, Name string
	ByName   bool // the id is the LMS's internal one, which no sheet has
}

// Directory is the people of one sheet.
type Directory struct {
	called                         string // in messages
	byID, byName, byGroup, byAlias map[string][]*Person
}

// NewDirectory indexes people. Messages name the sheet as called.
func NewDirectory(called string, list []*Person) *Directory {
	d := &Directory{
		called:  called,
		byID:    map[string][]*Person{},
		byName:  map[string][]*Person{},
		byGroup: map[string][]*Person{},
		byAlias: map[string][]*Person{},
	}
	enter := func(index map[string][]*Person, key string, p *Person) {
		if known := index[key]; key != "" && (len(known) == 0 || known[len(known)-1] != p) {
			index[key] = append(known, p)
		}
	}
	for _, p := range list {
		enter(d.byID, NormalID(p.ID), p)
		enter(d.byGroup, NormalName(p.Group), p)
		for _, alias := range p.Aliases {
			enter(d.byAlias, NormalID(alias), p)
		}
		// "Berg, Jan van" and "Jan van Berg" are rotations of each other.
		parts := words(p.Name)
		for i := range parts {
			enter(d.byName, strings.Join(slices.Concat(parts[i:], parts[:i]), ""), p)
		}
	}
	return d
}

// NormalID undoes what a spreadsheet may do to an id.
func NormalID(id string) string {
	id = strings.TrimSuffix(strings.TrimPrefix(sheet.Fold(id), "'"), ".0")
	if strings.Trim(id, "0123456789") == "" {
		return cmp.Or(strings.TrimLeft(id, "0"), id)
	}
	return id
}

// NormalName keeps no more of a name than every LMS does: Canvas drops case, spaces and punctuation.
func NormalName(name string) string { return strings.Join(words(name), "") }

func words(name string) []string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	return strings.FieldsFunc(unaccented, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Has reports whether an id is listed.
func (d *Directory) Has(id string) bool { return len(d.byID[NormalID(id)]) > 0 }

// Match is whom a claim stands for. With no owner and no doubt, they are not listed.
type Match struct {
	Owners []*Person
	Team   bool   // the claim names a group, and these are its members
	Doubt  string // why there is no owner, or why the one that there is needs a look
}

// Match joins by id, and checks the join against the name.
func (d *Directory) Match(c Claim) Match {
	rows, name := d.byID[NormalID(c.ID)], NormalName(c.Name)
	members, namesakes := d.byGroup[name], d.byName[name]
	switch {
	case c.ByName:
		return d.matchName(c.Name)
	case len(rows) > 1:
		return Match{Doubt: fmt.Sprintf("the id is in the %s twice", d.called)}
	case len(rows) == 1 && (name == "" || d.isCalled(rows[0], c.Name) && len(members) == 0):
		return Match{Owners: rows}
	case len(members) > 0 && len(namesakes) == 0:
		return Match{Owners: members, Team: true}
	case len(members) > 0 && slices.Equal(members, rows):
		return Match{Owners: rows}
	case len(members) > 0:
		return Match{Doubt: fmt.Sprintf("%q is both a student and a group in the %s", c.Name, d.called)}
	case len(rows) == 0:
		return Match{}
	case len(namesakes) > 0:
		return Match{Doubt: fmt.Sprintf("the download calls them %q, who is %s in the %s, where %s is %q",
			c.Name, namesakes[0].ID, d.called, c.ID, rows[0].Name)}
	case rows[0].Name == "":
		return Match{Owners: rows}
	default:
		return Match{Owners: rows, Doubt: fmt.Sprintf(
			"the download calls them %q, and the %s %q: if that is a team, list its members under teams in the course file",
			c.Name, d.called, rows[0].Name)}
	}
}

// isCalled also takes "Group-Full Name", as Moodle before 4.1 names each member's copy of a team's work.
func (d *Directory) isCalled(p *Person, name string) bool {
	if slices.Contains(d.byName[NormalName(name)], p) {
		return true
	}
	_, rest, _ := strings.Cut(name, "-")
	return rest != "" && len(d.byName[NormalName(name)]) == 0 && d.isCalled(p, rest)
}

// matchName takes a name that may have a username or a student number among its words.
func (d *Directory) matchName(name string) Match {
	if members := d.byGroup[NormalName(name)]; len(members) > 0 {
		return Match{Owners: members, Team: true}
	}
	owners := d.byName[NormalName(name)]
	if len(owners) == 0 {
		owners = d.withAliasIn(strings.Fields(name))
	}
	switch len(owners) {
	case 0:
		return Match{Doubt: fmt.Sprintf("nobody in the %s is called %q", d.called, name)}
	case 1:
		return Match{Owners: owners}
	default:
		return Match{Doubt: fmt.Sprintf("%d people in the %s are called %q", len(owners), d.called, name)}
	}
}

// withAliasIn trusts a word without digits only if the rest is that person's name, since "Kim" may be another's username.
func (d *Directory) withAliasIn(parts []string) (owners []*Person) {
	for i, part := range parts {
		rest := NormalName(strings.Join(slices.Concat(parts[:i], parts[i+1:]), " "))
		for _, p := range d.byAlias[NormalID(strings.Trim(part, "()[],"))] {
			fits := slices.Contains(d.byName[rest], p)
			unopposed := strings.ContainsAny(part, "0123456789") && len(d.byName[rest]) == 0
			if (fits || unopposed || rest == "") && !slices.Contains(owners, p) {
				owners = append(owners, p)
			}
		}
	}
	return owners
}
