// Package author has what an instructor needs to write a lab: a start, a check, and the copy for students.
package author

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"text/template"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/run"
	"perf/labs"
)

//go:embed starter
var starters embed.FS

// Files are a folder's contents, by name.
type Files map[string][]byte

// starter fills in the templates. The guest supplies Call, and the solutions.
type starter struct {
	Name, ISA, Dialect, Extension, Call string
	Seed                                uint64
}

func newSeed() uint64 { return 1 + rand.Uint64N(1<<53) }

// nameAfter names a lab after its folder, as a script would write it.
func nameAfter(folder string) string {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return strconv.Quote(filepath.Base(folder))
}

// Starter returns a working lab, "sum an array", for a guest. It has a private seed of its own.
// A dialect, unless it is "", is the one that the lab's programs must be written in.
func Starter(folder, isa, dialect string) (Files, error) {
	g, err := run.Guest(isa)
	if err != nil {
		return nil, err
	}
	if dialects := g.Info().Dialects; dialect != "" && !slices.Contains(dialects, dialect) {
		return nil, fmt.Errorf("%s has no dialect %q: its dialects are %s", isa, dialect, cmp.Or(strings.Join(dialects, ", "), "none"))
	}
	own, err := readAll(g.Info().Starter, "starter")
	if err != nil {
		return nil, err
	}
	s := starter{Name: nameAfter(folder), ISA: isa, Dialect: dialect, Call: string(own["call.star"]), Seed: newSeed()}
	if solutions, err := readAll(g.Info().Starter, path.Join("starter", dialect)); err == nil && dialect != "" {
		own = solutions
	}
	maps.DeleteFunc(own, func(name string, _ []byte) bool { return name == "call.star" || path.Dir(name) != "." })
	files := Files{}
	for name, contents := range own {
		files[path.Join("private", name)], s.Extension = contents, path.Ext(name)
	}
	return files, fillIn(files, "sum", s)
}

// fillIn adds a lab's two scripts, from the templates in a folder of starters.
func fillIn(files Files, folder string, values any) error {
	templates := template.Must(template.ParseFS(starters, path.Join("starter", folder, "*.tmpl")))
	for _, name := range []string{"lab.star", "private/staff.star"} {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, path.Base(name)+".tmpl", values); err != nil {
			return err
		}
		files[name] = text.Bytes()
	}
	return nil
}

// Copy returns a built-in lab, to be changed. It gets a name of its own, or feedback would tell students to run the original.
func Copy(folder, name string) (Files, error) {
	l, err := lab.OpenBuiltin(name)
	if err != nil {
		return nil, err
	}
	files, err := readAll(labs.FS, name)
	files["lab.star"] = bytes.Replace(files["lab.star"], []byte("name = "+strconv.Quote(name)), []byte("name = "+nameAfter(folder)), 1)
	seed := ""
	if l.Seeded() {
		seed = fmt.Sprintf("    seed = %d,\n", newSeed())
	}
	files["private/staff.star"] = fmt.Appendf(nil, "# Students never get this folder. Put your solution here, and name it.\n\nstaff(\n%s    # reference = \"solution.s\",\n)\n", seed)
	return files, err
}

func readAll(from fs.FS, folder string) (Files, error) {
	files := Files{}
	err := fs.WalkDir(from, folder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, folder+"/")], err = fs.ReadFile(from, name)
		}
		return err
	})
	return files, err
}

// Export returns the students' copy of a lab.
func Export(ctx context.Context, l *lab.Lab) (Files, error) {
	public, err := l.Public()
	if err == nil {
		public, err = judge.Prepare(ctx, public)
	}
	if err != nil {
		return nil, err
	}
	return l.Export(public)
}

// Names lists the files in order.
func (f Files) Names() []string { return slices.Sorted(maps.Keys(f)) }

func (f Files) folder() fs.FS {
	folder := fstest.MapFS{}
	for name, contents := range f {
		folder[name] = &fstest.MapFile{Data: contents}
	}
	return folder
}

// Write makes a folder of the files. It never writes among others, which could be overwritten or handed out by mistake.
func (f Files) Write(folder string) error {
	if entries, err := os.ReadDir(folder); len(entries) > 0 {
		return fmt.Errorf("the folder %s is not empty: name a new one", folder)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.CopyFS(folder, f.folder())
}
