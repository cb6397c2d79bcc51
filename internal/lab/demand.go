package lab

import (
	"errors"
	"fmt"
	"slices"

	"go.starlark.net/starlark"
)

// Demand is what require and forbid make: things that a program must have, or must not.
type Demand struct {
	Required bool
	Features []Feature
}

// Feature is something that a program can use. Without a name, it is anything of its kind.
type Feature struct{ Kind, Name string }

// The kinds of feature.
const (
	HelperKind      = "helper function"
	InstructionKind = "instruction"
	ServiceKind     = "service"
	InlineKind      = "inline assembly"
	StartKind       = "start address"
)

func (f Feature) String() string {
	switch {
	case f.Name != "":
		return "the " + f.Kind + " " + f.Name
	case f.Kind == HelperKind:
		return "a " + f.Kind
	default:
		return f.Kind
	}
}

func newDemand(required bool) builtin {
	return func(c call) (starlark.Value, error) {
		var helpers, instructions, services, start starlark.Value
		var inline bool
		if err := c.unpack("helpers??", &helpers, "instructions??", &instructions, "services??", &services, "inline_assembly?", &inline, "start??", &start); err != nil {
			return nil, err
		}
		d := &Demand{Required: required}
		if wanted, isBool := helpers.(starlark.Bool); isBool {
			if helpers = nil; wanted {
				d.Features = append(d.Features, Feature{Kind: HelperKind})
			}
		}
		if inline {
			d.Features = append(d.Features, Feature{Kind: InlineKind})
		}
		errs := []error{d.add(HelperKind, helpers), d.add(InstructionKind, instructions), d.add(ServiceKind, services)}
		if start != nil {
			address, err := asWord(start)
			d.Features, errs = append(d.Features, Feature{StartKind, fmt.Sprintf("%#x", address)}), append(errs, err)
		}
		if err := errors.Join(errs...); err != nil || len(d.Features) > 0 {
			return wrap(c, d), err
		}
		return nil, errors.New("it names nothing")
	}
}

func (d *Demand) add(kind string, names starlark.Value) error {
	features, err := each(names, kind+"s", func(v starlark.Value) (Feature, error) {
		if number, ok := v.(starlark.Int); ok && kind == ServiceKind {
			return Feature{kind, number.String()}, nil
		}
		name, err := asText(v)
		return Feature{kind, name}, err
	})
	d.Features = append(d.Features, features...)
	return err
}

// Demands reports whether the rubric requires or forbids anything of a kind, or for "" of any.
func (l *Lab) Demands(kind string) bool {
	for _, it := range l.Items {
		for _, d := range it.Demands {
			if slices.ContainsFunc(d.Features, func(f Feature) bool { return f.Kind == kind || kind == "" }) {
				return true
			}
		}
	}
	return false
}

// InspectsCode reports whether the rubric needs a survey of the program.
func (l *Lab) InspectsCode() bool {
	return l.Demands("") || l.Measures(CodeBytes) || l.Measures(RegistersUsed)
}
