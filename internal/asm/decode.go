package asm

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	xunicode "golang.org/x/text/encoding/unicode"
)

// NotTextError reports a file that no assembler could read.
type NotTextError struct {
	Name string
	Kind string // such as "a PDF document"
}

func (e *NotTextError) Error() string {
	return fmt.Sprintf("%s is %s, not source code: save the program as plain text", e.Name, e.Kind)
}

var signatures = []struct{ prefix, kind string }{
	{"%PDF-", "a PDF document"},
	{`{\rtf`, "an RTF document"},
	{"\xd0\xcf\x11\xe0", "a Word document"},
	{"PK\x03\x04", "a zip archive or a Word document"},
	{"\x7fELF", "a compiled program"},
	{"\x89PNG", "a picture"},
	{"\xff\xd8\xff", "a picture"},
}

// Decode turns a file, as an editor saved it, into a source.
func Decode(name string, data []byte) (*Source, error) {
	for _, signature := range signatures {
		if bytes.HasPrefix(data, []byte(signature.prefix)) {
			return nil, &NotTextError{name, signature.kind}
		}
	}
	text, repair := stripEncoding(data)
	if line := lineOfNul(text); line > 0 {
		return nil, &NotTextError{name, fmt.Sprintf("a binary file (line %d holds a zero byte)", line)}
	}
	text = strings.TrimRight(text, "\x00\x1a")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	source := NewSource(name, text)
	source.Repair = repair
	return source, nil
}

func lineOfNul(text string) int {
	before, _, found := strings.Cut(strings.TrimRight(text, "\x00"), "\x00")
	if !found {
		return 0
	}
	return 1 + strings.Count(before, "\n")
}

func stripEncoding(data []byte) (text, repair string) {
	if rest, found := bytes.CutPrefix(data, []byte("\xef\xbb\xbf")); found {
		return string(rest), "the file starts with a byte-order mark"
	}
	if decoded, err := xunicode.UTF16(xunicode.LittleEndian, xunicode.ExpectBOM).NewDecoder().Bytes(data); err == nil && len(data) > 0 {
		return string(decoded), "the file is saved as UTF-16"
	}
	return string(data), ""
}

// Printable makes a user's text safe to show: UTF-8, with nothing that a terminal would obey.
// Text that is not UTF-8 is read as Windows-1252, which is what Notepad once saved.
func Printable(text string) string {
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte decodes
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			return utf8.RuneError
		}
		return r
	}, text)
}
