package easy

func (a *assembler) statement(text string) {
	written := text
	if a.motorola {
		text = fromMotorola(text)
	}
	l := parseLine(text)
	switch {
	case a.defining != nil:
		a.record(l, written)
	case a.repeating != nil:
		a.recordRepeated(l, written)
	case a.conditional(l):
	case l.operation == "":
		a.defineLabel(l.label)
	case l.label == "" && !isBlank(text[0]) && mnemonics[l.operation] != "":
		a.errorf("whatever starts in column 1 is a label").WithHint("indent the instruction")
	case a.motorola && motorolaDirectives[l.operation] != nil:
		motorolaDirectives[l.operation](a, l)
	case directives[l.operation] != nil:
		directives[l.operation](a, l)
	case mnemonics[l.operation] != "":
		a.instruction(l)
	case a.macros[l.operation] != nil:
		a.expand(l)
	default:
		a.unknown(l)
	}
}
