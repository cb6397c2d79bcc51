// Package intake sorts what an LMS hands an instructor into students and their attempts.
// Only names are read at first. A student's files are inflated, in memory and within limits, when their turn comes.
package intake

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"perf/internal/asm"
	"perf/internal/result"
)

// Class is the students found in some downloads. It must be closed.
type Class struct {
	Students map[string]*Student
	Strays   []result.File

	Options
	archives []io.Closer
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
	Upload string // the start of a name that Canvas takes back as feedback
	Notes  []string

	key     string
	entries []entry
	renamed bool // the LMS numbers repeated uploads
	unnamed bool // the file is named after the student
}

// entry is a file that has not been read.
type entry struct {
	name string // with slashes
	open func() (io.ReadCloser, error)
}

func (e entry) as(name string) entry { return entry{name, e.open} }

// Read takes zip files, folders and single files.
func Read(paths []string, options Options) (*Class, error) {
	c := &Class{Students: map[string]*Student{}, Options: options}
	for i, path := range paths {
		d, err := c.list(path)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("cannot read %s: %w", path, withoutPath(err)), c.Close())
		}
		d.Class, d.number = c, i
		d.sort()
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

func (c *Class) list(name string) (*download, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(absolute)
	switch base := clean(filepath.Base(absolute), false); {
	case err != nil:
		return nil, err
	case info.IsDir():
		entries, err := c.listFolder(absolute)
		return &download{name: base, entries: entries}, err
	case !isZip(base):
		open := func() (io.ReadCloser, error) { return os.Open(absolute) }
		return &download{name: clean(filepath.Base(filepath.Dir(absolute)), false), entries: []entry{{base, open}}}, nil
	default:
		archive, err := zip.OpenReader(absolute)
		if archive == nil {
			return nil, fmt.Errorf("it is not a whole zip archive (%w): download it again", err)
		}
		c.archives = append(c.archives, archive)
		return &download{name: stem(base), archive: true, entries: listArchive(&archive.Reader)}, nil
	}
}

func (c *Class) listFolder(folder string) (entries []entry, err error) {
	skip, _ := os.Stat(c.Skip) // it need not exist
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, found fs.DirEntry, err error) error {
		open := func() (io.ReadCloser, error) { return os.Open(filepath.Join(folder, name)) }
		switch {
		case err != nil && name == ".":
			return err
		case err != nil:
			open = func() (io.ReadCloser, error) { return nil, err }
		case found.IsDir():
			if info, err := found.Info(); err == nil && os.SameFile(info, skip) || isClutter(name) {
				return fs.SkipDir
			}
			// A student's empty folder must still make them known.
			if inside, err := os.ReadDir(filepath.Join(folder, name)); err != nil || len(inside) > 0 || name == "." {
				return nil
			}
			name, open = name+"/.", func() (io.ReadCloser, error) { return nil, errEmptyFolder }
		case !found.Type().IsRegular():
			open = func() (io.ReadCloser, error) { return nil, errLink }
		}
		entries = append(entries, entry{norm.NFC.String(asm.Printable(name)), open})
		return nil
	})
	return entries, err
}

var (
	errLink        = errors.New("it is a link or a device, which is never followed")
	errEmptyFolder = errors.New("it is an empty folder")
)

func listArchive(archive *zip.Reader) (entries []entry) {
	for _, file := range archive.File {
		e := entry{clean(file.Name, file.NonUTF8), file.Open}
		switch {
		case strings.HasSuffix(file.Name, "/"), strings.HasSuffix(file.Name, `\`), isClutter(e.name):
			continue
		case !file.Mode().IsRegular():
			e.open = func() (io.ReadCloser, error) { return nil, errLink }
		case file.Flags&1 != 0:
			e.open = func() (io.ReadCloser, error) { return nil, errors.New("it is locked with a password") }
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(x, y entry) int { return cmp.Compare(x.name, y.name) })
	return entries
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
		s.Attempts = slices.Insert(s.Attempts, i, &Attempt{key: key})
	}
	return s.Attempts[i]
}

func (a *Attempt) add(e entry) { a.entries = append(a.entries, e) }

func (d *download) stray(e entry, why string) {
	d.Strays = append(d.Strays, result.File{Name: e.name, Fate: why})
}

func (d *download) sort() {
	d.entries = slices.DeleteFunc(d.entries, func(e entry) bool { return isClutter(e.name) })
	// The layout that fits most names wins, since a student can name their own files to fit another.
	best, most := layouts[0], 0
	for _, l := range layouts {
		if fitting := len(d.entries) - len(d.each(l.names, func(entry, []string) bool { return true })); fitting > most {
			best, most = l, fitting
		}
	}
	if 3*most >= len(d.entries) {
		if unclaimed := best.sort(d); len(unclaimed) < len(d.entries) {
			for _, e := range unclaimed {
				d.stray(e, "its name fits no student of this download")
			}
			return
		}
	}
	d.sortPlain()
}

// sortPlain takes a folder for each student, a file for each, or one student's own folder.
func (d *download) sortPlain() {
	expectedAt := func(depth int) bool {
		return slices.ContainsFunc(d.entries, func(e entry) bool { return strings.Count(e.name, "/") == depth && d.isExpected(e.name) })
	}
	if expectedAt(0) && !expectedAt(1) {
		d.attempt(d.name, "", "").entries = d.entries
		return
	}
	wrapper := ""
	if top, ok := sharedFolder(d.entries); ok && d.archive && !expectedAt(1) {
		wrapper = top + "/"
	}
	for _, e := range d.entries {
		switch id, name, inFolder := strings.Cut(strings.TrimPrefix(e.name, wrapper), "/"); {
		case inFolder:
			d.attempt(id, "", "").add(e.as(name))
		case d.isExpected(id) || isPaperwork(id) || stem(id) == "":
			d.stray(e, "it is in no student's folder, and not named after one")
		default:
			a := d.attempt(stem(id), "", "")
			a.add(e.as(id))
			a.unnamed = !isZip(id)
		}
	}
}

func (d *download) isExpected(name string) bool {
	return slices.ContainsFunc(d.Expected, func(expected string) bool { return strings.EqualFold(path.Base(name), expected) })
}

func sharedFolder(entries []entry) (string, bool) {
	if len(entries) == 0 {
		return "", false
	}
	top, _, _ := strings.Cut(entries[0].name, "/")
	return top, !slices.ContainsFunc(entries, func(e entry) bool { return !strings.HasPrefix(e.name, top+"/") })
}
