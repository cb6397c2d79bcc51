package grade_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"perf/internal/lab"
	"perf/internal/testkit"
	"perf/internal/tool/grade"
	"perf/internal/tool/grade/output"
)

// typeMark saves the results' own sheet with a mark for style, as a person would. It reports false if there is no sheet.
func typeMark(out, id string, points int, comment string) bool {
	path := filepath.Join(out, output.MarksSheet)
	sheet, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	row := regexp.MustCompile(`(?m)^` + id + `,,style,[^,]*,10,[^,]*,`)
	must(0, os.WriteFile(path, row.ReplaceAll(sheet, fmt.Appendf(nil, "%s,,style,%d,10,%s,", id, points, comment)), 0o600)) //nolint:gosec // the test's own folder
	return true
}

func TestAMarkSavedDuringARunIsKept(t *testing.T) {
	folder, download := doubling(t, withStyle), []string{files{"ada.s": doubler(0)}.folder(t)}
	out := run(t, folder, grade.Request{Paths: download}).out
	c := run(t, folder, grade.Request{Paths: download, Out: out, Progress: func(int, int) { typeMark(out, "ada", 7, "") }})
	if got := c.item("ada", "style").Shown(); got != "7" {
		t.Errorf("a mark saved while grading is %s", got)
	}
	c = run(t, folder, grade.Request{Out: out, Committing: func() { typeMark(out, "ada", 8, "") }})
	if !strings.Contains(fmt.Sprint(c.Notes), "unmerged-marks-001.csv, and the next run merges it") {
		t.Errorf("the notes are %q", c.Notes)
	}
	c = run(t, folder, grade.Request{Out: out})
	if got, left := c.item("ada", "style").Shown(), must(filepath.Glob(filepath.Join(out, "staff", "unmerged*"))); got != "8" || len(left) > 0 {
		t.Errorf("a mark saved at the last moment is %s, and %v are left", got, left)
	}
}

// TestRunToBeKilled is the other process of [TestNothingTypedIsLost]. It kills itself, so many microseconds into its commit.
func TestRunToBeKilled(t *testing.T) {
	arguments := strings.Split(os.Getenv("PERF_TEST_KILLED"), "\n")
	if len(arguments) != 4 {
		t.Skip("only another test runs this")
	}
	run(t, arguments[0], grade.Request{Paths: arguments[1:2], Out: arguments[2], Committing: func() {
		time.AfterFunc(must(time.ParseDuration(arguments[3])), func() { _ = must(os.FindProcess(os.Getpid())).Kill() })
	}})
}

func TestNothingTypedIsLost(t *testing.T) {
	testkit.Slow(t)
	ids := []string{"ada", "bo", "cy"}
	folder, download := doubling(t, withStyle), files{"ada.s": doubler(0), "bo.s": doubler(1), "cy.s": doubler(2)}.folder(t)
	l := must(lab.Open(folder))
	for seed := range uint64(4) {
		random, out := rand.New(rand.NewPCG(seed, 18)), t.TempDir()
		kill := func() {
			other := exec.Command(os.Args[0], "-test.run=^TestRunToBeKilled$") //nolint:gosec // this test's own binary
			other.Env = append(os.Environ(), fmt.Sprintf("PERF_TEST_KILLED=%s\n%s\n%s\n%dus", folder, download, out, random.IntN(1500)))
			_ = other.Run() // it may or may not have ended first
		}
		kill() // even a first run
		run(t, folder, grade.Request{Paths: []string{download}, Out: out})

		// Each mark has a comment of its own. A person's marks for one student are merged before they give another.
		given := map[string]string{}
		serial := 0
		next := func() (id, comment string) {
			serial++
			return ids[random.IntN(len(ids))], fmt.Sprint("mark", serial)
		}
		pending := map[string]bool{}
		typeOne := func() {
			if id, comment := next(); typeMark(out, id, serial%11, comment) {
				given[id], pending[id] = comment, true
			}
		}
		check := func() {
			c := run(t, folder, grade.Request{Out: out})
			for id, want := range given {
				if got := c.item(id, "style").Comment; got != want {
					t.Fatalf("seed %d: %s has %q, want %q", seed, id, got, want)
				}
			}
			clear(pending)
		}
		for range 30 {
			request := grade.Request{Lab: l, Out: out, Paths: []string{download}, Workers: 1}
			switch random.IntN(8) {
			case 0:
				typeOne()
			case 1:
				request.Progress = func(int, int) { typeOne() }
				must(grade.Run(t.Context(), request))
			case 2:
				request.Committing = typeOne
				must(grade.Run(t.Context(), request))
			case 3:
				ctx, interrupt := context.WithCancel(t.Context())
				request.Progress = func(int, int) { typeOne(); interrupt() }
				if _, err := grade.Run(ctx, request); !errors.Is(err, grade.ErrInterrupted) {
					t.Fatal(err)
				}
			case 4:
				typeOne()
				kill()
			case 5:
				request.Progress = func(int, int) {
					if _, err := grade.Run(t.Context(), grade.Request{Lab: l, Out: out}); !errors.Is(err, output.ErrBusy) {
						t.Errorf("a second run gives %v", err)
					}
				}
				must(grade.Run(t.Context(), request))
			case 6: // merges at once, of which each that succeeds must count
				var runs sync.WaitGroup
				var lock sync.Mutex
				for _, id := range ids {
					if pending[id] {
						continue // two changes that differ are an error
					}
					_, comment := next()
					merge := grade.Request{Lab: l, Out: out, Sheets: []string{save(t, "m.csv", "id,item,points,comment\n"+id+",style,5,"+comment)}}
					runs.Go(func() {
						_, err := grade.Run(t.Context(), merge)
						lock.Lock()
						defer lock.Unlock()
						if err == nil {
							given[id] = comment
						} else if !errors.Is(err, output.ErrBusy) {
							t.Error(err)
						}
					})
				}
				runs.Wait()
			default:
				check()
			}
		}
		check()
	}
}
