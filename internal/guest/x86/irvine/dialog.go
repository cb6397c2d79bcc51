package irvine

import (
	"strings"

	"perf/internal/guest/x86/reg"
)

// The buttons of a message box.
const (
	okButton = iota
	okCancelButtons
	abortRetryIgnoreButtons
	yesNoCancelButtons
	yesNoButtons
	retryCancelButtons
	cancelTryContinueButtons

	buttonBits = 0xF // of its style
)

// What it returns.
const (
	answerOK       = 1
	answerCancel   = 2
	answerAbort    = 3
	answerRetry    = 4
	answerYes      = 6
	answerNo       = 7
	answerTryAgain = 10
)

// questions are the boxes that offer a choice, with the answers that y and n stand for.
var questions = map[uint32]struct{ yes, no uint32 }{
	okCancelButtons:          {answerOK, answerCancel},
	abortRetryIgnoreButtons:  {answerRetry, answerAbort},
	yesNoCancelButtons:       {answerYes, answerNo},
	yesNoButtons:             {answerYes, answerNo},
	retryCancelButtons:       {answerRetry, answerCancel},
	cancelTryContinueButtons: {answerTryAgain, answerCancel},
}

// messageBox shows a dialog's text at a terminal and nowhere else. A question takes a line of input: y or n.
func (r *Runtime) messageBox(text, title, buttons uint32) uint32 {
	message := r.text(text)
	if title != 0 {
		message = r.text(title) + ": " + message
	}
	r.control("[%s]\r\n", message)
	choices, asks := questions[buttons&buttonBits]
	if !asks {
		return answerOK
	}
	r.control("[y or n] ")
	if strings.HasPrefix(strings.ToLower(r.line(longestNumber)), "y") {
		return choices.yes
	}
	return choices.no
}

func (r *Runtime) msgBox() { r.messageBox(r.get(reg.EDX), r.get(reg.EBX), okButton) }

func (r *Runtime) msgBoxAsk() {
	r.set(reg.EAX, r.messageBox(r.get(reg.EDX), r.get(reg.EBX), yesNoButtons))
}
