package gnu

import (
	"strconv"
	"strings"

	"perf/internal/guest/m68k/encode"
	"perf/internal/source"
)

// register is 0 to 7 for D0 to D7, 8 to 15 for A0 to A7, or one of the others.
type register uint8

const (
	a0 register = 8
	pc register = iota + 15
	ccr
	sr
	usp
)

var registers = func() map[string]register {
	names := map[string]register{"fp": a0 + 6, "sp": a0 + 7, "ssp": a0 + 7, "pc": pc, "ccr": ccr, "cc": ccr, "sr": sr, "usp": usp}
	for n := range a0 {
		names["d"+strconv.Itoa(int(n))], names["a"+strconv.Itoa(int(n))] = n, a0+n
	}
	return names
}()

func findRegister(name string) (register, bool) {
	if len(name) < 2 || len(name) > 3 {
		return 0, false
	}
	r, ok := registers[strings.ToLower(name)]
	return r, ok
}

func (r register) isAddress() bool { return r >= a0 && r < pc }

// direct returns the operand that is the register itself, which must not be the PC.
func (r register) direct() encode.Operand {
	switch {
	case r < a0:
		return encode.Operand{Mode: encode.DataRegister, Register: uint8(r)}
	case r < pc:
		return encode.Operand{Mode: encode.AddressRegister, Register: uint8(r - a0)}
	}
	return encode.Operand{Mode: encode.CCR + encode.Mode(r-ccr)}
}

// cutRegister reads the register that p starts with, if it does.
func (u *unit) cutRegister(p phrase) (r register, rest phrase, found bool, err *source.Diagnostic) {
	after, prefixed := p.cutPrefix("%")
	word, _ := after.cutName()
	name, suffix, dotted := strings.Cut(word.text, ".")
	r, found = findRegister(name)
	switch {
	case prefixed && !found:
		return 0, p, false, unknownRegister(p, name)
	case !prefixed && (!found || dotted && len(suffix) != 1 || !u.takeAsRegister(word, name)):
		return 0, p, false, nil
	}
	return r, after.from(len(name)), true, nil
}

// takeAsRegister decides about a register's name without its %.
func (u *unit) takeAsRegister(at phrase, name string) bool {
	if u.lines.Main != nil || u.notRegisters[name] || u.defines(name) {
		return false
	}
	if len(u.bareUsed) == 0 {
		u.warn(u.site, at.errorf("registers are written without %%, which GNU as takes only with --register-prefix-optional").
			WithHint("write %%%s", name))
	}
	u.bareUsed[name] = true
	return true
}

// registerList reads the rest of a list such as %d0-%d3/%a2.
func (u *unit) registerList(first register, rest phrase) (encode.Operand, *source.Diagnostic) {
	mask, last := int64(1)<<first, first
	for rest.text != "" {
		joint, at := rest.text[0], rest.from(1)
		r, after, found, err := u.cutRegister(at)
		if err != nil {
			return encode.Operand{}, err
		}
		if joint != '-' && joint != '/' {
			return encode.Operand{}, unexpected(rest, rest)
		}
		if !found || r >= pc {
			return encode.Operand{}, at.errorf("expected a data or address register").WithHint("a list looks like %%d2-%%d4/%%a2")
		}
		if joint == '/' {
			last = r
		}
		for each := min(last, r); each <= max(last, r); each++ {
			mask |= 1 << each
		}
		last, rest = r, after
	}
	return encode.Operand{Mode: encode.RegisterList, Value: mask}, nil
}
