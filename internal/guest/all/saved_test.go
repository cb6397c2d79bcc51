package all_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"perf/internal/core/machine"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/tool/job"
)

// Each sample has one comment, which says "note", and one -1. The file that it includes holds part.
var samples = map[string]struct{ text, part string }{
	"m68k":         {"main:\n moveq #-1, %d0 | note\n .include \"LIB\\\\Part.INC\"\n rts\n", " nop\n nop\n"},
	"m68k/easy68k": {" ORG $1000\nSTART MOVEQ #-1,D0 note\n INCLUDE LIB\\Part.INC\n SIMHALT\n END START\n", " nop\n nop\n"},
	"lc3":          {" .ORIG x3000\n ADD R0, R0, #-1 ; note\n HALT\n .END\n", ""},
	"mips":         {"main:\n li $t0, -1 # note\n .include \"LIB\\Part.INC\"\n", " nop\n nop\n"},
	"riscv":        {"main:\n li t0, -1 # note\n .include \"LIB\\Part.INC\"\n", " nop\n nop\n"},
	"x86":          {"INCLUDE Irvine32.inc\n.code\nmain PROC\n mov eax, -1 ; note\nINCLUDE LIB\\Part.INC\n exit\nmain ENDP\nEND main\n", " nop\n nop\n"},
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func inUTF16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
}

const everyGuest = "m68k m68k/easy68k lc3 mips riscv x86"

var savings = []struct {
	name   string
	save   func(string) string
	warned string // the guests whose own tools refuse it
}{
	{"CRLF", replacing("\n", "\r\n"), ""},
	{"CR", replacing("\n", "\r"), "m68k"},
	{"no last newline", func(text string) string { return strings.TrimSuffix(text, "\n") }, ""},
	{"Ctrl-Z", func(text string) string { return text + "\x1a" }, "m68k mips riscv"},
	{"Ctrl-Z and a newline", func(text string) string { return text + "\x1a\r\n" }, "m68k mips riscv"},
	{"Windows-1252", replacing("note", "caf\xe9 \x93note\x94"), ""},
	{"byte-order mark", func(text string) string { return "\ufeff" + text }, everyGuest},
	{"UTF-16LE", inUTF16(unicode.LittleEndian), everyGuest},
	{"UTF-16BE", inUTF16(unicode.BigEndian), everyGuest},
	{"no-break spaces", replacing(" ", "\u00a0"), everyGuest},
	{"no-break spaces in Windows-1252", replacing(" ", "\xa0"), everyGuest},
}

func runSaved(t *testing.T, text, part string) *result.Result {
	t.Helper()
	const name = "My Lab (1).ASM.txt"
	src, err := run.OpenSource(fstest.MapFS{name: {Data: []byte(text)}, "lib/part.inc": {Data: []byte(part)}}, name, name)
	if err != nil {
		t.Fatal(err)
	}
	r, err := job.Job{Program: run.Program{Sources: []*source.File{src}}}.Run(t.Context(), run.Instruments{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func outline(r *result.Result) string {
	text := fmt.Sprint(r.ISA, r.Status, r.Work, r.Library, r.CodeSHA256)
	for _, line := range r.Lines {
		text += fmt.Sprint(" ", line.Line, line.Cycles)
	}
	return text
}

func TestFilesAsSaved(t *testing.T) {
	for isa, sample := range samples {
		clean := runSaved(t, sample.text, sample.part)
		if !strings.HasPrefix(isa, clean.ISA) || clean.Status != machine.OK || len(clean.Warnings) > 0 {
			t.Fatalf("%s is run as %s: %s\n%s", isa, clean.ISA, clean.Status, &clean.Log)
		}
		for _, saving := range savings {
			results := map[string]*result.Result{"source": runSaved(t, saving.save(sample.text), sample.part)}
			if sample.part != "" {
				results["include"] = runSaved(t, sample.text, saving.save(sample.part))
			}
			for file, r := range results {
				warnings := 0
				if slices.Contains(strings.Fields(saving.warned), isa) {
					warnings = 1
				}
				if outline(r) != outline(clean) || len(r.Warnings) != warnings {
					t.Errorf("%s, %s, %s: got %s, want %s and %d warnings\n%s", isa, file, saving.name, outline(r), outline(clean), warnings, &r.Log)
				}
			}
		}
	}
}

func TestLookalikesAreNamed(t *testing.T) {
	for isa, sample := range samples {
		for typed, want := range map[string]string{
			"–1":    "– is an en dash, which a word processor puts in",
			"\x961": "– is an en dash, which a word processor puts in",
			"‘a’":   "‘ is a curly quote, which a word processor puts in",
		} {
			if r := runSaved(t, strings.Replace(sample.text, "-1", typed, 1), sample.part); r.Error == nil || r.Error.Message != want {
				t.Errorf("%s, %q: got\n%s", isa, typed, &r.Log)
			}
		}
	}
}

func TestLabsAsSaved(t *testing.T) {
	const script = "def cases(random):\n    return [case(\"a\")] # note\nlab(name = \"n\", isa = \"mips\", cases = cases)\n"
	load := func(text string) (*lab.Lab, error) {
		return lab.Load(fstest.MapFS{"lab.star": {Data: []byte(text)}}, "n")
	}
	for _, saving := range savings {
		l, err := load(saving.save(script))
		if err != nil {
			t.Errorf("%s: %v", saving.name, err)
		} else if cases, err := l.Cases(); err != nil || len(cases) != 1 {
			t.Errorf("%s: got %d cases and %v", saving.name, len(cases), err)
		}
	}
	const want = `n/lab.star:2:18: “ is a curly quote, which a word processor puts in: retype it as "`
	if _, err := load(strings.Replace(script, `"a"`, "“a”", 1)); err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

// Every guest reports all of a file's mistakes at once, in order, each with its place and a likely fix.
func TestAllErrorsAtOnce(t *testing.T) {
	for isa, test := range map[string]struct{ text, want string }{
		"m68k":         {"main: mvoe.w %d0,%d1\n moveq #300,%d0\n move.w %d8,%d0\n bra mian\n lea %d0,%a0\n move.w #$FF,%d0\n rts ; done now\n", "1 2 3 4 5 6 7"},
		"m68k/easy68k": {" ORG $1000\nSTART MVOE.W D0,D1\n MOVEQ #300,D0\n BRA STAR\n LEA D0,A0\n MOVE.W #0xFF,D0\n END START\n", "2 3 4 5 6"},
		"lc3":          {".ORIG x3000\nMAIN ADDD R0,R0,R0\nADD R0,R0,#16\nNOT R8,R0\nBR MIAN\nLDR R0,R1\n.FILL $FF\n.END\n", "2 3 4 5 6 7"},
		"mips":         {"main: adid $t0,$t0,1\n sll $t0,$t0,32\n move $t0,$t10\n j mian\n lw $t0\n li $t0,1 ; one\n", "1 2 3 4 5 6"},
		"x86":          {".model flat\n.code\nmain PROC\n mvo eax,1\n mov al,300\n mov eax,exb\n jmp mian\n lea 1,eax\n mov eax,0xFF\nmain ENDP\nEND main\n", "4 5 6 7 8 9"},
	} {
		log := &runSaved(t, test.text, "").Log
		var lines []string
		for _, match := range regexp.MustCompile(`:(\d+): error: `).FindAllStringSubmatch(log.String(), -1) {
			lines = append(lines, match[1])
		}
		for _, d := range log.Errors {
			if d.Pos.Column == 0 || d.Hint == "" && !statesRange.MatchString(d.Message) {
				t.Errorf("%s: no caret or no fix in\n%s", isa, d)
			}
		}
		if got := strings.Join(lines, " "); got != test.want {
			t.Errorf("%s: errors on lines %s, want %s", isa, got, test.want)
		}
	}
}

var statesRange = regexp.MustCompile(`\d to [#R]?\d`)

var definitionAndUse = regexp.MustCompile(`(?s)\| [^\n]*,?[\\%]?x.*\| +m.300|\| +m.300.*\| [^\n]*x`)

func TestErrorsInMacrosShowBothPlaces(t *testing.T) {
	for isa, text := range map[string]string{
		"m68k": ".macro m x\n moveq #\\x,%d0\n.endm\nmain: nop\n m 300\n rts\n",
		"mips": ".macro m(%x)\n sll $t0,$t0,%x\n.end_macro\nmain: nop\n m(300)\n",
		"x86":  ".model flat\nm MACRO x\n mov al,x\nENDM\n.code\n m 300\nEND\n",
	} {
		if shown := runSaved(t, text, "").Log.String(); !definitionAndUse.MatchString(shown) {
			t.Errorf("%s: got\n%s", isa, shown)
		}
	}
}
