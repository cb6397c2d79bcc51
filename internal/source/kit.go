package source

import (
	"path"
	"slices"
	"strings"
)

// Kit is what a course supplies to be assembled as a part of the user's program, where a library is linked beside it.
type Kit struct {
	// Driver, if set, comes first. Includes are the names by which it includes the user's files.
	Driver   *File
	Includes []string

	// A header answers an include that the user's folder cannot, and a replacement one that it can too.
	Headers, Replacements []StandIn
}

// StandIn is a file that takes the place of those whose names fit a pattern.
type StandIn struct {
	Pattern string
	File    *File
}

// MatchName reports whether a file's name fits a pattern, in which only * and ? are special.
func MatchName(pattern, name string) bool {
	literal := strings.NewReplacer(`[`, `\[`, `\`, `\\`)
	matched, _ := path.Match(literal.Replace(pattern), name) // the pattern is valid
	return matched
}

// fittedKit is a kit for one assembly of one program.
type fittedKit struct {
	*Kit
	handedIn map[string]*File // by the name under which the driver includes it
}

// Fit returns the sources to assemble, and the user's own as they stand among them or are included by them.
// The files are copies, so a kit may be shared. A nil kit changes nothing.
func (k *Kit) Fit(sources []*File) (linked, own []*File) {
	if k == nil {
		return sources, sources
	}
	fitted := &fittedKit{Kit: k, handedIn: map[string]*File{}}
	for _, src := range sources {
		if replacement := fitted.standIn(k.Replacements, src.Name); replacement != nil {
			own = append(own, replacement)
		} else {
			own = append(own, fitted.adopt(src, false))
		}
	}
	if k.Driver == nil || len(own) == 0 {
		return own, own
	}
	linked = slices.Clone(own)
	for _, name := range k.Includes {
		// A misnamed file is still tested. An item of the rubric can ask for its name.
		named := slices.IndexFunc(sources, func(src *File) bool { return baseName(src.Name) == baseName(name) })
		included := own[max(named, 0)]
		fitted.handedIn[baseName(name)] = included
		linked = slices.DeleteFunc(linked, func(src *File) bool { return src == included })
	}
	return slices.Insert(linked, 0, fitted.adopt(k.Driver, true)), own
}

func baseName(name string) string { return strings.ToLower(path.Base(slashed(name))) }

func (k *fittedKit) adopt(src *File, supplied bool) *File {
	adopted := *src
	adopted.kit = k
	adopted.Supplied = supplied
	return &adopted
}

func (k *fittedKit) standIn(among []StandIn, name string) *File {
	for _, candidate := range among {
		if MatchName(strings.ToLower(candidate.Pattern), baseName(name)) {
			return k.adopt(candidate.File, true)
		}
	}
	return nil
}

func (k *fittedKit) include(includer *File, name string) (*File, error) {
	if handedIn := k.handedIn[baseName(name)]; handedIn != nil && includer.Supplied {
		return handedIn, nil
	}
	if replacement := k.standIn(k.Replacements, name); replacement != nil {
		return replacement, nil
	}
	if _, missing := includer.resolve(name); missing != nil {
		if header := k.standIn(k.Headers, name); header != nil {
			return header, nil
		}
	}
	included, err := includer.openBeside(name)
	if err != nil {
		return nil, err
	}
	return k.adopt(included, includer.Supplied), nil
}
