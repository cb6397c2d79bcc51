package lab

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"go.starlark.net/starlark"
)

// Demand is what require and forbid make: things that a program must have, or must not.
type Demand struct {
	Required bool
	Features []Feature
}

// Feature is something that a program can use. Without a name, it is anything of its kind.
type Feature struct {
	Kind, Name string
	Pattern    *regexp.Regexp // for the kinds that are sought by one; Name then says what it means, if anything
}

// The kinds of feature.
const (
	HelperKind      = "helper function"
	InstructionKind = "instruction"
	ServiceKind     = "service"
	InlineKind      = "inline assembly"
	StartKind       = "start address"

	MacroKind     = "macro"
	LabelKind     = "label"
	TextKind      = "text"
	StatementKind = "statement"
	CommentKind   = "comment"
	HeaderKind    = "header comment"
)

// IsWritten reports whether a feature is sought in the source, and not in the machine code.
func (f Feature) IsWritten() bool {
	return f.Pattern != nil || f.Kind == MacroKind || f.Kind == LabelKind
}

func (f Feature) String() string {
	switch {
	case f.Pattern != nil && f.Kind == TextKind:
		return cmp.Or(f.Name, "text that matches "+f.Pattern.String())
	case f.Pattern != nil && f.Name == "":
		return "a " + f.Kind + " that matches " + f.Pattern.String()
	case f.Pattern != nil:
		return "a " + f.Kind + " with " + f.Name
	case f.Name != "":
		return "the " + f.Kind + " " + f.Name
	case f.Kind == HelperKind, f.Kind == MacroKind:
		return "a " + f.Kind
	default:
		return f.Kind
	}
}

func newDemand(required bool) builtin {
	return func(c call) (starlark.Value, error) {
		var helpers, instructions, services, start, macros, labels, text, statements, comments, header starlark.Value
		var inline bool
		if err := c.unpack(
			"helpers??", &helpers, "instructions??", &instructions, "services??", &services, "inline_assembly?", &inline, "start??", &start,
			"macros??", &macros, "labels??", &labels, "text??", &text, "statements??", &statements, "comments??", &comments, "header??", &header,
		); err != nil {
			return nil, err
		}
		d := &Demand{Required: required}
		errs := []error{d.addAnyOr(HelperKind, helpers)}
		if inline {
			d.Features = append(d.Features, Feature{Kind: InlineKind})
		}
		errs = append(errs,
			d.add(InstructionKind, instructions), d.add(ServiceKind, services), d.addAnyOr(MacroKind, macros), d.add(LabelKind, labels),
			d.addPatterns(TextKind, text), d.addPatterns(StatementKind, statements),
			d.addPatterns(CommentKind, comments), d.addPatterns(HeaderKind, header))
		if start != nil {
			address, err := asWord(start)
			d.Features = append(d.Features, Feature{Kind: StartKind, Name: fmt.Sprintf("%#x", address)})
			errs = append(errs, err)
		}
		if err := errors.Join(errs...); err != nil || len(d.Features) > 0 {
			return wrap(c, d), err
		}
		return nil, errors.New("it names nothing")
	}
}

// addAnyOr takes True for anything of a kind, or a list of names.
func (d *Demand) addAnyOr(kind string, names starlark.Value) error {
	wanted, isBool := names.(starlark.Bool)
	if !isBool {
		return d.add(kind, names)
	}
	if wanted {
		d.Features = append(d.Features, Feature{Kind: kind})
	}
	return nil
}

// addPatterns takes a list of patterns, or a dict from what each means to the pattern.
func (d *Demand) addPatterns(kind string, given starlark.Value) (err error) {
	var patterns []Pair[string, string]
	if dict, ok := given.(*starlark.Dict); ok {
		patterns, err = pairs(dict, kind, asText, asText)
	} else {
		patterns, err = each(listed(given), kind, func(v starlark.Value) (Pair[string, string], error) {
			pattern, err := asText(v)
			return Pair[string, string]{Value: pattern}, err
		})
	}
	for _, pattern := range patterns {
		expression, err := regexp.Compile(pattern.Value)
		if err != nil {
			return err
		}
		d.Features = append(d.Features, Feature{kind, pattern.Key, expression})
	}
	return err
}

func (d *Demand) add(kind string, names starlark.Value) error {
	features, err := each(names, kind+"s", func(v starlark.Value) (Feature, error) {
		if number, ok := v.(starlark.Int); ok && kind == ServiceKind {
			return Feature{Kind: kind, Name: number.String()}, nil
		}
		name, err := asText(v)
		return Feature{Kind: kind, Name: name}, err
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
