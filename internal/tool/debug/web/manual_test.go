package web

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"perf/internal/lab"
	"perf/internal/run"
	"perf/internal/testkit"
	"perf/internal/testkit/guesttest"
	"perf/internal/tool/debug/player"
	"perf/internal/tool/job"
)

var pictures = flag.String("pictures", "", "save the manual's pictures in this `folder`, as docs/images/redraw.sh does")

// picture saves what the tab shows, if pictures were asked for.
func (p tab) picture(name string) {
	if *pictures == "" {
		return
	}
	image, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	must(p.t, err)
	must(p.t, os.WriteFile(filepath.Join(*pictures, name), image, 0o600))
}

func readFile(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

// testGuide follows the steps of docs/guides/student.md.
func testGuide(browser context.Context, t *testing.T) {
	text := readFile(t, testkit.Root("docs", "guides", "student", "win.s"))
	ring, err := lab.Open(testkit.Root("docs", "guides", "student", "ring"))
	must(t, err)
	s, path := serve(t, "win.s", text, func(j *job.Job, _ *player.Options) {
		j.Lab = ring
		j.Case = "round-the-end"
	})
	p := openTab(browser, t, s)
	p.shows("#verdict", "fails")
	p.click("#line-10 i")
	p.click("#play")
	p.shows("#status", "breakpoint on line 10")
	p.shows(cell("d2"), "00000007")
	p.shows(cell("d0"), "0x00010001")
	p.click(cell("d0"))
	p.click("#writer")
	p.at("^25 .*swap")
	p.click("[data-command=in-back]")
	p.at("^24 .*divu")
	p.shows(cell("d0"), "00000008")
	p.picture("student-debugger.png")
	must(t, os.WriteFile(path, []byte(guesttest.Edit(t, text, "divu    #7", "divu    #8")), 0o600))
	p.shows("#verdict", "passes")
}

// testPixel goes back to the store that drew a pixel, as the picture of docs/reference/debugger.md shows.
func testPixel(browser context.Context, t *testing.T) {
	game := readFile(t, testkit.Root("internal", "guest", "lc3", "testdata", "tic.asm"))
	patterns := readFile(t, testkit.Recorded("conformance", "lc3", "block.asm"))
	t.Chdir(t.TempDir()) // so that the page shows short names
	must(t, os.WriteFile("tic.asm", []byte(game), 0o600))
	must(t, os.WriteFile("block.asm", []byte(patterns), 0o600))
	s, _ := serve(t, "unused.asm", "", func(_ *job.Job, options *player.Options) {
		options.Load = func() (j job.Job, err error) {
			j.Sources, err = run.OpenFiles([]string{"tic.asm", "block.asm"})
			return j, err
		}
	})
	p := openTab(browser, t, s)
	p.do(chromedp.EmulateViewport(1280, 720))
	p.click("#play")
	p.until(`document.activeElement.id === "screen"`)
	p.keys("4\r0\r8\r2\r1\r")
	p.shows("#console", "X move: 1 O move:")
	p.clickAt("#canvas", 38.5/128, 20.5/124)
	p.click("#writer")
	p.at("B_STORE STR")
	p.click("[value=trace]")
	p.shows("#panel", "BRz B_STORE")
	p.picture("debugger.png")
}
