package mips

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"perf/internal/guest/mips/isa"
	"perf/internal/guest/mips/java"
)

func (p *processor) printInteger(n, _, _ uint32) error {
	return p.m.Console.Print(strconv.Itoa(int(int32(n))))
}
func (p *processor) printCharacter(c, _, _ uint32) error  { return p.printByte(c) }
func (p *processor) printText(address, _, _ uint32) error { return p.printString(address, "") }

// printAs prints $a0 as an unsigned number.
func printAs(layout string) service {
	return func(p *processor, a0, _, _ uint32) error { return p.m.Console.Print(fmt.Sprintf(layout, a0)) }
}

func printFloat(f format) service {
	return func(p *processor, _, _, _ uint32) error { return p.m.Console.Print(p.floatText(f)) }
}

func (p *processor) printByte(value uint32) error {
	return p.m.Console.Print(string([]byte{byte(value)}))
}

// printString prints the string at an address, as far as it can be read, and then an ending.
func (p *processor) printString(address uint32, ending string) error {
	text, fault := p.m.LoadString(address)
	if fault != nil {
		ending = ""
	}
	if err := p.m.Console.Print(string(text) + ending); err != nil {
		return err
	}
	return fault
}

// floatText is the number in $f12, as Java prints it or as SPIM's printf does.
func (p *processor) floatText(f format) string {
	switch x := p.float(f12, f); {
	case !p.spim:
		return java.FormatFloat(x, widthOf(f))
	case math.IsNaN(x) || math.IsInf(x, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
	case f == single:
		return fmt.Sprintf("%.8f", x)
	default:
		return fmt.Sprintf("%.18g", x)
	}
}

// readLine returns a line without its end, which for Java may also be a lone CR.
func (p *processor) readLine() (string, error) {
	if !p.hasRest {
		line, err := p.m.Console.ReadLine()
		if err != nil {
			return "", err
		}
		p.restOfLine = string(line)
	}
	var line string
	line, p.restOfLine, p.hasRest = strings.Cut(p.restOfLine, "\r")
	return line, nil
}

// SPIM reads as much of a number as it finds, and 0 if there is none.
var (
	leadingInteger = regexp.MustCompile(`^[+-]?\d+`)
	leadingReal    = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)
)

func (p *processor) readInteger(_, _, _ uint32) error {
	defer p.m.Console.ExpectNumber()()
	line, err := p.readLine()
	if err != nil {
		return err
	}
	value, ok := java.ParseInt(java.Trim(line))
	if p.spim {
		long, _ := strconv.ParseInt(leadingInteger.FindString(java.Trim(line)), 10, 64)
		value = int32(long)
	} else if !ok {
		return serviceErrorf("service 5 reads one whole number of 32 bits from a line, and the input was %.40q", line)
	}
	p.m.Regs[isa.V0] = uint32(value)
	return nil
}

func readFloat(f format) service {
	return func(p *processor, _, _, _ uint32) error {
		defer p.m.Console.ExpectNumber()()
		line, err := p.readLine()
		if err != nil {
			return err
		}
		if p.spim {
			line = leadingReal.FindString(java.Trim(line))
		}
		value, ok := java.ParseFloat(line, widthOf(f))
		if !ok && !p.spim {
			return serviceErrorf("service %d reads one number from a line, and the input was %.40q", p.m.Regs[isa.V0], line)
		}
		p.returnFloat(f, value)
		return nil
	}
}

func (p *processor) readCharacter(_, _, _ uint32) error {
	if p.spim {
		key, err := p.m.Console.ReadKey()
		if err == nil {
			p.m.Regs[isa.V0] = uint32(key)
		}
		return err
	}
	line, err := p.readLine()
	if err != nil {
		return err
	}
	if line == "" {
		return serviceErrorf("service 12 takes the first character of a line, and the input had an empty line")
	}
	p.m.Regs[isa.V0] = uint32(line[0])
	return nil
}

func (p *processor) readString(buffer, size, _ uint32) error {
	line, err := p.readLine()
	if err != nil {
		return err
	}
	if room := int(int32(size)) - 1; p.spim && room >= 0 && len(line) >= room {
		p.m.Console.Unread([]byte(line[room:] + "\n")) // MARS drops what does not fit; SPIM keeps it
	}
	return p.storeLine(line, buffer, size)
}

// storeLine stores as much of a line and its end as fits before a closing zero.
func (p *processor) storeLine(line string, buffer, size uint32) error {
	if int32(size) < 1 {
		return nil
	}
	text := []byte(line + "\n")
	return p.m.StoreBytes(buffer, append(text[:min(len(text), int(size-1))], 0))
}
