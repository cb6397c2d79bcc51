package intake

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/tool/grade/people"
)

// Claim returns what the downloads say of who this is.
func (s *Student) Claim() people.Claim {
	claim := people.Claim{ID: s.ID}
	for _, a := range s.Attempts {
		claim.Name = cmp.Or(claim.Name, a.From.Name)
		claim.ByName = claim.ByName || a.From.ByName
	}
	return claim
}

// SurelyAPerson reports whether the id cannot be a group's. Canvas lists a group's work under a member's.
func (s *Student) SurelyAPerson() bool { return s.Claim().Name == "" || s.Attempts[0].renamed }

// Mentions reports whether some text is part of a name under which a download lists this student's files.
func (s *Student) Mentions(text string) bool {
	return slices.ContainsFunc(s.Attempts, func(a *Attempt) bool {
		return slices.ContainsFunc(a.entries, func(e entry) bool { return strings.Contains(e.listed, text) })
	})
}

// Reconsider sorts the downloads again, knowing which ids exist.
func (c *Class) Reconsider(known func(id string) bool) {
	c.known = known
	c.Students = map[string]*Student{}
	c.Strays = nil
	for _, d := range c.downloads {
		d.sort()
	}
}

// Give makes attempts those of someone who is known to own them, alone or in a team.
func (c *Class) Give(from *Student, id, name, team string) {
	given := &Student{Name: name}
	if id == from.ID && people.NormalName(from.Name) != people.NormalName(team) {
		given.Name = cmp.Or(name, from.Name)
	}
	for _, a := range from.Attempts {
		a = new(*a)
		a.From.Name = ""
		a.From.ByName = false
		a.From.Team = team
		given.Attempts = append(given.Attempts, a)
	}
	c.Keep(given, id)
}

// Keep lists attempts under an id, beside any that are there.
func (c *Class) Keep(s *Student, id string) {
	kept := cmp.Or(c.Students[id], &Student{ID: id})
	kept.Name = cmp.Or(kept.Name, s.Name)
	kept.Attempts = append(kept.Attempts, s.Attempts...)
	slices.SortStableFunc(kept.Attempts, func(x, y *Attempt) int { return cmp.Compare(x.key, y.key) })
	c.Students[id] = kept
}
