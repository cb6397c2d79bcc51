package web

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"perf/internal/testkit"
)

// startBrowser returns the context of a Chromium that lasts as long as the test.
func startBrowser(t testing.TB) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(testkit.Program(t, "chromium")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	must(t, chromedp.Do(ctx))
	return ctx
}

// tab is one window on a debugger. The test fails if the browser complains of anything in it.
type tab struct {
	t     testing.TB
	ctx   context.Context
	close func()
}

func openTab(browser context.Context, t testing.TB, s *Server) tab {
	t.Helper()
	var lock sync.Mutex
	var complaints []string
	ctx, cancel := chromedp.NewContext(browser, chromedp.WithNewWindow(true), chromedp.WithListener(func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch event := event.(type) {
		case *log.EventEntryAdded:
			complaints = append(complaints, event.Entry.Text)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, "a call of console."+string(event.Type))
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, event.ExceptionDetails.Exception.Description)
		}
	}))
	page := tab{t, ctx, sync.OnceFunc(func() {
		lock.Lock()
		if complaints != nil {
			t.Errorf("the browser complains: %q", complaints)
		}
		lock.Unlock()
		cancel()
	})}
	t.Cleanup(page.close)
	page.do(chromedp.EmulateViewport(1366, 768), chromedp.Navigate(s.Address()))
	page.until(`document.body.dataset.state`)
	return page
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, actions...))
}

func evaluate[T any](p tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	must(p.t, err)
	return value
}

// until waits for an expression to be true.
func (p tab) until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !evaluate[bool](p, "Boolean("+expression+")"); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("it never became true that %s. The page says:\n%s", expression, evaluate[string](p, "document.body.innerText"))
		}
	}
}

// shows waits for an element to show text that matches a pattern, in which a space stands for any blanks.
func (p tab) shows(selector, pattern string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`new RegExp(%q).test(document.querySelector(%q)?.innerText.replace(/\s+/g, " "))`, pattern, selector))
}

// at waits for the present line to be the one with some text.
func (p tab) at(pattern string) {
	p.t.Helper()
	p.shows(".line.here", pattern)
}

// click clicks the middle of an element, with the mouse.
func (p tab) click(selector string) {
	p.t.Helper()
	p.clickAt(selector, 0.5, 0.5)
}

func (p tab) clickAt(selector string, across, down float64) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(%q)?.checkVisibility()`, selector))
	box := evaluate[[]float64](p, fmt.Sprintf(`{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const box = element.getBoundingClientRect();
		[box.x, box.y, box.width, box.height]}`, selector))
	p.do(chromedp.MouseClickXY(box[0]+across*box[2], box[1]+down*box[3]))
}

func (p tab) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// hold makes a key go down, and returns the function that lets it up.
func (p tab) hold(key string, code int64) (release func()) {
	send := func(kind input.DispatchKeyEventType) {
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: key, WindowsVirtualKeyCode: code})
		must(p.t, err)
	}
	send("rawKeyDown")
	return func() { send("keyUp") }
}

func (p tab) choose(id, value string) {
	p.t.Helper()
	evaluate[bool](p, fmt.Sprintf(`{ const list = document.getElementById(%q); list.value = %q; list.dispatchEvent(new Event("change")) }`, id, value))
}

// cell selects a register or a cell of memory by its name.
func cell(name string) string { return fmt.Sprintf(`.cell[title^="%s = "]`, name) }
