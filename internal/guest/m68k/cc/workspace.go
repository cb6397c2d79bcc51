package cc

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest/m68k/gnu"
	"perf/internal/limits"
	"perf/internal/safefile"
)

//go:embed include
var headers embed.FS

const (
	// mainFile is the source's name for the compiler, which a student's own name could confuse.
	mainFile = "source.c"

	// nesting is where in the workspace the source lies, so that "../x.h" stays inside.
	nesting = "1/2/3/4/5/6/7/8"
)

// workspace is a temporary folder with a copy of everything that the compiler may read.
type workspace struct {
	root, folder string
	main         *asm.Source
	files        []*file
	bytes        int
	log          *asm.Log
}

type file struct {
	name   string // from the folder, as the compiler knows it
	source *asm.Source
	ours   bool
}

func newWorkspace(source *asm.Source, log *asm.Log) (*workspace, error) {
	root, err := os.MkdirTemp("", "perf-cc-")
	if err != nil {
		return nil, err
	}
	w := &workspace{root: root, folder: filepath.Join(root, nesting), main: source, log: log}
	if err := w.add(&file{name: mainFile, source: source}); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) remove() { _ = safefile.RemoveAll(w.root) } // a leftover in the temporary folder harms nobody

func (w *workspace) add(f *file) error {
	w.files, w.bytes = append(w.files, f), w.bytes+len(f.source.Text)
	if w.bytes > limits.ExpandedBytes {
		return &sourceError{asm.Pos{Source: w.main}, fmt.Sprintf("the headers are over the limit of %d MiB", limits.ExpandedBytes>>20)}
	}
	target := filepath.Join(w.folder, f.name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return os.WriteFile(target, []byte(plainSpaces(f.source, w.log)+"\n"), 0o600)
}

func (w *workspace) find(name string) *file {
	name = path.Clean(name)
	for _, f := range w.files {
		if f.name == name {
			return f
		}
	}
	return nil
}

// inside reads a name as Windows would on every host, so that a file has one verdict.
func inside(name string) bool {
	name = strings.ReplaceAll(name, `\`, "/")
	return !path.IsAbs(name) && !strings.Contains(name, ":") && filepath.IsLocal(path.Join(nesting, name))
}

// gatherHeaders asks the compiler what the source includes and copies that in, until nothing new is wanted.
// The compiler opens any path that it is told to, so none of its messages are kept until the list is clean.
func (w *workspace) gatherHeaders(run func(...string) (string, string, error)) error {
	for range limits.IncludeDepth {
		rule, _, err := run("-M", "-MG")
		if _, failed := errors.AsType[*exec.ExitError](err); err != nil && !failed {
			return err
		}
		names, ok := dependencies(rule)
		if !ok {
			return &sourceError{asm.Pos{Source: w.main}, "the compiler could not work out what this file includes: does a file include itself?"}
		}
		if len(names) > limits.CompilerFiles {
			return &sourceError{asm.Pos{Source: w.main}, fmt.Sprintf("this file includes more than the limit of %d others", limits.CompilerFiles)}
		}
		before := len(w.files)
		for _, name := range names {
			if !inside(name) {
				return &sourceError{w.mention(name), "this file includes one that lies outside the program's folder"}
			}
			if err := w.fetch(name); err != nil {
				return err
			}
		}
		if len(w.files) == before {
			return nil
		}
	}
	return &sourceError{asm.Pos{Source: w.main}, fmt.Sprintf("includes are nested deeper than the limit of %d", limits.IncludeDepth)}
}

var (
	ruleWord  = regexp.MustCompile(`(?:\\ |\S)+`)
	ruleQuote = strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
)

// dependencies reads a rule in the syntax of make.
func dependencies(rule string) (names []string, ok bool) {
	_, list, ok := strings.Cut(rule, ":")
	for _, word := range ruleWord.FindAllString(list, -1) {
		if word != `\` {
			names = append(names, ruleQuote.Replace(word))
		}
	}
	return names, ok
}

// fetch copies in a header: the user's own if there is one, else ours. If there is neither, the compiler will say so.
// The list does not tell who included it, so every file so far is tried.
func (w *workspace) fetch(name string) error {
	if w.find(name) != nil {
		return nil
	}
	for _, includer := range w.files {
		target := path.Join(path.Dir(includer.name), name)
		if w.find(target) != nil || !inside(target) {
			continue
		}
		if source, err := includer.source.Include(name); err == nil {
			return w.add(&file{name: target, source: source})
		}
	}
	for _, own := range headerNames() {
		if strings.EqualFold(own, name) {
			text, err := headers.ReadFile("include/" + own)
			if err != nil {
				return err
			}
			return w.add(&file{name: name, source: asm.NewSource("<"+own+">", string(text)), ours: true})
		}
	}
	return nil
}

func headerNames() []string {
	names, _ := fs.Glob(headers, "include/*.h") // the pattern is valid
	for i := range names {
		names[i] = path.Base(names[i])
	}
	return names
}

// mention finds the line that names a file.
func (w *workspace) mention(name string) asm.Pos {
	for _, f := range w.files {
		for i, line := range f.source.Lines() {
			if column := strings.Index(line, name); column >= 0 {
				return asm.Pos{Source: f.source, Line: i + 1, Column: column + 1}
			}
		}
	}
	return asm.Pos{Source: w.main}
}

func (w *workspace) lineMap() gnu.LineMap {
	lines := gnu.LineMap{Main: w.main, Files: map[string]*asm.Source{}}
	for _, f := range w.files {
		if !f.ours {
			lines.Files[f.name], lines.Files["./"+f.name] = f.source, f.source
		}
	}
	return lines
}

// quotedOrOddSpace matches comments and literals, and a no-break space outside them, in UTF-8 or Windows-1252.
var quotedOrOddSpace = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*'|[^\x00-\x7f]`)

// plainSpaces replaces the no-break spaces of text that was pasted from a handout.
func plainSpaces(source *asm.Source, log *asm.Log) string {
	if strings.IndexByte(source.Text, 0xa0) < 0 {
		return source.Text
	}
	text, warned := []byte(source.Text), false
	for _, match := range quotedOrOddSpace.FindAllIndex(text, -1) {
		if found := source.Text[match[0]:match[1]]; found != "\u00a0" && found != "\xa0" {
			continue
		}
		copy(text[match[0]:match[1]], "  ")
		if !warned {
			warned = true
			log.Warnf(asm.Pos{Source: source, Line: 1 + strings.Count(source.Text[:match[0]], "\n")}, "this line has a no-break space, which gcc would refuse").
				WithHint("it comes with text pasted from a document: type an ordinary space")
		}
	}
	return string(text)
}
