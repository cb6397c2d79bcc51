package rubric

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
)

func byCode(it *lab.Item, survey *Survey) result.Mark {
	var breaches []string
	for _, d := range it.Demands {
		for _, wanted := range d.Features {
			switch found, ok := survey.find(wanted); {
			case ok && !d.Required:
				breaches = append(breaches, found.cite()+found.String()+" is not allowed")
			case !ok && d.Required && wanted.Kind == lab.StartKind:
				start, _ := survey.find(lab.Feature{Kind: lab.StartKind})
				breaches = append(breaches, start.cite()+"the program must start at "+wanted.Name)
			case !ok && d.Required:
				breaches = append(breaches, "the program must use "+wanted.String())
			}
		}
	}
	if len(breaches) > 0 {
		return result.Mark{Message: strings.Join(breaches, "; ")}
	}
	return result.Mark{Points: it.Points}
}

// Survey is what a program is made of, as far as a rubric asks: from its text, its machine code and what it ran.
type Survey struct {
	Uses                 map[Use]bool
	CodeBytes, Registers uint64
}

// Use is a place where a program has a feature.
type Use struct {
	lab.Feature
	At source.Pos
}

func (u Use) cite() string {
	if u.At.Line == 0 {
		return ""
	}
	return u.At.String() + ": "
}

// find returns the first use of a feature, in the order of the source.
func (v *Survey) find(wanted lab.Feature) (first Use, ok bool) {
	var found []Use
	for u := range v.Uses {
		if u.Kind == wanted.Kind && (wanted.Name == "" || strings.EqualFold(u.Name, wanted.Name)) {
			found = append(found, u)
		}
	}
	if len(found) == 0 {
		return Use{}, false
	}
	return slices.MinFunc(found, func(x, y Use) int {
		return cmp.Or(cmp.Compare(x.At.File(), y.At.File()), cmp.Compare(x.At.Line, y.At.Line), cmp.Compare(x.Name, y.Name))
	}), true
}
