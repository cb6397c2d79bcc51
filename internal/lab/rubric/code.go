package rubric

import (
	"cmp"
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
)

// breaches says how a program falls short of an item's demands, or returns "".
func (s scorer) breaches(it *lab.Item) string {
	var breaches []string
	for _, d := range it.Demands {
		for _, wanted := range d.Features {
			switch found, ok := s.find(wanted); {
			case ok && !d.Required:
				breaches = append(breaches, found.cite()+found.String()+" is not allowed")
			case ok || !d.Required:
			case wanted.Kind == lab.StartKind:
				start, _ := s.find(lab.Feature{Kind: lab.StartKind})
				breaches = append(breaches, start.cite()+"the program must start at "+wanted.Name)
			case wanted.IsWritten():
				breaches = append(breaches, "the program must have "+wanted.String())
			default:
				breaches = append(breaches, "the program must use "+wanted.String())
			}
		}
	}
	return strings.Join(breaches, "; ")
}

func (s scorer) byCode(it *lab.Item) result.Mark {
	if breaches := s.breaches(it); breaches != "" {
		return result.Mark{Message: breaches}
	}
	return result.Mark{Points: it.Points}
}

// forPerson tells the person what the lab could see for itself.
func (s scorer) forPerson(it *lab.Item) result.Mark {
	mark := result.Mark{ForPerson: true, Message: it.ForPerson}
	if s.evidence == nil {
		return mark
	}
	if breaches := s.breaches(it); breaches != "" {
		mark.Message = breaches + ". To judge: " + mark.Message
	}
	return mark
}

func (s scorer) find(wanted lab.Feature) (found Use, ok bool) {
	if !wanted.IsWritten() {
		return s.evidence.Survey.find(wanted)
	}
	found.Feature = wanted
	found.At, found.Name, ok = s.code.Find(wanted)
	return found, ok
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
