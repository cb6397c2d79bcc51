package run

import (
	"fmt"
	"maps"
	"slices"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/source"
)

// attempt is a program as one tool assembles it.
type attempt struct {
	guess   guest.Guess
	options guest.Options
	program *asm.Program // nil if the log has errors
	log     source.Log
}

func try(g guest.Guest, sources []*source.File, options guest.Options, guess guest.Guess) (*attempt, error) {
	t := &attempt{guess: guess, options: options}
	if guess.Dialect != "" {
		t.options.Dialect = guess.Dialect
	}
	if len(guess.Settings) > 0 {
		t.options.Settings = maps.Clone(guess.Settings)
		maps.Copy(t.options.Settings, options.Settings)
	}
	for _, file := range sources {
		if !file.Library {
			t.log.WarnOfRepair(file)
		}
	}
	if guess.Caveat != nil {
		t.log.Warnf(guess.Caveat.Pos, "%s", guess.Caveat.Message).WithHint("%s", guess.Caveat.Hint)
	}
	var err error
	t.program, err = g.Assemble(sources, t.options, &t.log)
	return t, err
}

// objection returns why the tool would not run the program, or nil.
func (t *attempt) objection() *source.Diagnostic {
	switch {
	case t.program == nil:
		return t.log.Errors[0]
	case t.guess.Doubt != nil:
		return t.guess.Doubt(t.program)
	}
	return nil
}

// tryEachTool assembles sources for which nobody has named a dialect. If no tool takes them,
// the errors are the default's, unless the tool that they are known to be for finds fewer.
func tryEachTool(g guest.Guest, sources []*source.File, options guest.Options, onlyCalled bool) (*attempt, error) {
	guesses := []guest.Guess{{}}
	if guesser, ok := g.(guest.Guesser); ok {
		guesses = guesser.Guesses(sources)
	}
	for i, guess := range guesses {
		if guess.OfStart && onlyCalled {
			guesses[i].Doubt = nil
		}
	}
	usual, err := try(g, sources, options, guesses[0])
	if err != nil {
		return nil, err
	}
	objection := usual.objection()
	if objection == nil {
		return usual, nil
	}
	howToChoose := func(guess guest.Guess) string {
		return fmt.Sprintf("if that is your course's tool, say so with%s; if not, --isa %s holds the program to %s",
			flagsOf(guess), g.Info().Name, usual.guess.Tool)
	}
	refusal := "would not take it"
	if usual.program != nil {
		refusal = "could not run it"
	}
	fallback := usual
	for _, guess := range guesses[1:] {
		other, err := try(g, sources, options, guess)
		switch {
		case err != nil: // a setting of the user's that this tool does not have
		case other.objection() == nil:
			other.log.Warnf(objection.Pos, "this runs as in %s, since %s %s: %s", guess.Tool, usual.guess.Tool, refusal, objection.Message).
				WithHint("%s", howToChoose(guess))
			return other, nil
		case guess.Proof != "" && other.program == nil && len(other.log.Errors) < len(fallback.log.Errors):
			other.log.Warnf(source.Pos{}, "the errors are those of %s, since %s", guess.Tool, guess.Proof).WithHint("%s", howToChoose(guess))
			fallback = other
		}
	}
	return fallback, nil
}

func flagsOf(guess guest.Guess) (flags string) {
	if guess.Dialect != "" {
		flags = " --dialect " + guess.Dialect
	}
	for _, name := range slices.Sorted(maps.Keys(guess.Settings)) {
		flags += " --" + name
		if value := guess.Settings[name]; value != "true" {
			flags += " " + value
		}
	}
	return flags
}
