package promises

import (
	"fmt"
	"go/types"
	"strings"
	"testing"
)

// listGoAPI names packages by name and not by path, since internal ones move.
func listGoAPI(t *testing.T) (list []string) {
	t.Helper()
	p := loadProduct(t)
	for _, listed := range p.packages {
		if listed.Name == "main" || strings.Contains(listed.ImportPath+"/", "/internal/") {
			continue
		}
		pkg, err := p.importer.Import(listed.ImportPath)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				list = append(list, describeObject(pkg.Name()+"."+name, object)...)
			}
		}
	}
	return list
}

func describeObject(name string, object types.Object) []string {
	if _, isType := object.(*types.TypeName); !isType {
		return []string{name + " " + spell(object.Type())}
	}
	list := []string{name + " type"}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				list = append(list, name+"."+field.Name()+" "+spell(field.Type()))
			}
		}
	} else {
		list[0] += " " + spell(object.Type().Underlying())
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			list = append(list, name+"."+method.Obj().Name()+" "+spell(method.Type()))
		}
	}
	return list
}

// spell writes a type without what callers cannot depend on: aliases, and the names of parameters.
func spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return "*" + spell(t.Elem())
	case *types.Slice:
		return "[]" + spell(t.Elem())
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", spell(t.Key()), spell(t.Elem()))
	case *types.Signature:
		parameters := spellAll(t.Params())
		if t.Variadic() {
			parameters += "..."
		}
		return fmt.Sprintf("func(%s) (%s)", parameters, spellAll(t.Results()))
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func spellAll(tuple *types.Tuple) string {
	var spelled []string
	for variable := range tuple.Variables() {
		spelled = append(spelled, spell(variable.Type()))
	}
	return strings.Join(spelled, ", ")
}
