package debug

import (
	"os"
	"slices"
	"strings"
	"testing"

	"perf/internal/lab"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/author"
	"perf/internal/tool/job"
)

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func jobOf(name, text string, settings ...string) job.Job {
	j := job.Job{Program: run.Program{Sources: []*source.File{source.New(name, text)}}, Input: run.Input{Seed: run.DefaultSeed}}
	j.Options.Settings = map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		j.Options.Settings[name] = value
	}
	return j
}

func start(t testing.TB, j job.Job, options Options, input Recording) *Session {
	t.Helper()
	target, err := Open(t.Context(), j, options)
	if err != nil || target.Program == nil {
		t.Fatalf("it does not open: %v %+v", err, target)
	}
	s, err := Start(target, input)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { guesttest.Close(t, s) })
	return s
}

// lineWith finds the one line of a session's first file that has some text.
func lineWith(t testing.TB, s *Session, text string) Place {
	t.Helper()
	file := s.Target.Sources[0]
	before, _, found := strings.Cut(file.Text, text)
	if !found {
		t.Fatalf("no line has %q", text)
	}
	return Place{file.Name, 1 + strings.Count(before, "\n")}
}

func expectAt(t *testing.T, s *Session, kind ReasonKind, text string) {
	t.Helper()
	if want := lineWith(t, s, text); s.Why.Kind != kind || s.Here() != want {
		t.Fatalf("it is at %v for the reason %+v, and should be at %v (%s) for the reason %d", s.Here(), s.Why, want, text, kind)
	}
}

func register(t testing.TB, s *Session, name string) Spot {
	t.Helper()
	reg, err := s.Register(name)
	if err != nil {
		t.Fatal(err)
	}
	return Spot{Kind: Register, Reg: reg}
}

func variable(t testing.TB, s *Session, name string) Spot {
	t.Helper()
	v, ok := s.Inspector().Variable(name)
	if !ok {
		t.Fatalf("there is no variable %s", name)
	}
	return Spot{Kind: Cell, Address: v.Address, Size: v.Type.Size}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// starterJob is the wrong solution of a guest's starter lab.
func starterJob(t *testing.T, isa string) job.Job {
	t.Helper()
	folder := t.TempDir()
	files, err := author.Starter(folder, isa, "")
	must(t, err)
	must(t, files.Write(folder))
	wrong := files.Names()[slices.IndexFunc(files.Names(), func(name string) bool { return strings.Contains(name, "skips-last") })]
	j := jobOf(wrong, string(files[wrong]))
	j.Lab, err = lab.Open(folder)
	must(t, err)
	return j
}
