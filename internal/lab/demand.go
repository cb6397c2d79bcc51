package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/starlark"

	"perf/internal/result"
)

// demand is what require and forbid make: things that a program must have, or must not.
type demand struct {
	required bool
	features []feature
}

// feature is something that a program can use. Without a name, it is anything of its kind.
type feature struct{ kind, name string }

const (
	helperKind      = "helper function"
	instructionKind = "instruction"
	serviceKind     = "service"
	inlineKind      = "inline assembly"
	startKind       = "start address"
)

func (f feature) String() string {
	switch {
	case f.name != "":
		return "the " + f.kind + " " + f.name
	case f.kind == helperKind:
		return "a " + f.kind
	default:
		return f.kind
	}
}

func newDemand(required bool) builtin {
	return func(c call) (starlark.Value, error) {
		var helpers, instructions, services, start starlark.Value
		var inline bool
		if err := c.unpack("helpers??", &helpers, "instructions??", &instructions, "services??", &services, "inline_assembly?", &inline, "start??", &start); err != nil {
			return nil, err
		}
		d := &demand{required: required}
		if wanted, isBool := helpers.(starlark.Bool); isBool {
			if helpers = nil; wanted {
				d.features = append(d.features, feature{kind: helperKind})
			}
		}
		if inline {
			d.features = append(d.features, feature{kind: inlineKind})
		}
		errs := []error{d.add(helperKind, helpers), d.add(instructionKind, instructions), d.add(serviceKind, services)}
		if start != nil {
			address, err := asWord(start)
			d.features, errs = append(d.features, feature{startKind, fmt.Sprintf("%#x", address)}), append(errs, err)
		}
		if err := errors.Join(errs...); err != nil || len(d.features) > 0 {
			return wrap(c, d), err
		}
		return nil, errors.New("it names nothing")
	}
}

func (d *demand) add(kind string, names starlark.Value) error {
	features, err := each(names, kind+"s", func(v starlark.Value) (feature, error) {
		if number, ok := v.(starlark.Int); ok && kind == serviceKind {
			return feature{kind, number.String()}, nil
		}
		name, err := asText(v)
		return feature{kind, name}, err
	})
	d.features = append(d.features, features...)
	return err
}

func (l *Lab) demands(kind string) bool {
	for _, it := range l.rubric {
		for _, d := range it.demands {
			if slices.ContainsFunc(d.features, func(f feature) bool { return f.kind == kind || kind == "" }) {
				return true
			}
		}
	}
	return false
}

func (l *Lab) inspectsCode() bool {
	return l.demands("") || l.measures(codeMetric) || l.measures(registersMetric)
}

func (s *Session) byCode(it *item) result.Mark {
	var breaches []string
	for _, d := range it.demands {
		for _, wanted := range d.features {
			switch found, ok := s.survey.find(wanted); {
			case ok && !d.required:
				breaches = append(breaches, found.cite()+found.String()+" is not allowed")
			case !ok && d.required && wanted.kind == startKind:
				start, _ := s.survey.find(feature{kind: startKind})
				breaches = append(breaches, start.cite()+"the program must start at "+wanted.name)
			case !ok && d.required:
				breaches = append(breaches, "the program must use "+wanted.String())
			}
		}
	}
	if len(breaches) > 0 {
		return result.Mark{Message: strings.Join(breaches, "; ")}
	}
	return result.Mark{Points: it.points}
}
