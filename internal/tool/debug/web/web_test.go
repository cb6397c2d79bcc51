package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"perf/internal/run"
	"perf/internal/tool/debug/player"
	"perf/internal/tool/job"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve debugs a text, saved under a name, until the test ends.
func serve(t testing.TB, name, text string, adjust func(*job.Job, *player.Options)) (server *Server, path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	var usual job.Job
	options := player.Options{Load: func() (j job.Job, err error) {
		j = usual
		j.Sources, err = run.OpenFiles([]string{path})
		return j, err
	}}
	if adjust != nil {
		adjust(&usual, &options)
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	p, err := player.Open(ctx, options)
	must(t, err)
	server, err = Listen(ctx, p, 0)
	must(t, err)
	ended := make(chan error)
	go func() { ended <- server.Serve(ctx) }()
	t.Cleanup(func() {
		stop()
		must(t, <-ended)
		must(t, p.Close())
	})
	return server, path
}

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	s, _ := serve(t, "secret.asm", "main: li $v0, 10\nsyscall", nil)
	host := s.listener.Addr().String()
	if !strings.HasPrefix(host, "127.0.0.1:") || s.Address() != "http://"+host+"/"+s.secret+"/" || len(s.secret) < 20 {
		t.Fatalf("it listens at %s", s.Address())
	}
	own := "/" + s.secret
	for _, c := range []struct {
		method, path, host, origin, body string
		want                             int
	}{
		{"GET", own + "/", host, "", "", 200},
		{"GET", own, host, "", "", 303},
		{"GET", own + "/main.js", "localhost:9", "", "", 200},
		{"POST", own + "/frame", host, "http://" + host, "{}", 200},
		{"GET", "/", host, "", "", 403},
		{"GET", "/main.js", host, "", "", 403},
		{"POST", "/frame", host, "", "{}", 403},
		{"GET", own[:len(own)-1] + "/", host, "", "", 403},
		{"GET", own + "/", "other.test:80", "", "", 403},
		{"POST", own + "/command", host, "http://other.test", `{"name": "in"}`, 403},
		{"POST", own + "/command", host, "null", `{"name": "in"}`, 403},
		{"GET", own + "/secret.asm", host, "", "", 404},
		{"GET", own + "/..%2fweb.go", host, "", "", 404},
		{"GET", own + "/command", host, "", "", 404},
		{"POST", own + "/command", host, "", "not JSON", 400},
		{"POST", own + "/command", host, "", `{"text": "` + strings.Repeat("x", 2<<20) + `"}`, 400},
	} {
		request := httptest.NewRequestWithContext(t.Context(), c.method, c.path, strings.NewReader(c.body))
		request.Host = c.host
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		answer := httptest.NewRecorder()
		s.ServeHTTP(answer, request)
		if answer.Code != c.want || c.want == 403 && strings.Contains(answer.Body.String(), s.secret) {
			t.Errorf("%s %s for %s from %q got %d, want %d", c.method, c.path, c.host, c.origin, answer.Code, c.want)
		}
	}
}

func TestBadCommandsAreExplained(t *testing.T) {
	s, _ := serve(t, "t.asm", "main: li $v0, 10\nsyscall\n# the end", nil)
	for body, want := range map[string]string{
		`{"name": "fly"}`: `there is no command "fly"`,
		`{"name": "breakpoint", "place": {"file": "other", "line": 1}}`:                        "there is no instruction",
		`{"name": "watch", "spot": {"kind": 0, "reg": 250}}`:                                   "there is no such register",
		`{"name": "watch", "spot": {"kind": 9}}`:                                               "no register, cell or pixel",
		`{"name": "set", "spot": {"kind": 1, "address": 4, "size": 4}, "text": "1"}`:           "there is no memory",
		`{"name": "set", "spot": {"kind": 1, "address": 268500992, "size": 1}, "text": "256"}`: "256 does not fit in 8 bits",
		`{"name": "set", "spot": {"kind": 0, "reg": 8}, "text": "twelve"}`:                     `"twelve" is no value`,
		`{"name": "speed", "speed": 0.001}`:                                                    "at least one cycle",
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.Address()+"command", strings.NewReader(body))
		must(t, err)
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		answer, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, response.Body.Close())
		if !strings.Contains(string(answer), want) {
			t.Errorf("%s got %q, want %q", body, answer, want)
		}
	}
}
