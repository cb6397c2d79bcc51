package promises

import (
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// formats tells each JSON format by fields that only its outermost object has, so that Go's types are free to move.
var formats = map[string][]string{
	"result":     {"schema", "isa", "status"},
	"comparison": {"schema", "implementations"},
	"advice":     {"schema", "evidence"},
	"search":     {"schema", "inputs"},
	"grades":     {"schema", "students"},
	"exported":   {"format", "answers"},
	"gradescope": {"score", "output_format"},
}

// listJSONFields reads the types and not some output, which would lack the fields that did not apply to it.
func listJSONFields(t *testing.T) (list []string) {
	t.Helper()
	p := loadProduct(t)
	for _, listed := range p.packages {
		files := p.parseIfItHas(t, listed, "`json:")
		if files == nil {
			continue
		}
		config := types.Config{Importer: p.importer, IgnoreFuncBodies: true}
		pkg, err := config.Check(listed.ImportPath, p.files, files, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			root := pkg.Scope().Lookup(name).Type()
			if format := formatOf(root); format != "" {
				list = append(list, fieldPaths(format, root, nil)...)
			}
		}
	}
	return list
}

func formatOf(t types.Type) string {
	fields := jsonFields(t)
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		if !slices.ContainsFunc(formats[name], func(field string) bool { return fields[field] == nil }) {
			return name
		}
	}
	return ""
}

// jsonFields returns a struct's tagged fields. Untagged ones belong to the pages' views, which embed a format.
func jsonFields(t types.Type) map[string]types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	fields := map[string]types.Type{}
	for i := range structure.NumFields() {
		field := structure.Field(i)
		name, _, _ := strings.Cut(reflect.StructTag(structure.Tag(i)).Get("json"), ",")
		if name == "" && field.Embedded() {
			maps.Copy(fields, jsonFields(field.Type()))
		} else if name != "-" && name != "" {
			fields[name] = field.Type()
		}
	}
	return fields
}

// fieldPaths lists the fields at and below a path. It stops at a type that holds itself, and at another format.
func fieldPaths(path string, t types.Type, above []types.Type) (list []string) {
	switch shape := t.Underlying().(type) {
	case *types.Pointer:
		return fieldPaths(path, shape.Elem(), above)
	case *types.Slice:
		return fieldPaths(path+"[]", shape.Elem(), above)
	case *types.Map:
		return fieldPaths(path+".*", shape.Elem(), above)
	}
	if slices.Contains(above, t) || len(above) > 0 && formatOf(t) != "" {
		return []string{path}
	}
	for name, field := range jsonFields(t) {
		list = append(list, fieldPaths(path+"."+name, field, append(slices.Clip(above), t))...)
	}
	return append(list, path)
}
