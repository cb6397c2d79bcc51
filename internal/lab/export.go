package lab

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/source"
)

// Export returns the students' copy of a lab. public is its [Lab.Public], with its key.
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
		return nil, last.Blame(fmt.Errorf("students could read the hidden case %s here: move it to %s", last.Name, staffScript))
	}
	files, err := public.filesWith(dataFolder, handoutFolder)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		isSolution := func(src *source.File) bool { return src.Name == l.pathOf(name) }
		if strings.HasPrefix(name, privateFolder+"/") || slices.ContainsFunc(l.Solution, isSolution) {
			return nil, l.Blame(fmt.Errorf("the public part of the lab uses %s, which students must not get", name))
		}
	}
	if key := public.key; len(all) > len(visible) || len(key.Answers)+len(key.Figures) > 0 {
		var stored bytes.Buffer
		key.Format = format
		err = result.WriteJSON(&stored, key)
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
	src, err := l.open(exportedName)
	if err != nil {
		return err
	}
	if err = json.Unmarshal([]byte(src.Text), &l.key); err == nil {
		err = result.CheckVersion("format", l.key.Format, format)
	}
	for _, figure := range l.key.Figures {
		if figure.Denominator == 0 {
			err = errors.New("a figure has no denominator")
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", src.Name, err)
	}
	return nil
}

// Public loads the lab again as students get it, with no private seed and none of the staff's cases, but with the reference to make its key from.
func (l *Lab) Public() (*Lab, error) {
	public, err := loadScripts(l.Folder, l.Reference, false)
	if err == nil && l.has(staffScript) {
		public.Solution = l.Solution
		public.key.HiddenGroups, err = l.hiddenGroups()
	}
	return public, err
}
