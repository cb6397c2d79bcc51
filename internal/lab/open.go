package lab

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"go.starlark.net/starlark"

	"perf/internal/lab/script"
	"perf/labs"
)

// Builtins returns the names of the built-in labs.
func Builtins() []string {
	names, _ := fs.Glob(labs.FS, "*/"+scriptName) // the pattern is valid
	for i, file := range names {
		names[i] = path.Dir(file)
	}
	return names
}

// Open loads the lab in a folder, or else the built-in one of that name.
func Open(reference string) (*Lab, error) {
	if root, err := os.OpenRoot(cmp.Or(strings.TrimSuffix(reference, scriptName), ".")); err == nil {
		if _, err := root.Stat(scriptName); err == nil {
			return Load(root.FS(), reference)
		}
		if err := root.Close(); err != nil || !slices.Contains(Builtins(), reference) {
			return nil, errors.Join(fmt.Errorf("the folder %s is not a lab: it has no %s", reference, scriptName), err)
		}
	}
	return OpenBuiltin(reference)
}

// OpenBuiltin loads a built-in lab.
func OpenBuiltin(name string) (*Lab, error) {
	if !slices.Contains(Builtins(), name) {
		return nil, fmt.Errorf("there is no lab %q: name a lab's folder, or one of %s", name, strings.Join(Builtins(), ", "))
	}
	folder, err := fs.Sub(labs.FS, name)
	if err != nil {
		return nil, err
	}
	l, err := Load(folder, name)
	if err == nil {
		l.builtIn = true
	}
	return l, err
}

// IsBuiltin reports whether the lab came with perf, and so may change with it.
func (l *Lab) IsBuiltin() bool { return l.builtIn }

// Load runs the script in a folder.
func Load(folder fs.FS, reference string) (*Lab, error) {
	return loadScripts(folder, reference, true)
}

func loadScripts(folder fs.FS, reference string, asStaff bool) (*Lab, error) {
	l := &Lab{Reference: reference, Folder: folder, parts: &partList{names: map[string]bool{}}}
	l.allCases = sync.OnceValues(l.makeCases)
	execute := l.newExecutor()
	if err := execute(scriptName); err != nil {
		return nil, err
	}
	if l.Name == "" {
		return nil, fmt.Errorf("%s: the script never calls lab(...)", l.pathOf(scriptName))
	}
	var err error
	if asStaff && l.has(staffScript) {
		err = execute(staffScript)
	} else {
		err = l.readExported()
	}
	if err != nil {
		return nil, err
	}
	// Starlark freezes only what a global holds. A judge that could change what it captured would carry one student's run into the next.
	if err := script.Freeze(l.declared); err != nil {
		return nil, l.Blame(err)
	}
	if err := l.checkCaches(); err != nil {
		return nil, l.Blame(err)
	}
	l.loaded = true
	return l, nil
}

// newExecutor returns a function that runs a script, once however often it is loaded.
func (l *Lab) newExecutor() func(file string) error {
	builtins, thread := l.builtins(), script.NewThread()
	loaded := map[string]starlark.StringDict{}
	thread.Load = func(thread *starlark.Thread, file string) (starlark.StringDict, error) {
		if globals, seen := loaded[file]; seen && globals == nil {
			return nil, errors.New("the files load each other in a circle")
		} else if seen {
			return globals, nil
		}
		loaded[file] = nil
		source, err := l.open(file)
		if err != nil {
			return nil, err
		}
		loaded[file], err = script.Run(thread, source, builtins)
		return loaded[file], err
	}
	return func(file string) error {
		_, err := thread.Load(thread, file)
		return err
	}
}
