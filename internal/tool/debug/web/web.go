// Package web serves a player's page, to this computer alone and only to whoever has its secret address.
//
// The page asks for one frame at a time, and is answered when there is a new one. So a slow or hidden tab
// only misses frames, and the server keeps nothing for any tab.
package web

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"mime"
	"net"
	"net/http"
	"path"
	"strings"
	"time"

	"perf/internal/tool/debug/player"
)

//go:embed page
var page embed.FS

// Server listens on loopback.
type Server struct {
	listener net.Listener
	secret   string
	routes   *http.ServeMux
	player   *player.Player
}

// Listen takes a port, or any that is free for 0.
func Listen(ctx context.Context, p *player.Player, port int) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, secret: rand.Text(), routes: http.NewServeMux(), player: p}
	s.routes.HandleFunc("GET /{$}", serveFile)
	s.routes.HandleFunc("GET /{file}", serveFile)
	s.routes.HandleFunc("POST /frame", s.serveFrame)
	s.routes.HandleFunc("POST /command", s.serveCommand)
	return s, nil
}

// Address returns the page's address, secret included.
func (s *Server) Address() string { return fmt.Sprintf("http://%s/%s/", s.listener.Addr(), s.secret) }

// Serve answers until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })() // Serve reports it
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// contentPolicy lets the page load its own files and talk to us, and nothing else.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	secret, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	host, _, _ := net.SplitHostPort(r.Host) // the port is another if it is forwarded
	switch origin := r.Header.Get("Origin"); {
	case host != "127.0.0.1" && host != "localhost":
		http.Error(w, "this server answers only to localhost", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "this server answers only to its own page", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(secret), []byte(s.secret)) != 1:
		http.Error(w, "use the whole address that the debugger printed: it is different each time", http.StatusForbidden)
	case !hasSlash:
		http.Redirect(w, r, "/"+s.secret+"/", http.StatusSeeOther)
	default:
		http.StripPrefix("/"+s.secret, s.routes).ServeHTTP(w, r)
	}
}

// contentTypes is ours, since [mime] follows the Windows registry, where a script is often plain text.
var contentTypes = map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript"}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	if name == "" {
		name = "index.html"
	}
	data, err := fs.ReadFile(page, "page/"+name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mime.FormatMediaType(contentTypes[path.Ext(name)], map[string]string{"charset": "utf-8"}))
	_, _ = w.Write(data) //nolint:gosec // the file is our own, and a failure means that the tab has closed
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	const mostBytes = 1 << 20
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, mostBytes)).Decode(into)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
	return err == nil
}

// serveFrame answers with the length of a frame's JSON in four bytes, that JSON, and then any runs of pixels.
func (s *Server) serveFrame(w http.ResponseWriter, r *http.Request) {
	var query player.Query
	if !decode(w, r, &query) {
		return
	}
	frame := s.player.Frame(r.Context(), query)
	if frame == nil {
		return
	}
	text, err := json.Marshal(frame)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	parts := net.Buffers{binary.BigEndian.AppendUint32(nil, uint32(len(text))), text}
	if frame.Picture != nil {
		parts = append(parts, frame.Picture.Runs)
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = parts.WriteTo(w) // the tab has closed
}

// serveCommand answers with what to tell the person, which is nothing if the command was carried out.
func (s *Server) serveCommand(w http.ResponseWriter, r *http.Request) {
	var command player.Command
	if !decode(w, r, &command) {
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if err := s.player.Do(command); err != nil {
		fmt.Fprint(w, err)
	}
}
