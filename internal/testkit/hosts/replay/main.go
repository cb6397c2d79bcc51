// Command replay runs every recorded case under the current folder on the JIT, and saves each one's result there.
// It is a part of the hosts' tests: under an emulator, starting perf for each case would take minutes.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/run"
	"perf/internal/run/engine"
	"perf/internal/sys/terminal"
	"perf/internal/tool/job"
)

type recorded struct {
	Name, Stdin, Call string
	Files             []string
	Palm              any // figures for that dialect too
}

func main() {
	for _, isa := range run.ISAs() {
		var cases []recorded
		list, err := os.ReadFile(filepath.Join(isa, "cases.json"))
		if err := errors.Join(err, json.Unmarshal(list, &cases)); err != nil {
			log.Fatal(err)
		}
		for _, c := range cases {
			err := c.replay(isa, "")
			if c.Palm != nil {
				err = errors.Join(err, c.replay(isa, "palm"))
			}
			if err != nil {
				log.Fatalf("%s of %s: %v", c.Name, isa, err)
			}
		}
	}
}

func (c recorded) replay(isa, dialect string) error {
	var paths []string
	for _, file := range c.Files {
		paths = append(paths, filepath.Join(isa, file))
	}
	sources, err := run.OpenFiles(paths)
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(isa)
	if err != nil {
		return err
	}
	request := job.Job{
		Program: run.Program{Sources: sources, ISA: isa, Options: guest.Options{Dialect: dialect}, Engine: engine.JIT},
		Input:   run.Input{Call: c.Call, Folder: folder},
	}
	if c.Stdin != "" {
		input, err := folder.Open(c.Stdin)
		if err != nil {
			return err
		}
		defer input.Close()
		request.Keyboard, _ = terminal.Open(context.Background(), input, os.Stdout) // a file has no state to restore
	}
	r, err := request.Run(context.Background(), run.Instruments{})
	if err != nil {
		return err
	}
	var text bytes.Buffer
	err = result.WriteJSON(&text, r)
	return errors.Join(err, folder.Close(), os.WriteFile(fmt.Sprintf("%s-%s%s.json", isa, c.Name, dialect), text.Bytes(), 0o666))
}
