package intake

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"perf/internal/source"
)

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
	case isTar(base):
		entries, err := c.listTarFile(absolute)
		return &download{name: stem(base), archive: true, entries: entries}, err
	case hasExtension(base, closedArchives...):
		return nil, errClosedArchive
	case !isZip(base):
		open := func() (io.ReadCloser, error) { return os.Open(absolute) }
		return &download{name: clean(filepath.Base(filepath.Dir(absolute)), false), entries: []entry{newEntry(base, open)}}, nil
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
		entries = append(entries, newEntry(norm.NFC.String(source.Printable(name)), open))
		return nil
	})
	return entries, err
}

var (
	errLink          = errors.New("it is a link or a device, which is never followed")
	errClosedArchive = errors.New("only zip and tar archives can be opened")
	errEmptyFolder   = errors.New("it is an empty folder")
)

func listArchive(archive *zip.Reader) (entries []entry) {
	for _, file := range archive.File {
		e := newEntry(clean(file.Name, file.NonUTF8), file.Open)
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
