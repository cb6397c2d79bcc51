// Package viewer is pprof's own front end, taught to read guest code from the profile instead of from a binary.
package viewer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/google/pprof/driver"
	pprof "github.com/google/pprof/profile"
)

// Run runs pprof with its usual arguments.
func Run(arguments []string) (err error) {
	folder, err := os.MkdirTemp("", "perf-sources-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	code := &guestCode{}
	if code.sources, err = os.OpenRoot(folder); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, code.sources.Close()) }()
	here, _ := os.Getwd() // for a profile that carries no sources
	search := "-source_path=" + folder + string(os.PathListSeparator) + here
	os.Args = slices.Concat(os.Args[:1], []string{search}, arguments) // its default flag set reads them from there
	return driver.PProf(&driver.Options{Fetch: code, Obj: code, Sym: code, HTTPServer: serve})
}

// Fetch reads a file, never a URL.
func (c *guestCode) Fetch(path string, _, _ time.Duration) (*pprof.Profile, string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, "", err
	}
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, "", fmt.Errorf("it is not a profile, such as a run with --pprof writes: %w", err)
	}
	return p, "", c.learn(p)
}

// serve answers on loopback alone, and only to requests that name it, since the pages show files from this computer.
func serve(args *driver.HTTPServerArgs) error {
	if !isLoopback(args.Host) {
		return fmt.Errorf("-http serves this computer only: use localhost:%d, not %s", args.Port, args.Hostport)
	}
	pages := http.NewServeMux()
	for path, handler := range args.Handlers {
		pages.Handle("/ui"+path, http.StripPrefix("/ui", handler))
	}
	// The first of pprof's own pages needs Graphviz, and this one does not.
	pages.Handle("/{$}", http.RedirectHandler("/ui/flamegraph", http.StatusTemporaryRedirect))
	server := &http.Server{Addr: args.Hostport, ReadHeaderTimeout: time.Minute}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if host, _, _ := net.SplitHostPort(r.Host); !isLoopback(host) {
			http.Error(w, "this server answers only to localhost", http.StatusForbidden)
			return
		}
		pages.ServeHTTP(w, r)
	})
	// Ctrl-C must return from here, so that the unpacked sources are removed.
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(interrupted, func() { _ = server.Close() })
	if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
