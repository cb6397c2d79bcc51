package player

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// This file notices when a source is saved.

// names returns the files whose saving matters.
func (p *program) names() (names []string) {
	for _, file := range slices.Concat(p.target.Asked.Sources, p.files) {
		names = append(names, file.Name)
	}
	if p.target.Program == nil {
		return append(names, p.neighbours()...)
	}
	for _, listing := range p.target.Program.Listings {
		if !listing.Source.Library {
			names = append(names, listing.Source.Name)
		}
	}
	return names
}

// neighbours lists the sources beside the first. What a program that does not assemble includes is not known.
func (p *program) neighbours() (names []string) {
	folder, info := path.Dir(p.target.Asked.Sources[0].Name), p.target.Guest.Info()
	entries, _ := os.ReadDir(folder) // then only the named files are watched
	for _, entry := range entries {
		if slices.Contains(slices.Concat(info.Sources, info.Headers), strings.ToLower(path.Ext(entry.Name()))) {
			names = append(names, path.Join(folder, entry.Name()))
		}
	}
	return names
}

func stampsOf(names []string) map[string]string {
	stamps := map[string]string{}
	for _, name := range names {
		stamps[name] = ""
		if info, err := os.Stat(name); err == nil {
			stamps[name] = fmt.Sprint(info.ModTime().UnixNano(), " ", info.Size())
		}
	}
	return stamps
}

// watchFiles looks at the files by name, which sees every editor's way of saving and works on a network drive.
// It waits until they have stopped changing, since some editors save in several steps.
func (p *Player) watchFiles() {
	const interval = 100 * time.Millisecond
	var seen map[string]string
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-time.After(interval):
		}
		p.commands.Lock()
		now := stampsOf(slices.Collect(maps.Keys(p.stamps)))
		if !maps.Equal(now, p.stamps) && maps.Equal(now, seen) {
			_ = p.reload() // the page shows why not
		}
		p.commands.Unlock()
		seen = now
	}
}
