package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"perf/internal/testkit"
)

var (
	codeBlock = regexp.MustCompile("(?s)```(\\w+)\n(.*?)```")
	namedFile = regexp.MustCompile(`^[#|;] (\S+\.\w+)\n`)

	inRepository = strings.NewReplacer(" benchmarks/", " "+testkit.Root("benchmarks")+"/", " internal/", " "+testkit.Root("internal")+"/")
)

// runDocumented saves each block that starts with a comment naming a file, and runs each perf command of an sh block.
func runDocumented(ts *testscript.TestScript, _ bool, pages []string) {
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(ts.ReadFile(testkit.Root(pages[0])), -1) {
		if name := namedFile.FindStringSubmatch(block[2]); name != nil {
			ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name[1])), 0o700))
			ts.Check(os.WriteFile(ts.MkAbs(name[1]), []byte(block[2]), 0o600))
			continue
		}
		for line := range strings.Lines(block[2]) {
			line = inRepository.Replace(line)
			if block[1] == "sh" && strings.HasPrefix(line, "perf ") && !strings.HasPrefix(line, "perf debug") {
				runLine(ts, line)
				commands++
			}
		}
	}
	if commands == 0 {
		ts.Fatalf("%s has no commands", pages[0])
	}
}

// runExamples runs those in the help of every command, and every command must have one.
func runExamples(ts *testscript.TestScript, _ bool, _ []string) {
	done := map[string]bool{}
	for _, command := range withDescendants(rootCommand()) {
		if command.Hidden {
			continue
		}
		ts.Check(ts.Exec("perf", append(strings.Fields(command.CommandPath())[1:], "--help")...))
		_, examples, found := strings.Cut(ts.ReadFile("stdout"), "\nExamples:\n")
		if !found {
			ts.Fatalf("%s has no examples", command.CommandPath())
		}
		examples, _, _ = strings.Cut(examples, "\n\n")
		for line := range strings.SplitSeq(examples, "\n") {
			if strings.HasPrefix(line, "  perf search") {
				line += " --effort 0.1"
			}
			if servesForEver := strings.Contains(line, " -http ") || strings.HasPrefix(line, "  perf debug"); !servesForEver && !done[line] {
				runLine(ts, line)
			}
			done[line] = true
		}
	}
}

func runLine(ts *testscript.TestScript, line string) {
	if _, err := exec.LookPath("sh"); err != nil {
		testOf(ts).Skip("the examples are written for a shell")
	}
	ts.Logf("$ %s", line)
	ts.Check(ts.Exec("sh", "-c", line))
}

var (
	link    = regexp.MustCompile(`(?:\]\(|src=")([^:)"#]*)(?:#([^)]*))?[)"]`)
	code    = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	nonWord = regexp.MustCompile(`[^\w -]`)
)

func TestManualHangsTogether(t *testing.T) {
	read := func(page string) string {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Error(err)
		}
		return string(text)
	}
	readme := testkit.Root("README.md")
	pages, _ := filepath.Glob(testkit.Root("docs", "*.md")) // the patterns are valid
	grouped, _ := filepath.Glob(testkit.Root("docs", "*", "*.md"))
	pages = append(pages, grouped...)
	for _, page := range pages {
		path := filepath.ToSlash(strings.TrimPrefix(page, testkit.Root("docs")))
		if !strings.Contains(read(readme), "(docs"+path+")") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, page := range append(pages, readme) {
		for _, to := range link.FindAllStringSubmatch(code.ReplaceAllString(read(page), ""), -1) {
			isTarget := func(title []string) bool {
				return strings.ReplaceAll(nonWord.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == to[2]
			}
			target := read(filepath.Join(filepath.Dir(page), cmp.Or(to[1], filepath.Base(page))))
			if to[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(target, -1), isTarget) {
				t.Errorf("%s links to %s#%s, which is no heading", page, to[1], to[2])
			}
		}
	}
}
