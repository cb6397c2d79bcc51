package lab

import (
	"go.starlark.net/starlark"
)

// Figure asks for the mean cycles of some groups of cases, which reports show and which earns nothing.
type Figure struct {
	Name, Unit string
	Groups     []string
	Per        int
}

func newFigure(c call) (starlark.Value, error) {
	f := &Figure{}
	var groups starlark.Value
	err := c.unpack("name", &f.Name, "groups", &groups, "per?", &f.Per, "unit?", &f.Unit)
	if err == nil {
		f.Groups, err = each(groups, "groups", asText)
	}
	return wrap(c, f), err
}
