package promises

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// listed is a package as "go list" describes it.
type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
}

// product is the packages that users get, with the compiler's record of their types.
type product struct {
	packages []listed
	files    *token.FileSet
	importer types.Importer
}

var listPackages = sync.OnceValues(func() ([]byte, error) {
	list := exec.Command("go", "list", "-buildvcs=false", "-export", "-deps", "-json=ImportPath,Name,Dir,Export,GoFiles", "./...")
	list.Dir = *tree
	list.Stderr = os.Stderr
	return list.Output()
})

func loadProduct(t *testing.T) *product {
	t.Helper()
	output, err := listPackages()
	if err != nil {
		t.Fatal(err)
	}
	p := &product{files: token.NewFileSet()}
	exports := map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var pkg listed
		if err := decoder.Decode(&pkg); err != nil {
			t.Fatal(err)
		}
		exports[pkg.ImportPath] = pkg.Export
		ours := strings.HasPrefix(pkg.ImportPath+"/", "perf/")
		if ours && len(pkg.GoFiles) > 0 && !strings.Contains(pkg.ImportPath, "/testkit") {
			p.packages = append(p.packages, pkg)
		}
	}
	p.importer = importer.ForCompiler(p.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return p
}

// parseIfItHas returns a package's syntax, or nil if no file of it has some text. Parsing them all would be slow.
func (p *product) parseIfItHas(t *testing.T, pkg listed, text string) (files []*ast.File) {
	t.Helper()
	found := false
	for _, name := range pkg.GoFiles {
		code, err := os.ReadFile(filepath.Join(pkg.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		found = found || bytes.Contains(code, []byte(text))
	}
	if !found {
		return nil
	}
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(p.files, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}
