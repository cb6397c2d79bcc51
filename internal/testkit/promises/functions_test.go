package promises

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A script cannot ask a function for its parameters. So a lab names each function, and its parameters are sought
// among the lists that the Go code gives to Starlark. The release's own labs then call them.
func TestLabFunctionsKeepTheirParameters(t *testing.T) {
	today := parameterLists(t)
	eachRelease(t, func(t *testing.T, folder string) {
		var globals []string
		for _, line := range readList(t, folder, "lab-functions.txt") {
			name, parameters, _ := strings.Cut(strings.TrimSuffix(line, ")"), "(")
			if name != "course" && !strings.Contains(name, ".") {
				globals = append(globals, name)
			}
			promised := strings.Fields(strings.ReplaceAll(parameters, ",", ""))
			if len(promised) > 0 && !slices.ContainsFunc(today, func(list []string) bool { return extends(list, promised) }) {
				t.Errorf("gone or changed: %s", line)
			}
		}
		lab := t.TempDir()
		script := "named = [" + strings.Join(globals, ", ") + "]\n" + `lab("names", "m68k", [case("any", call = "main")])`
		if err := os.WriteFile(filepath.Join(lab, "lab.star"), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
		perf(t, "run", filepath.Join(folder, "files", "ok.s"), "--lab", lab)
	})
}

// extends reports whether a list of parameters takes every call that an older one took.
func extends(list, older []string) bool {
	if len(list) < len(older) {
		return false
	}
	for i, parameter := range list {
		if i >= len(older) {
			if !strings.HasSuffix(parameter, "?") {
				return false
			}
		} else if !slices.Contains([]string{older[i], older[i] + "?", older[i] + "??"}, parameter) {
			return false
		}
	}
	return true
}

// parameterLists finds the calls that pass pairs as starlark.UnpackArgs takes them: "name", &name, "size?", &size.
func parameterLists(t *testing.T) (lists [][]string) {
	t.Helper()
	p := loadProduct(t)
	for _, pkg := range p.packages {
		for _, file := range p.parseIfItHas(t, pkg, "go.starlark.net/starlark") {
			for node := range ast.Preorder(file) {
				if call, ok := node.(*ast.CallExpr); ok {
					lists = append(lists, namesBeforePointers(call.Args))
				}
			}
		}
	}
	return lists
}

func namesBeforePointers(arguments []ast.Expr) (names []string) {
	for i := 1; i < len(arguments); i++ {
		name, isLiteral := arguments[i-1].(*ast.BasicLit)
		pointer, isUnary := arguments[i].(*ast.UnaryExpr)
		if isLiteral && isUnary && pointer.Op == token.AND {
			names = append(names, strings.Trim(name.Value, `"`))
		}
	}
	return names
}
