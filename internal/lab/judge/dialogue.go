package judge

import (
	"bytes"
	"io"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/sys/limits"
)

// terminal is a case's keyboard and screen. It lets the script answer whenever the program wants input.
type terminal struct {
	console    *machine.Console
	state      lab.State
	script     lab.Dialogue
	answers    bool // the case has a dialogue
	checks     bool
	spend      func(work uint64)
	output     bytes.Buffer
	transcript bytes.Buffer // the output, with what the dialogue typed
	answered   int          // how much of the output the script has seen
	err        error        // the script's own
}

func (t *terminal) Write(text []byte) (int, error) {
	if t.answers || t.checks {
		t.spend(uint64(len(text)) * limits.ScriptOutputPrice)
	}
	t.transcript.Write(text)
	return t.output.Write(text)
}

func (t *terminal) More(want machine.Want) ([]byte, error) {
	if !t.answers {
		return nil, io.EOF
	}
	turn := lab.Turn{
		Output: t.output.Bytes()[t.answered:], Want: want, Number: t.console.ExpectsNumber(), Slept: t.console.Slept(), State: t.state,
	}
	t.answered = t.output.Len()
	before := t.script.Steps()
	text, goesOn, err := t.script.Answer(turn)
	t.spend(limits.ScriptTurnPrice + (t.script.Steps()-before)*limits.ScriptStepPrice)
	if err != nil {
		t.err = err
		return nil, &machine.Stop{Status: machine.Failed}
	}
	if !goesOn {
		return nil, io.EOF
	}
	t.transcript.WriteString(text)
	return []byte(text), nil
}
