package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"perf/internal/testkit"
)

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
