package irvine

import (
	"strings"

	"perf/internal/core/ir"
	"perf/internal/guest/x86/reg"
)

type keyboard struct {
	mode    uint32 // of SetConsoleMode
	pending string // the end of a line that a read had no room for
	peeked  *key
}

const (
	defaultInputMode = 7
	lineInputMode    = 2
)

// key is a press as Windows reports it.
type key struct {
	character, scanCode, virtual byte
	modifiers                    uint32
}

const (
	controlPressed = 0x08
	shiftPressed   = 0x10
	escape         = 0x1B
)

// keyRows is a US keyboard, by the scan code at which each row starts.
var keyRows = []struct {
	first                   byte
	plain, shifted, virtual string
}{
	{0x01, "\x1b1234567890-=\b\t", "\x1b!@#$%^&*()_+", "\x1b1234567890\xbd\xbb\b\t"},
	{0x10, "qwertyuiop[]\r", "QWERTYUIOP{}", "QWERTYUIOP\xdb\xdd\r"},
	{0x1E, "asdfghjkl;'`", `ASDFGHJKL:"~`, "ASDFGHJKL\xba\xde\xc0"},
	{0x2B, `\zxcvbnm,./`, "|ZXCVBNM<>?", "\xdcZXCVBNM\xbc\xbe\xbf"},
	{0x39, " ", "", " "},
}

// arrows are the keys that a terminal sends as Esc, [ and a letter.
var arrows = map[byte]key{
	'A': {scanCode: 0x48, virtual: 0x26}, 'B': {scanCode: 0x50, virtual: 0x28},
	'C': {scanCode: 0x4D, virtual: 0x27}, 'D': {scanCode: 0x4B, virtual: 0x25},
	'H': {scanCode: 0x47, virtual: 0x24}, 'F': {scanCode: 0x4F, virtual: 0x23},
}

func keyOf(c byte) key {
	for _, row := range keyRows {
		if i := strings.IndexByte(row.plain, c); i >= 0 {
			return key{c, row.first + byte(i), row.virtual[i], 0}
		}
		if i := strings.IndexByte(row.shifted, c); i >= 0 {
			return key{c, row.first + byte(i), row.virtual[i], shiftPressed}
		}
	}
	if 1 <= c && c <= 26 {
		letter := keyOf('a' + c - 1)
		return key{c, letter.scanCode, letter.virtual, controlPressed}
	}
	return key{character: c, virtual: 0xFF}
}

func (r *Runtime) keyReady() bool {
	if r.err != nil || r.peeked != nil {
		return r.err == nil
	}
	ready, err := r.m.Console.KeyReady()
	r.fail(err)
	return ready
}

func (r *Runtime) nextByte() byte {
	if r.err != nil {
		return 0
	}
	c, err := r.m.Console.ReadKey()
	r.fail(err)
	return c
}

// follows takes the next byte of input if it has been typed already and is one of some.
func (r *Runtime) follows(some string) (byte, bool) {
	if !r.keyReady() {
		return 0, false
	}
	c := r.nextByte()
	if strings.IndexByte(some, c) < 0 {
		r.m.Console.Unread([]byte{c})
		return 0, false
	}
	return c, true
}

// nextKey waits for a key.
func (r *Runtime) nextKey() key {
	const terminalsBackspace = 0x7F
	if k := r.peeked; k != nil {
		r.peeked = nil
		return *k
	}
	c := r.nextByte()
	switch c {
	case '\n':
		c = '\r'
	case '\r':
		r.follows("\n")
	case terminalsBackspace:
		c = '\b'
	case escape:
		if _, ok := r.follows("["); ok {
			if letter, ok := r.follows("ABCDHF"); ok {
				return arrows[letter]
			}
			r.m.Console.Unread([]byte("["))
		}
	}
	return keyOf(c)
}

// awaitKey is nextKey for a program that stands still until a person answers.
func (r *Runtime) awaitKey() key {
	r.waited += typingTime
	return r.nextKey()
}

func (r *Runtime) returnKey(k key) {
	r.set(reg.EAX, uint32(k.scanCode)<<8|uint32(k.character))
	r.setStatus(2, uint32(k.virtual), 0)
}

func (r *Runtime) readChar() { r.returnKey(r.awaitKey()) }

func (r *Runtime) readKey() {
	if !r.keyReady() {
		r.set(reg.EAX, 1) // what the original's last call to Windows leaves
		r.setStatus(4, 0, 0)
		return
	}
	k := r.nextKey()
	r.returnKey(k)
	r.setLowWord(reg.EDX, uint32(k.virtual))
	r.set(reg.EBX, k.modifiers)
}

func (r *Runtime) waitMsg() {
	r.write("Press any key to continue...")
	r.awaitKey()
}

// readConsole returns up to size bytes of a typed line, which ends in CR LF.
func (r *Runtime) readConsole(size uint32) string {
	switch {
	case r.err != nil || size == 0 || r.pending != "":
	case r.mode&lineInputMode == 0:
		r.pending = string([]byte{r.awaitKey().character})
	default:
		line, err := r.m.Console.ReadLine()
		if r.fail(err); err == nil {
			r.pending = string(line) + crlf
		}
		r.waited += typingTime
		r.advance('\n')
	}
	taken := r.pending[:min(uint64(size), uint64(len(r.pending)))]
	r.pending = r.pending[len(taken):]
	return taken
}

// bufferedLine reads a line into a buffer of a size. It returns all that lands there, and the length before the NUL.
func (r *Runtime) bufferedLine(size uint32) (buffer string, length int) {
	mode := r.mode
	r.mode |= lineInputMode
	taken := r.readConsole(size)
	r.mode = mode
	if r.set(reg.DF, 0); taken == "" {
		return "", 0
	}
	r.pending = ""
	if text, whole := strings.CutSuffix(taken, crlf); whole {
		return text + "\x00\n", len(text)
	}
	return taken[:len(taken)-1] + "\x00", len(taken) - 1
}

func (r *Runtime) line(size uint32) string {
	buffer, length := r.bufferedLine(size)
	return buffer[:length]
}

func (r *Runtime) readString() {
	buffer, length := r.bufferedLine(r.get(reg.ECX))
	r.storeBytes(r.get(reg.EDX), buffer)
	r.set(reg.EAX, uint32(length))
}

// PassArguments makes the command tail, as cmd.exe would have it typed.
func (r *Runtime) PassArguments(_ string, arguments []string) error {
	var words []string
	for _, argument := range arguments {
		if argument == "" || strings.ContainsAny(argument, blanks) {
			argument = `"` + argument + `"`
		}
		words = append(words, argument)
	}
	r.commandTail = strings.Join(words, " ")
	return nil
}

// getCommandTail fills a buffer of 129 bytes, and sets the carry if there is no tail.
func (r *Runtime) getCommandTail() {
	const longest = 128
	r.storeBytes(r.get(reg.EDX), r.commandTail[:min(len(r.commandTail), longest)]+"\x00")
	r.set(reg.CF, ir.Bit(r.commandTail == ""))
}
