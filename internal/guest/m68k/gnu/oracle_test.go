package gnu_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/source"
	"perf/internal/testkit"
)

// script has ld lay a program out as we do.
const script = `
SECTIONS {
	. = 0x10000;
	.all : {
		*(.text .text.*) . = ALIGN(4);
		*(.rodata .rodata.*) . = ALIGN(4);
		*(.data .data.*) . = ALIGN(4);
		*(.bss .bss.* COMMON)
	}
}`

var externals = []string{"external", "get", "highlight", "__mulsi3", "__divsi3", "__udivsi3", "__modsi3", "__umodsi3", "memcpy", "memset"}

func library() *source.File {
	var text strings.Builder
	for _, name := range externals {
		fmt.Fprintf(&text, ".globl %s\n%[1]s:\n", name)
	}
	return source.NewLibrary("library.s", text.String()+"nop\nrts\n")
}

// binutils runs the real tools in a folder of their own.
type binutils struct {
	t      *testing.T
	folder string
}

func newBinutils(t *testing.T) binutils { return binutils{t, t.TempDir()} }

func (b binutils) write(name, text string) {
	b.t.Helper()
	if err := os.WriteFile(filepath.Join(b.folder, name), []byte(text+"\n"), 0o600); err != nil {
		b.t.Fatal(err)
	}
}

func (b binutils) run(tool string, arguments ...string) (string, error) {
	command := exec.Command(testkit.Program(b.t, "m68k-linux-gnu-"+tool), arguments...)
	command.Dir = b.folder
	output, err := command.CombinedOutput()
	return string(output), err
}

func (b binutils) must(tool string, arguments ...string) string {
	b.t.Helper()
	output, err := b.run(tool, arguments...)
	if err != nil {
		b.t.Fatalf("%s: %v\n%.2000s", tool, err, output)
	}
	return output
}

// image returns the memory from Origin on, as the real assembler and linker fill it.
func (b binutils) image(flags []string, texts ...string) []byte {
	b.t.Helper()
	symbols := ""
	for _, name := range externals {
		symbols += "PROVIDE(" + name + " = 0xfffc);\n"
	}
	b.write("script", symbols+script)
	linking := []string{"-T", "script", "-o", "program"}
	for i, text := range texts {
		name := fmt.Sprint(i)
		// ld would merge equal strings, which changes no cycle.
		b.write(name+".s", strings.ReplaceAll(text, `"aMS",@progbits,1`, `"a"`))
		b.must("as", append([]string{"-m68000", name + ".s", "-o", name + ".o"}, flags...)...)
		linking = append(linking, name+".o")
	}
	b.must("ld", linking...)
	b.must("objcopy", "-O", "binary", "-j", ".all", "program", "image")
	image, err := os.ReadFile(filepath.Join(b.folder, "image"))
	if err != nil {
		b.t.Fatal(err)
	}
	return image
}

func assemble(dialect string, texts ...string) (*asm.Program, *source.Log) {
	var sources []*source.File
	for i, text := range texts {
		sources = append(sources, source.New(string(rune('a'+i))+".s", text))
	}
	log := &source.Log{}
	return gnu.Assemble(append(sources, library()), gnu.Options{Dialect: dialect}, log), log
}

func mustAssemble(t testing.TB, dialect string, texts ...string) *asm.Program {
	t.Helper()
	program, log := assemble(dialect, texts...)
	if program == nil {
		t.Fatalf("%.3000s", log)
	}
	return program
}

func image(program *asm.Program) []byte {
	var memory []byte
	for _, section := range program.Sections {
		if !section.Library {
			memory = append(memory, make([]byte, int(section.Address)-gnu.Origin-len(memory))...)
			memory = append(memory, section.Bytes...)
		}
	}
	return memory
}

// sameAsBinutils checks our bytes against the real tools'.
func sameAsBinutils(t *testing.T, flags []string, texts ...string) {
	t.Helper()
	want := newBinutils(t).image(flags, texts...)
	program := mustAssemble(t, "gnu", texts...)
	got := image(program)
	if padding := len(want) - len(got); padding > 0 && padding < 8 {
		got = append(got, make([]byte, padding)...) // the script aligns empty sections too
	}
	if bytes.Equal(got, want) {
		return
	}
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	span, _ := program.SpanAt(uint32(gnu.Origin + i))
	i &^= 1
	t.Errorf("%d bytes, want %d; at offset %#x (%s: %s)\n got % x\nwant % x", len(got), len(want), i, span.Pos, span.Pos.Text(),
		got[i:min(i+12, len(got))], want[i:min(i+12, len(want))])
}
