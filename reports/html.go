package reports

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"image"
	"image/png"
	"io"
	"sync"

	"perf/internal/source"
	"perf/reports/internal/chart"
)

//go:embed templates
var templateFiles embed.FS

// Users' text reaches a page only through html/template, or through gonum's SVG writer, which escapes it too.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"grouped": grouped[uint64], "count": grouped[int], "decimal": decimal, "percent": percent, "ratio": ratio,
		"plural": plural[int], "printable": source.Printable, "tidy": tidy,
		"verdict": verdict, "setup": setup, "title": title, "replay": replay, "debug": debug, "place": place, "loopPlace": loopPlace,
		"describeFigure": describeFigure, "scoreLine": scoreLine, "markPoints": markPoints, "allCycles": allCycles,
		"circumstances": circumstances, "onlyFindings": onlyFindings, "svg": inline, "png": dataURL,
		"describePredictor": describePredictor, "figures": newFigures, "describeOtherLoop": describeOtherLoop,
	}).ParseFS(templateFiles, "templates/*"))
})

func render(w io.Writer, name string, data any) error {
	return templates().ExecuteTemplate(w, name, data)
}

func inline(c *chart.Chart) template.HTML {
	return template.HTML(c.Inline()) //nolint:gosec // escaped by the SVG writer
}

func dataURL(picture image.Image) (template.URL, error) {
	var encoded bytes.Buffer
	err := png.Encode(&encoded, picture)
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes())), err //nolint:gosec // our own bytes
}

// figures is a table with a header, and a name at the start of each row of numbers.
type figures struct {
	ID   string
	Rows [][]string
}

func newFigures(id string, rows [][]string) figures { return figures{id, rows} }
