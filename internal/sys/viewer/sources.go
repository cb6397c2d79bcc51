package viewer

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// unpackSources writes the sources that a profile carries into a folder, since pprof reads them only from files.
// So they are as they were when the program ran, wherever the profile is opened.
func unpackSources(p *pprof.Profile, folder *os.Root) error {
	renamed := map[string]string{}
	for i, comment := range p.Comments {
		packed, isSource := strings.CutPrefix(comment, "#source ")
		name, text, whole := strings.Cut(packed, "\x00")
		if !isSource || !whole {
			continue
		}
		local := name
		if !filepath.IsLocal(local) {
			local = path.Base(name)
		}
		if earlier, err := folder.ReadFile(local); err == nil && string(earlier) != text+"\n" {
			local = path.Join(fmt.Sprint(i), local)
		}
		if !filepath.IsLocal(local) { // a name that this system cannot give a file
			continue
		}
		if err := folder.MkdirAll(filepath.Dir(local), 0o700); err != nil {
			return err
		}
		if err := folder.WriteFile(local, []byte(text+"\n"), 0o600); err != nil {
			return err
		}
		renamed[name] = local
	}
	for _, function := range p.Function {
		if local, ok := renamed[function.Filename]; ok {
			function.Filename = local
		}
	}
	return nil
}
