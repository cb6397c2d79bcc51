// Package viewer is pprof's own front end, taught to read guest code from the profile instead of from a binary.
package viewer

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/google/pprof/driver"
	pprof "github.com/google/pprof/profile"
)

// Run runs pprof with its usual arguments.
func Run(arguments []string) error {
	os.Args = append(os.Args[:1:1], arguments...) // its default flag set reads them from there
	code := &guestCode{}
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
	c.learn(p)
	return p, "", nil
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
	return server.ListenAndServe()
}

func isLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }
