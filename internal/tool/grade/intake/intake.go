// Package intake sorts what an LMS hands an instructor into students and their attempts.
// Only names are read at first. A student's files are inflated, in memory and within limits, when their turn comes.
package intake

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"perf/internal/result"
)

// Class is the students found in some downloads. It must be closed.
type Class struct {
	Students map[string]*Student
	Strays   []result.File

	Options
	archives  []io.Closer
	downloads []*download
	known     func(id string) bool // nil until there is a list of people
}

// Options say what is known beforehand.
type Options struct {
	Expected []string // the names that the lab asks for
	Skip     string   // a folder that holds no submissions, such as the one for the results
}

// Student is a person's attempts, in the order of the downloads and then of time.
type Student struct {
	ID, Name string
	Attempts []*Attempt
}

// Attempt is what a student handed in at one time.
type Attempt struct {
	result.When
	From   result.Origin
	Upload string // the start of a name that Canvas takes back as feedback
	Notes  []string

	key     string
	entries []entry
	renamed bool // the LMS is Canvas, which numbers repeated uploads
	unnamed bool // the file is named after the student
}

// entry is a file that has not been read.
type entry struct {
	name   string // with slashes
	listed string // its name in the download
	open   func() (io.ReadCloser, error)
}

func newEntry(name string, open func() (io.ReadCloser, error)) entry { return entry{name, name, open} }

func (e entry) as(name string) entry { return entry{name, e.listed, e.open} }

// Read takes archives, folders and single files.
func Read(paths []string, options Options) (*Class, error) {
	c := &Class{Students: map[string]*Student{}, Options: options}
	for i, path := range paths {
		d, err := c.list(path)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cannot read %s: %w", path, withoutPath(err)), c.Close())
		}
		d.Class, d.number = c, i
		d.sort()
		c.downloads = append(c.downloads, d)
	}
	return c, nil
}

// Close closes the archives.
func (c *Class) Close() (err error) {
	for _, archive := range c.archives {
		err = errors.Join(err, archive.Close())
	}
	return err
}

// IDs lists the students in order.
func (c *Class) IDs() []string { return slices.Sorted(maps.Keys(c.Students)) }

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// download is one of the paths that the instructor named.
type download struct {
	*Class
	number  int
	name    string // of the folder or the archive
	archive bool
	entries []entry
}

// attempt finds or starts an attempt. Its key tells it from the student's others in this download.
func (d *download) attempt(id, name, key string) *Attempt {
	s := d.Students[id]
	if s == nil {
		s = &Student{ID: id}
		d.Students[id] = s
	}
	s.Name, key = cmp.Or(s.Name, name), fmt.Sprintf("%09d %s", d.number, key)
	i, found := slices.BinarySearchFunc(s.Attempts, key, func(a *Attempt, key string) int { return cmp.Compare(a.key, key) })
	if !found {
		s.Attempts = slices.Insert(s.Attempts, i, &Attempt{key: key, From: result.Origin{Name: name}})
	}
	return s.Attempts[i]
}

func (a *Attempt) add(e entry) { a.entries = append(a.entries, e) }

func (d *download) stray(e entry, why string) {
	d.Strays = append(d.Strays, result.File{Name: e.name, Fate: why})
}

func (a *Attempt) note(text string) {
	if text != "" && !slices.Contains(a.Notes, text) {
		a.Notes = append(a.Notes, text)
	}
}
