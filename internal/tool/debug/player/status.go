package player

import (
	"fmt"
	"path"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/source"
	"perf/internal/tool/debug"
)

// Status says in a sentence or two where things stand.
type Status struct {
	Text string `json:"text"`
	Tone string `json:"tone"` // "", "good", "bad" or "asking"
}

func (p *Player) status() Status {
	s := p.session
	switch {
	case s == nil:
		return Status{"The program does not assemble. Mend it in your editor and save: this page will follow.", "bad"}
	case s.Why.Kind == debug.NoWriter && !p.moving:
		return Status{Text: fmt.Sprintf("No instruction has written %s: it has had this value from the start, or you set it.", p.nameOf(s.Why.Spot))}
	case s.Over():
		return p.ending(s.Ending())
	case s.Waiting() && p.moving:
		return Status{"The program is waiting for you to type.", "asking"}
	case s.Waiting():
		return Status{"Paused while the program waits for input. Continue, and type.", "asking"}
	case p.moving && s.Replaying() && s.HasInput():
		return Status{Text: "Replaying what was typed before. Type to take over."}
	case p.moving:
		return Status{Text: "Running."}
	}
	switch where := p.where(); s.Why.Kind {
	case debug.AtStart:
		return Status{Text: "At the start. Press Continue to run, or Step to go one line at a time. Click a line's number to stop there."}
	case debug.AtBreakpoint:
		return Status{Text: "Stopped at the breakpoint " + where + "."}
	case debug.AtChange:
		return Status{Text: fmt.Sprintf("Stopped %s, at a change of %s.", where, p.nameOf(s.Why.Spot))}
	case debug.AtWriter:
		return Status{Text: fmt.Sprintf("This wrote %s, %s. It is about to run: Step to see it happen.", p.nameOf(s.Why.Spot), where)}
	case debug.AtNote:
		return Status{fmt.Sprintf("Stopped %s: %s", where, sentence(s.Why.Problem.Message)), "bad"}
	default:
		return Status{Text: "Paused " + where + "."}
	}
}

func (p *Player) ending(why debug.Reason) Status {
	s := p.session
	if why.Problem != nil {
		var inputs []string
		for _, register := range why.Problem.Registers {
			inputs = append(inputs, fmt.Sprintf("%s = %s", register.Name, s.Inspector().Address(register.Value)))
		}
		text := fmt.Sprintf("Stopped %s: %s", p.where(), sentence(why.Problem.Message))
		if inputs != nil {
			text += " It read " + strings.Join(inputs, ", ") + "."
		}
		return Status{text + " Step back to see how it came to this.", "bad"}
	}
	status := Status{"The program has ended.", "good"}
	if why.Stop.Returned {
		value := s.Regs[s.Convention.Result]
		status.Text = fmt.Sprintf("Returned, with %d (%s) in %s.", value, s.Inspector().Address(value), s.Config().Registers[s.Convention.Result].Name)
	} else if why.Stop.Status == machine.OK && why.Stop.Code != 0 {
		status.Text = fmt.Sprintf("The program has ended, with exit code %d.", why.Stop.Code)
	}
	if c := s.Target.Case; c != nil && !c.Passed {
		status.Tone = ""
	}
	status.Text += " You can step back, or drag the timeline."
	return status
}

func (p *Player) where() string {
	s := p.session
	here := s.Here()
	line := fmt.Sprint("line ", here.Line)
	if len(p.files) > 1 {
		line += " of " + source.Printable(path.Base(here.File))
	}
	switch innermost := s.Calls(0)[0]; {
	case here == debug.Place{}:
		return "at " + viewer{Session: s}.nameOf(innermost.Address)
	case innermost.Place != here:
		return "in a call from " + line
	}
	return "on " + line
}

func sentence(message string) string {
	if strings.HasSuffix(message, "?") || strings.HasSuffix(message, ".") {
		return message
	}
	return message + "."
}

func (p *Player) isFlag(spot debug.Spot) bool {
	registers := p.session.Config().Registers
	return int(spot.Reg) < len(registers) && registers[spot.Reg].Kind == ir.Flag
}
