package reports_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/source"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/job"
	"perf/reports"
)

const markup = `</code></svg></title><img src=x id=injected onerror=alert(1)>"'&amp;`

func execute(t testing.TB, sources ...*source.File) *result.Result {
	t.Helper()
	r, err := job.Job{Program: run.Program{Sources: sources}}.Run(t.Context(), run.Instruments{Detailed: true})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func win(t *testing.T, variant string) *result.Result {
	t.Helper()
	text := guesttest.Open(t, testkit.Root("benchmarks", "m68k", "win"), variant+".s")[0].Text
	return execute(t, source.New(variant+markup, strings.Replace(text, "| row", "| "+markup, 1)))
}

func evaluate[T any](expression string, into *T) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, target *chromedp.Target) (err error) {
		*into, err = chromedp.Evaluate[T](expression)(ctx, target)
		return err
	})
}

// shown reads the text that an element shows.
func shown(selector string, into *string) chromedp.Action[chromedp.Void] {
	return evaluate(fmt.Sprintf("document.querySelector(%q).innerText", selector), into)
}

// browse opens a page with its scripts off, and fails at any complaint of the browser's or any request for more.
func browse(t *testing.T, write func(io.Writer) error, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	browseWithScripts(t, false, write, actions...)
}

// browseWithScripts can also let a page have, and run, the one script at its end.
func browseWithScripts(t *testing.T, scripts bool, write func(io.Writer) error, actions ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	var page bytes.Buffer
	path := filepath.Join(t.TempDir(), "page.html")
	if err := write(&page); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	defer stopBrowser()

	var lock sync.Mutex
	var complaints []string
	loads := 0
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *log.EventEntryAdded:
			complaints = append(complaints, event.Entry.Text)
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, event.ExceptionDetails.Text)
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; strings.HasSuffix(url, "/page.html") {
				loads++
			} else if !strings.HasPrefix(url, "data:") {
				complaints = append(complaints, "a request for "+url)
			}
		}
	}))
	defer closeTab()
	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !scripts}); err != nil {
		t.Fatal(err)
	}
	var injected, overflows bool
	if err := chromedp.Do(ctx,
		chromedp.Navigate("file://"+filepath.ToSlash(path)), chromedp.Steps(actions...),
		evaluate(fmt.Sprintf(`document.querySelectorAll("#injected, script").length > Number(%v)`, scripts), &injected),
		chromedp.EmulateViewport(375, 700), evaluate(`[document.documentElement, ...document.querySelectorAll(".source, .advice, .scroll:not(.diagram)")]
			.some(e => e.scrollWidth > e.clientWidth + 1)`, &overflows),
	); err != nil {
		t.Fatal(err)
	}
	lock.Lock()
	defer lock.Unlock()
	if loads != 1 {
		t.Errorf("the page was seen to load %d times, so other requests could go unseen", loads)
	}
	if len(complaints) > 0 || injected || overflows {
		t.Errorf("complaints %q; markup got in: %v; too wide for a phone: %v", complaints, injected, overflows)
	}
}

func TestReportInABrowser(t *testing.T) {
	r := win(t, "divide")
	const number = `(e => Number(e.textContent.replaceAll(/[,<]/g, "")))`
	var totals, lines []float64
	var closed, opened, heading string
	browse(t, func(w io.Writer) error { return reports.Page(w, r) },
		evaluate(`[...document.querySelectorAll("#metric, #cycles, #library")].map(`+number+`)`, &totals),
		evaluate(`[...document.querySelectorAll("summary.row .cycles")].map(`+number+`)`, &lines),
		shown("h1", &heading),
		shown("#f0l38", &closed),
		chromedp.Click(chromedp.CSS("#f0l38 summary")),
		shown("#f0l38", &opened),
	)
	var sum float64
	for _, cycles := range lines {
		sum += cycles
	}
	// Each number is rounded to a tenth.
	if math.Abs(totals[0]-r.Metric.Value) > 0.05 || math.Abs(totals[1]+totals[2]-totals[0]) > 0.2 || math.Abs(sum-totals[1]) > 0.1*float64(len(lines)) {
		t.Errorf("the lab's figure is %v; the page has %v for it, the code and the library, and its lines add up to %v", r.Metric.Value, totals, sum)
	}
	const why = "76 base + 60 bits of the quotient + 4 addressing mode"
	if strings.Contains(closed, why) || !strings.Contains(opened, why) || !strings.Contains(closed, markup) || heading != "divide"+markup {
		t.Errorf("under %q, line 38 is %q, and opened %q", heading, closed, opened)
	}
}

func TestComparisonInABrowser(t *testing.T) {
	series := []reports.Series{{Result: win(t, "divide"), Label: "<img id=injected>"}, {Result: win(t, "mask")}}
	reports.Label(series)
	comparison, err := reports.Compare(series)
	if err != nil {
		t.Fatal(err)
	}
	var figure, dearer string
	browse(t, comparison.Page,
		evaluate(`document.querySelector("figure svg").textContent`, &figure), shown(".diff .more", &dearer))
	if !strings.Contains(figure, "<img id=injected>") || !strings.Contains(dearer, "divu #4,%d3 | "+markup) {
		t.Errorf("the figure says %q, and the first dearer line is %q", figure, dearer)
	}
}

func TestFailuresAndScreenInABrowser(t *testing.T) {
	var failure string
	wrong := execute(t, source.New(markup, "win: moveq #0,%d0; rts"))
	wrong.Replay = "perf run " + result.Quote(markup)
	browse(t, func(w io.Writer) error { return reports.Page(w, wrong) }, shown(".case", &failure))
	if !strings.Contains(failure, "win returned false, expected true") || !strings.Contains(failure, "--case row_set_bit") {
		t.Errorf("the first failure is %q", failure)
	}

	var caption string
	var widths []int
	drawn := execute(t, source.New("t.asm", ".ORIG x3000\nSTI R6, AT\nSTI R6, AT\nHALT\nAT .FILL xC001\n.END"))
	browse(t, func(w io.Writer) error { return reports.Page(w, drawn) },
		shown("#screen", &caption), evaluate(`[...document.images].map(i => i.naturalWidth)`, &widths))
	if !strings.Contains(caption, "never 15,871 once 0 twice 1") || fmt.Sprint(widths) != "[128 128]" {
		t.Errorf("the screen says %q, with pictures %v wide", caption, widths)
	}
}

func BenchmarkReportOf5000Lines(b *testing.B) {
	src := "main: moveq #9,%d7\n1:\n" + strings.Repeat("add.w %d1,%d0\nmove.l %d0,-(%sp) | a comment\nmulu (%sp)+,%d1\naddq.l #2,%sp\n", 1250) + "dbra %d7,1b\nrts"
	for b.Loop() {
		if err := reports.Page(io.Discard, execute(b, source.New("t.s", src))); err != nil {
			b.Fatal(err)
		}
	}
}
