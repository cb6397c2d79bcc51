package course

import (
	"fmt"
	"maps"
	"slices"

	"go.starlark.net/starlark"

	"perf/internal/tool/grade/people"
)

func (c *Course) declareTeams(teams *starlark.Dict) error {
	teamOf := map[string]string{}
	for name, members := range teams.Entries() {
		list, ok := members.(*starlark.List)
		if !ok || list.Len() == 0 {
			return fmt.Errorf(`teams gives each team a list of ids, as in {"Team 1": ["ada", "bo"]}, not %s`, members)
		}
		if c.Teams == nil {
			c.Teams = map[string][]string{}
		}
		for member := range list.Elements() {
			id := idOf(member)
			if other, taken := teamOf[id]; taken {
				return fmt.Errorf("%s is in both %q and %q", id, other, idOf(name))
			}
			teamOf[id] = idOf(name)
			c.Teams[idOf(name)] = append(c.Teams[idOf(name)], id)
		}
	}
	return nil
}

// Team finds the team whose work a submission is: by its name or, if its id is known to be a person's, by that member.
func (c *Course) Team(claim people.Claim, isPerson bool) (name string, members []string) {
	if name := c.teamCalled(claim.Name); name != "" {
		return name, c.Teams[name]
	}
	for name, members := range c.Teams { // nobody is in two
		if isPerson && !claim.ByName && slices.Contains(members, claim.ID) {
			return name, members
		}
	}
	return "", nil
}

// IsTeam reports whether a name is a team's.
func (c *Course) IsTeam(name string) bool { return c.teamCalled(name) != "" }

func (c *Course) teamCalled(name string) (team string) {
	for each := range c.Teams {
		if name != "" && people.NormalName(each) == people.NormalName(name) {
			team = max(team, each)
		}
	}
	return team
}

// Listed returns the roster's ids and names, which are all that is stored of it.
func (c *Course) Listed() (list []*people.Person) {
	for _, id := range slices.Sorted(maps.Keys(c.Roster)) {
		list = append(list, &people.Person{ID: id, Name: c.Roster[id]})
	}
	return list
}
