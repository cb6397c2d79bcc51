package grade_test

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/testkit"
	"perf/internal/tool/grade"
)

type files map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(elements ...string) string { return string(must(os.ReadFile(filepath.Join(elements...)))) }

func win(name string) string { return read(testkit.Root("benchmarks", "m68k", "win", name)) }

func (f files) zipped() string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(must(archive.Create(name)).Write([]byte(f[name])))
	}
	must(0, archive.Close())
	return out.String()
}

func (f files) folder(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range f {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return folder
}

func (f files) download(t testing.TB) string { return save(t, "download.zip", f.zipped()) }

func save(t testing.TB, name, text string) string {
	return filepath.Join(files{name: text}.folder(t), name)
}

// contents reads a whole folder.
func contents(folder string) files {
	f := files{}
	must(0, filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			f[filepath.ToSlash(strings.TrimPrefix(path, folder)[1:])] = read(path)
		}
		return err
	}))
	return f
}

type class struct {
	*grade.Outcome
	out  string
	byID map[string]*result.Student
}

func run(t testing.TB, labName string, request grade.Request) class {
	t.Helper()
	if request.Lab = must(lab.Open(labName)); request.Out == "" {
		request.Out = t.TempDir()
	}
	outcome, err := grade.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	c := class{outcome, request.Out, map[string]*result.Student{}}
	for _, s := range c.Students {
		c.byID[s.ID] = s
	}
	return c
}

func (c class) page(id string) string { return read(c.out, "feedback", c.byID[id].Page+".html") }

func (c class) item(id, name string) result.Item {
	items := c.byID[id].Items
	return items[slices.IndexFunc(items, func(it result.Item) bool { return it.Name == name })]
}

// doubling is a lab that costs next to nothing: double d0.
func doubling(t testing.TB, rubric string) string {
	t.Helper()
	f := files{"lab.star": `
def doubling(name, n, **more):
    return case(name, registers = {"d0": n}, about = "n is %d" % n, expect = expect(returns = 2 * n), **more)
lab(name = "double", isa = "m68k", call = "double", submit = ["double.s"], rubric = [` + rubric + `],
    cases = lambda random: [doubling("case%d" % i, 1 + random.below(1000), group = "all") for i in range(4)])`}
	return f.folder(t)
}

// doubler takes 24 cycles, and 4 more for each nop.
func doubler(nops int) string {
	return "double: add.l %d0,%d0\n" + strings.Repeat("nop\n", nops) + "rts\n"
}
