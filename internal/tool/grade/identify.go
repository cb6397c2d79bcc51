package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"perf/internal/result"
	"perf/internal/tool/grade/gradebook"
	"perf/internal/tool/grade/intake"
	"perf/internal/tool/grade/people"
)

// claims lists what the downloads, and the earlier grades that still stand, say of their owners.
func (j *job) claims() (claims []people.Claim) {
	for _, id := range j.downloads.IDs() {
		claims = append(claims, j.downloads.Students[id].Claim())
	}
	for _, was := range j.earlier.Students {
		if j.partial() && was.Submission != nil || len(j.earlier.Marks.Of(was.ID)) > 0 {
			claims = append(claims, gradebook.ClaimOf(was))
		}
	}
	return claims
}

// identify gives each submission to its owners, where the download names a team, or an id that no sheet has.
func (j *job) identify() error {
	list, err := j.listedPeople()
	if err != nil {
		return err
	}
	directory := people.NewDirectory("roster", list)
	j.downloads.Reconsider(directory.Has)
	found := j.downloads.Students
	j.downloads.Students = map[string]*intake.Student{}
	matches, claimants := map[string]people.Match{}, map[*people.Person]int{}
	for id, s := range found {
		matches[id] = directory.Match(s.Claim())
		if match := matches[id]; s.Claim().ByName && !match.Team && len(match.Owners) == 1 {
			claimants[match.Owners[0]]++
		}
	}
	reassigned := false
	var rest []*intake.Student
	for _, id := range slices.Sorted(maps.Keys(found)) {
		s, match := found[id], matches[id]
		team, members := j.course.Team(s.Claim(), s.SurelyAPerson() || len(match.Owners) == 1 && match.Doubt == "")
		switch {
		case members != nil:
			for _, member := range members {
				if own := found[member]; member == id || own == nil || j.course.IsTeam(own.Claim().Name) {
					j.downloads.Give(s, member, "", team)
				}
			}
		case match.Team:
			reassigned = true
			for _, member := range match.Owners {
				j.downloads.Give(s, member.ID, member.Name, s.Name)
			}
		case s.Claim().ByName && len(match.Owners) == 1 && claimants[match.Owners[0]] == 1:
			reassigned = true
			j.downloads.Give(s, match.Owners[0].ID, match.Owners[0].Name, "")
		default:
			rest = append(rest, s)
		}
	}
	j.keepUnassigned(rest)
	if reassigned || j.earlier.People != nil {
		j.People = list
	}
	return nil
}

// keepUnassigned keeps the rest under their own ids. A number that is a group's, or the LMS's own, may be a person's too.
func (j *job) keepUnassigned(rest []*intake.Student) {
	for _, s := range rest {
		id := s.ID
		if other := j.downloads.Students[id]; other != nil && s.Claim().Name != "" && people.NormalName(other.Name) != people.NormalName(s.Name) {
			id = fmt.Sprintf("%s (%s)", s.Name, s.ID)
		}
		j.downloads.Keep(s, id)
	}
}

// listedPeople is the roster, with the gradebook's groups. A partial run keeps to the list that gave the others their ids.
func (j *job) listedPeople() ([]*people.Person, error) {
	list := j.course.People
	if j.Gradebook != "" && !j.partial() {
		inBook, err := gradebook.People(j.Gradebook, j.claims())
		if err != nil {
			return nil, err
		}
		if list == nil || slices.ContainsFunc(inBook, func(p *people.Person) bool { return p.Group != "" }) {
			list = inBook
		}
	}
	switch {
	case list != nil && !j.partial():
		return list, nil
	case j.earlier.People != nil || j.partial():
		return j.earlier.People, nil
	default:
		return j.course.Listed(), nil
	}
}

// checkOwners holds each id against the names of the roster and the gradebook, and flags what does not fit.
func (j *job) checkOwners(book *gradebook.Book) {
	roster := people.NewDirectory("roster", j.course.Listed())
	doubts, withheld := map[*result.Student]string{}, map[*result.Student]string{}
	for _, s := range j.Students {
		match := roster.Match(gradebook.ClaimOf(s))
		switch {
		case len(j.course.Roster) == 0 || match.Doubt == "":
		case len(match.Owners) == 0:
			withheld[s] = match.Doubt
			doubts[s] = "not posted: " + match.Doubt
		default:
			doubts[s] = match.Doubt
		}
	}
	var inBook map[*result.Student]string
	if book != nil {
		inBook = book.Join(j.Students, withheld)
	}
	for _, s := range j.Students {
		if doubt := cmp.Or(inBook[s], doubts[s]); doubt != "" {
			s.Flags = append(s.Flags, doubt)
		}
	}
}
