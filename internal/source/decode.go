package source

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"perf/internal/sys/limits"
)

// notText reports a file that no assembler could read. Its kind is such as "a PDF document".
func notText(name, kind string) error {
	return fmt.Errorf("%s is %s, not source code: save the program as plain text", name, kind)
}

var signatures = []struct{ prefix, kind string }{
	{"%PDF-", "a PDF document"},
	{`{\rtf`, "an RTF document"},
	{"\xd0\xcf\x11\xe0", "a Word document"},
	{zipPrefix, "a zip archive"},
	{"\x7fELF", "a compiled program"},
	{"MZ\x90\x00", "a compiled program"},
	{"\x1f\x8b\x08", "a gzip archive"},
	{"Rar!\x1a\x07", "a RAR archive"},
	{"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"},
	{"<!DOCTYPE html", "a web page"},
	{"<!doctype html", "a web page"},
	{"\x89PNG", "a picture"},
	{"\xff\xd8\xff", "a picture"},
}

const zipPrefix = "PK\x03\x04"

// kindOf names a file that is no text, or returns "".
func kindOf(data []byte) string {
	if bytes.HasPrefix(data, []byte(zipPrefix)) && bytes.Contains(data, []byte("word/document.xml")) {
		return "a Word document"
	}
	for _, signature := range signatures {
		if bytes.HasPrefix(data, []byte(signature.prefix)) {
			return signature.kind
		}
	}
	return ""
}

// Decode turns a file, as an editor saved it, into a source.
func Decode(name string, data []byte) (*File, error) {
	if kind := kindOf(data); kind != "" {
		return nil, notText(name, kind)
	}
	saved, repair := stripEncoding(data)
	if line := lineOfNul(saved); line > 0 {
		return nil, notText(name, fmt.Sprintf("a binary file (line %d holds a zero byte)", line))
	}
	text := strings.TrimRight(saved, "\x00\x1a")
	if before, after, found := strings.Cut(text, "\x1a"); found && strings.TrimSpace(after) == "" {
		text = before
	}
	plain := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if strings.Count(plain, "\n") > limits.SourceLines {
		return nil, fmt.Errorf("cannot read %s: it is over the limit of %d lines for a source file", name, limits.SourceLines)
	}
	source := New(name, plain)
	source.Repair = repair
	source.EndedByCtrlZ = strings.Contains(saved[len(text):], "\x1a")
	source.BareCRs = len(source.lines) > 1 && !strings.Contains(text, "\n")
	return source, nil
}

// WarnOfRepair reports, once, a file whose encoding had to be put right.
func (l *Log) WarnOfRepair(source *File) {
	if source.Repair != "" {
		l.WarnOfFile(source, source.Repair+", which the course's own tool may refuse", "save it as plain ASCII, or as UTF-8 without a byte-order mark")
	}
}

// WarnOfCtrlZ is for the assemblers whose originals do not know that mark of a file's end.
func (l *Log) WarnOfCtrlZ(source *File) {
	if source.EndedByCtrlZ {
		l.WarnOfFile(source, "the file ends with a Ctrl-Z character, which the course's own tool may refuse", "delete its last character")
	}
}

// WarnOfFile reports how a user's file was saved, once however often it is included.
func (l *Log) WarnOfFile(source *File, message, hint string) {
	known := func(d *Diagnostic) bool { return d.Pos.File() == source.Name && d.Message == message }
	if !source.Library && !slices.ContainsFunc(l.Warnings, known) {
		l.Warnf(Pos{Source: source}, "%s", message).WithHint("%s", hint)
	}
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
	if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err == nil && len(data) > 0 {
		return string(decoded), "the file is saved as UTF-16"
	}
	if order, ok := unmarkedUTF16(data); ok {
		decoded, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data) // what is wrong is replaced
		return string(decoded), "the file is saved as UTF-16"
	}
	return string(data), ""
}

// unmarkedUTF16 goes by the zero bytes: in source code most characters have one, and all on the same side.
func unmarkedUTF16(data []byte) (order unicode.Endianness, ok bool) {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, fewest := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	if order = unicode.LittleEndian; zeros[0] > zeros[1] {
		order = unicode.BigEndian
	}
	return order, most > len(data)/4 && fewest <= most/16
}
