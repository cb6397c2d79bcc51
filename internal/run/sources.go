package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/guest"
	"perf/internal/guest/all"
)

// OpenFiles reads the files that a user named. Their includes may reach what lies under the current folder,
// if they do themselves, and otherwise what lies under their own.
func OpenFiles(paths []string) ([]*asm.Source, error) {
	var sources []*asm.Source
	for _, path := range paths {
		folder, file, err := confine(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		source, err := OpenSource(folder, file, filepath.ToSlash(path))
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// OpenSource reads text, or machine code if the name says so.
func OpenSource(folder fs.FS, file, name string) (*asm.Source, error) {
	if guestOfObject(name) != nil {
		return asm.OpenObject(folder, file, name)
	}
	return asm.Open(folder, file, name)
}

func confine(path string) (folder fs.FS, file string, err error) {
	path, err = realPath(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return nil, "", err
	}
	top, file := filepath.Split(path)
	if here, err := realPath("."); err == nil {
		if below, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(below) {
			top, file = here, below
		}
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, "", err
	}
	return root.FS(), filepath.ToSlash(file), nil
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func guestOfObject(name string) guest.Guest {
	return findGuest(func(info *guest.Info) bool {
		return slices.Contains(info.ObjectFiles, strings.ToLower(filepath.Ext(name)))
	})
}

func findGuest(matches func(*guest.Info) bool) guest.Guest {
	for _, g := range all.Guests {
		if matches(g.Info()) {
			return g
		}
	}
	return nil
}

// ISAs lists the guests' names.
func ISAs() []string {
	var names []string
	for _, g := range all.Guests {
		names = append(names, g.Info().Name)
	}
	return names
}

// Guest finds a guest by name.
func Guest(isa string) (guest.Guest, error) {
	if g := findGuest(func(info *guest.Info) bool { return info.Name == isa }); g != nil {
		return g, nil
	}
	return nil, fmt.Errorf("there is no instruction set %q; there are %s", isa, strings.Join(ISAs(), ", "))
}

// Recognize tells the guest from the text, since .asm and .s say nothing.
func Recognize(sources []*asm.Source) (guest.Guest, error) {
	var best guest.Guest
	most, tied := 0, false
	for _, g := range all.Guests {
		score := 0
		for _, source := range sources {
			if source.Object {
				return guestOfObject(source.Name), nil
			}
			score += g.Recognize(source)
		}
		if score >= most {
			best, most, tied = g, score, score == most
		}
	}
	if !tied {
		return best, nil
	}
	pos := asm.Pos{Source: sources[0]}
	pos.Line = 1 + slices.IndexFunc(pos.Source.Lines(), func(line string) bool { return strings.TrimSpace(line) != "" })
	if pos.Line == 0 {
		return nil, fmt.Errorf("%s is empty", pos)
	}
	cause := "no line is an instruction of any processor that perf knows"
	if most > 0 {
		cause = "it could be for more than one processor"
	}
	return nil, fmt.Errorf("%s: cannot tell what assembly this is, starting with %.40q: %s; name it with --isa %s",
		pos, strings.TrimSpace(pos.Text()), cause, strings.Join(ISAs(), "|"))
}
