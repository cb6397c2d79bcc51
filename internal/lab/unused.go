package lab

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
)

// Abilities are what a lab's guest can do with a lab's fields.
type Abilities struct {
	Title               string
	Arguments, Compiles bool
}

// Unused lists the fields that can have no effect, each once, with the first place that has it.
// They are no errors, since a lab that once loaded must always load.
func (l *Lab) Unused(guest Abilities) ([]string, error) {
	cases, err := l.Cases()
	if err != nil {
		return nil, err
	}
	var warnings []string
	said := map[string]bool{}
	warn := func(place string, applies bool, reason string) {
		if applies && !said[reason] {
			said[reason] = true
			warnings = append(warnings, fmt.Sprintf("%s: %s", place, reason))
		}
	}
	for _, c := range cases {
		l.unusedOfCase(c, guest, warn)
	}
	for _, it := range l.Items {
		byCases := it.judge == nil && it.ForPerson == "" && it.Named == nil && it.Demands == nil && it.Rule == nil
		warn(it.Place, !it.Partial && !byCases, "partial does nothing on an item that is not marked by its cases")
		warn(it.Place, it.Groups != nil && (it.ForPerson != "" || it.Named != nil), "groups does nothing beside for_person or named")
	}
	_, drawn := l.cases.(starlark.Callable)
	described := slices.ContainsFunc(cases, func(c *Case) bool { return c.about != nil })
	warn(l.declaredAt, l.seed != 1 && !drawn && l.hidden == nil, "seed does nothing unless cases is a function of a random")
	warn(l.declaredAt, l.show != nil && !described && l.parse == nil, "show does nothing, since no case has an about")
	warn(l.declaredAt, l.weighted && !l.Measures(WeightedInstructions), "weights does nothing without the metric weighted_instructions")
	warn(l.declaredAt, l.compiler != "" && !guest.Compiles, "compiler does nothing, since "+guest.Title+" programs are not compiled")
	return warnings, nil
}

func (l *Lab) unusedOfCase(c *Case, guest Abilities, warn func(place string, applies bool, reason string)) {
	e, whole := c.Expect, l.Subroutine(c) == ""
	like := e.Like
	if like == nil {
		like = &Likeness{}
	}
	hasText := e.Output != nil || e.Files != nil || like.Output || like.Files != nil
	gradable := hasText || e.Memory != nil || e.Screen != nil || like.Memory != nil || like.Screen
	counts := func(it *Item) bool {
		inGroups := it.Groups == nil || slices.Contains(it.Groups, c.Group)
		return inGroups && it.ForPerson == "" && it.Named == nil && it.Demands == nil
	}
	sharesOut := func(it *Item) bool { return counts(it) && it.Partial && it.Rule == nil }

	warn(c.place, whole && len(c.Arguments) > 0 && !guest.Arguments,
		"args does nothing, since the case calls no subroutine and "+guest.Title+" programs take no arguments")
	warn(c.place, whole && !e.Preserved, "preserved does nothing, since the case calls no subroutine")
	warn(c.place, e.Tolerance > 0 && e.Screen == nil, "wrong_pixels does nothing without a screen to expect")
	warn(c.place, e.NearMiss > 0 && !gradable, "near_miss does nothing without memory, output, files or a screen to expect")
	warn(c.place, e.NearMiss > 0 && len(l.Items) > 0 && !slices.ContainsFunc(l.Items, sharesOut),
		"near_miss does nothing, since no item gives this case a part of its points")
	warn(c.place, like.Leniency != nil && !hasText, "ignore does nothing without output or files")
}
