package lab

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"perf/internal/asm"
	"perf/internal/result"
)

const (
	dataFolder    = "files"
	handoutFolder = "handout"
	exportedName  = "exported.json"
)

// partsLock guards every lab's list of parts: a script may read a file while a case runs.
var partsLock sync.Mutex

func (l *Lab) has(file string) bool {
	_, err := fs.Stat(l.Folder, file)
	return err == nil
}

// addPart reports whether the file is new to the lab.
func (l *Lab) addPart(file string) bool {
	partsLock.Lock()
	defer partsLock.Unlock()
	known := l.parts[file]
	l.parts[file] = true
	return !known
}

func (l *Lab) open(file string) (*asm.Source, error) {
	source, err := asm.Open(l.Folder, file, l.pathOf(file))
	if err == nil {
		l.addPart(file)
	}
	return source, err
}

var includeDirective = regexp.MustCompile(`(?im)^[ \t]*[.#]?[ \t]*inc(?:lude|bin)[ \t]+["<]?([^"<>\s;]+)`)

// openAssembly also counts what a source includes among the lab's parts.
func (l *Lab) openAssembly(file string) (*asm.Source, error) {
	source, err := l.open(file)
	if err == nil {
		l.addIncluded(file)
	}
	return source, err
}

func (l *Lab) addIncluded(file string) {
	text, _ := asm.ReadFile(l.Folder, file) // the assembler reports what cannot be read
	for _, match := range includeDirective.FindAllSubmatch(text, -1) {
		if included := path.Join(path.Dir(file), string(match[1])); l.has(included) && l.addPart(included) {
			l.addIncluded(included)
		}
	}
}

// Files returns all that the lab needs to run, by name. Whatever else lies in its folder is left out.
func (l *Lab) Files() (map[string][]byte, error) {
	if _, err := l.Cases(); err != nil {
		return nil, err
	}
	return l.filesWith(dataFolder)
}

func (l *Lab) filesWith(folders ...string) (files map[string][]byte, err error) {
	names := maps.Clone(l.parts)
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return !l.has(folder) }) {
		if err := fs.WalkDir(l.Folder, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names[name] = true
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	files = map[string][]byte{}
	for name := range names {
		if files[name], err = asm.ReadFile(l.Folder, name); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", l.pathOf(name), err)
		}
	}
	return files, nil
}

// Hash identifies files by their names and contents. Line ends do not matter, since version control changes them.
func Hash(files map[string][]byte) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(bytes.ReplaceAll(files[name], []byte("\r\n"), []byte("\n"))))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Export returns the students' copy of a lab. public is its [Lab.Public], which has learnt from the reference.
func (l *Lab) Export(public *Lab) (map[string][]byte, error) {
	all, err := l.Cases()
	if err != nil {
		return nil, err
	}
	visible, err := public.Cases()
	if err != nil {
		return nil, err
	}
	if last := visible[len(visible)-1]; last.Hidden {
		return nil, last.blame(fmt.Errorf("students could read the hidden case %s here: move it to %s", last.Name, staffScript))
	}
	files, err := public.filesWith(dataFolder, handoutFolder)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		isSolution := func(source *asm.Source) bool { return source.Name == l.pathOf(name) }
		if strings.HasPrefix(name, privateFolder+"/") || slices.ContainsFunc(l.Solution, isSolution) {
			return nil, l.blame(fmt.Errorf("the public part of the lab uses %s, which students must not get", name))
		}
	}
	if known := public.known; len(all) > len(visible) || len(known.Answers)+len(known.Figures) > 0 {
		var stored bytes.Buffer
		known.Format = format
		err = result.WriteJSON(&stored, known)
		files[exportedName] = stored.Bytes()
	}
	return files, err
}

// hiddenGroups lists the groups of the staff's own cases.
func (l *Lab) hiddenGroups() ([]string, error) {
	cases, err := l.draw(l.hidden, l.seed)
	var groups []string
	for _, c := range cases {
		groups = append(groups, c.Group)
	}
	slices.Sort(groups)
	return slices.Compact(groups), err
}

func (l *Lab) readExported() error {
	if !l.has(exportedName) {
		return nil
	}
	source, err := l.open(exportedName)
	if err != nil {
		return err
	}
	if err = json.Unmarshal([]byte(source.Text), l.known); err == nil && l.known.Format > format {
		err = fmt.Errorf("it is in format %d, and this perf reads up to %d: get a newer one", l.known.Format, format)
	}
	for _, figure := range l.known.Figures {
		if figure.Denominator == 0 {
			err = errors.New("a figure has no denominator")
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	return nil
}
