package lab

import (
	"bytes"
	"fmt"
	"io"

	"go.starlark.net/starlark"

	"perf/internal/core/machine"
	"perf/internal/lab/script"
)

// terminal is a case's keyboard and screen. It lets the script answer whenever the program wants input.
type terminal struct {
	session    *Session
	dialogue   starlark.Callable
	thread     *starlark.Thread // one for the whole case, which bounds all its turns together
	state      *starlark.Dict
	output     bytes.Buffer
	transcript bytes.Buffer // the output, with what the dialogue typed
	answered   int          // how much of the output the script has seen
	err        error
}

func (t *terminal) Write(text []byte) (int, error) {
	t.transcript.Write(text)
	return t.output.Write(text)
}

var wantNames = map[machine.Want]starlark.String{machine.WantKey: "key", machine.WantLine: "line", machine.WantPoll: "poll"}

func (t *terminal) More(want machine.Want) ([]byte, error) {
	if t.dialogue == nil {
		return nil, io.EOF
	}
	if t.thread == nil {
		t.thread = script.NewThread()
	}
	turn := record("turn", starlark.StringDict{
		"output": starlark.String(t.output.Bytes()[t.answered:]),
		"want":   wantNames[want],
		"state":  t.scriptState(),
		"slept":  starlark.MakeInt64(t.session.Console.Slept().Milliseconds()),
	})
	t.answered = t.output.Len()
	answer, err := script.Call(t.thread, t.dialogue, turn)
	text, isText := starlark.AsString(answer)
	if t.err = err; err == nil && !isText && !absent(answer) {
		t.err = t.session.lab.blame(fmt.Errorf("a dialogue returns a string or None, not %s", answer))
	}
	switch {
	case t.err != nil:
		return nil, &machine.Stop{Status: machine.Failed}
	case text == "" && (!isText || want != machine.WantPoll):
		return nil, io.EOF
	}
	t.transcript.WriteString(text)
	return []byte(text), nil
}

// scriptState is the dict in which a script keeps what it knows between turns.
func (t *terminal) scriptState() *starlark.Dict {
	if t.state == nil {
		t.state = starlark.NewDict(0)
	}
	return t.state
}
