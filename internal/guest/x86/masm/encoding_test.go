package masm_test

import (
	"encoding/hex"
	"os"
	"strings"
	"testing"

	"perf/internal/asm"
	"perf/internal/guest/x86/irvine"
	"perf/internal/guest/x86/masm"
	"perf/internal/testenv"
)

// assemble takes modules whose lines are separated by " | ".
func assemble(modules ...string) (*asm.Program, *asm.Log) {
	var sources []*asm.Source
	for i, text := range modules {
		sources = append(sources, asm.NewSource(string(rune('a'+i))+".asm", strings.ReplaceAll(text, " | ", "\n")))
	}
	log := new(asm.Log)
	return masm.Assemble(sources, irvine.Library(), log), log
}

const (
	variables = "INCLUDE Irvine32.inc | .data | vb BYTE 1,2,3,4 | vw WORD 1,2 | vd DWORD 1,2 | sd SDWORD -1 | r4 REAL4 1.0 | r8v REAL8 1.0 | .code | "
	ending    = " | END"
)

func checkSection(t *testing.T, text, name, want string) {
	t.Helper()
	program, log := assemble(text)
	got := "error"
	if program != nil {
		got = ""
		for _, section := range program.Sections {
			if section.Name == name {
				got = strings.ToUpper(hex.EncodeToString(section.Bytes))
			}
		}
	}
	if got != strings.ReplaceAll(want, " ", "") {
		t.Errorf("%s\n got %s\nwant %s\n%s", strings.TrimPrefix(text, variables), got, want, log)
	}
}

func TestRecordedEncodings(t *testing.T) {
	table, err := os.ReadFile(testenv.Shared(t, "vectors", "x86-encodings.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	for line := range strings.Lines(string(table)) {
		if source, want, _ := strings.Cut(strings.TrimSpace(line), "\t"); line[0] != '#' && source != "source" {
			checkSection(t, variables+source+ending, ".code", want)
			rows++
		}
	}
	if rows < 575 {
		t.Errorf("only %d rows", rows)
	}
}
