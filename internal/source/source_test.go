package source

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestFilesAsSaved(t *testing.T) {
	for name, saved := range map[string]string{
		"LF": "a\nb\n", "CRLF": "a\r\nb\r\n", "CR": "a\rb\r", "no last newline": "a\nb", "Ctrl-Z": "a\r\nb\r\n\x1a",
		"mark": "\xef\xbb\xbfa\nb\n", "UTF-16LE": "\xff\xfea\x00\r\x00\n\x00b\x00", "UTF-16BE": "\xfe\xff\x00a\x00\n\x00b",
	} {
		source, err := Decode("f", []byte(saved))
		if err != nil || !slices.Equal(source.Lines(), []string{"a", "b"}) || (source.Repair != "") != (saved[0] > 0x7f) {
			t.Errorf("%s: got %+v and %v", name, source, err)
		}
	}
}

func TestFilesThatAreNotText(t *testing.T) {
	for saved, want := range map[string]string{
		"%PDF-1.7": "a PDF document", `{\rtf1`: "an RTF document", "PK\x03\x04": "a zip archive", "a\nb\x00c": "line 2 holds a zero byte",
		"<!doctype html>\n<p>": "a web page", "MZ\x90\x00\x03": "a compiled program", "\x7fELF\x02": "a compiled program",
		"\x1f\x8b\x08": "a gzip archive", "Rar!\x1a\x07\x00\x01": "a RAR archive", "7z\xbc\xaf\x27\x1c": "a 7-Zip archive",
		"\x89PNG\r\n\x1a\n": "a picture", "\xff\xd8\xff\xe0": "a picture", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "a Word document",
		"r\x00t\x00s\x00": "UTF-16 with no byte-order mark", "\x00r\x00t\x00s": "UTF-16 with no byte-order mark",
	} {
		if _, err := Decode("f", []byte(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", saved, err, want)
		}
	}
}

func TestSourcesThatLookLikeOtherFormats(t *testing.T) {
	for _, text := range []string{"", "MZERO EQU 0", "BMI loop", "GIF89a: rts", `header: .ascii "%PDF-1.4"`, "; <html>"} {
		if source, err := Decode("f", []byte(text)); err != nil || source.Text != text {
			t.Errorf("%q: got %+v and %v", text, source, err)
		}
	}
}

func TestStringsKeepTheirBytes(t *testing.T) {
	const text = ".ascii \"caf\xe9\""
	for _, mark := range []string{"", "\ufeff"} {
		if source, err := Decode("f", []byte(mark+text)); err != nil || source.Text != text {
			t.Errorf("after %q: got %+v and %v", mark, source, err)
		}
	}
}

func TestIncludesStayInTheFolder(t *testing.T) {
	source, err := Open(fstest.MapFS{"src/a.s": {}, "Lib/Macros.inc": {Data: []byte("x")}}, "src/a.s", "work/src/a.s")
	if err != nil {
		t.Fatal(err)
	}
	if included, err := source.Include(`..\lib\MACROS.INC`); err != nil || included.Text != "x" {
		t.Errorf("got %+v and %v", included, err)
	}
	for _, name := range []string{"../../a.s", "/src/a.s", `\src\a.s`} {
		if _, err := source.Include(name); err == nil || !strings.Contains(err.Error(), "outside") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestDiagnosticText(t *testing.T) {
	var log Log
	source := New("a.s", "\tmvoe \x1b[2J caf\xe9\n")
	log.Errorf(Pos{source, 1, 2}, "no such instruction").WithHint("did you mean %s?", Closest("mvoe", slices.Values([]string{"mulu", "move"})))
	const want = "a.s:1: error: no such instruction\n    1 | \tmvoe \uFFFD[2J café\n      | \t^\n  hint: did you mean move?\n"
	if log.String() != want {
		t.Errorf("got\n%swant\n%s", &log, want)
	}
}

// anyCase opens files as Windows and macOS do. Its names are in lower case.
type anyCase struct{ files fstest.MapFS }

func (f anyCase) Open(name string) (fs.File, error) { return f.files.Open(strings.ToLower(name)) }

func TestIncludesAreNamedAlikeOnEveryHost(t *testing.T) {
	files := fstest.MapFS{"a.s": {}, "macros.inc": {}}
	for _, folder := range []fs.FS{files, anyCase{files}} {
		source, err := Open(folder, "a.s", "a.s")
		if err != nil {
			t.Fatal(err)
		}
		if included, err := source.Include("MACROS.INC"); err != nil || included.Name != "macros.inc" {
			t.Errorf("%T: got %+v and %v", folder, included, err)
		}
	}
}
