package reports

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"io"
	"maps"
	"slices"

	"perf/internal/result"
	"perf/reports/internal/chart"
)

// classPage is what the templates of a class are given.
type classPage struct {
	*result.Class
	HandedIn, Open int
	Median         *result.Points
	Flags          []*flag
	Leaders        []leader
	Unit           string
	Scores         *chart.Chart
	Costs          *chart.Chart
	Sizes          *chart.Chart
	Losses         []*loss
	Failures       []*commonFailure
	Identical      [][]*result.Student
}

type leader struct {
	Place int
	*result.Submission
}

func newClassPage(class *result.Class) *classPage {
	p := &classPage{Class: class}
	for _, s := range class.Students {
		if s.Standing == result.Unmarked {
			p.Open++
		}
		if work := s.Submission; work != nil {
			if p.HandedIn++; work.Metric != nil {
				p.Leaders, p.Unit = append(p.Leaders, leader{Submission: work}), work.Metric.Title
			}
		}
	}
	// Ties go by pseudonym, since the order of ids would give names away.
	slices.SortFunc(p.Leaders, func(x, y leader) int {
		return cmp.Or(cmp.Compare(x.Metric.Value, y.Metric.Value), cmp.Compare(x.Pseudonym, y.Pseudonym), cmp.Compare(x.SHA256, y.SHA256))
	})
	var costs []float64
	for i, l := range p.Leaders {
		if p.Leaders[i].Place, costs = i+1, append(costs, l.Metric.Value); i > 0 && l.Metric.Value == costs[i-1] {
			p.Leaders[i].Place = p.Leaders[i-1].Place
		}
	}
	if len(costs) > 0 {
		p.Costs = chart.Histogram(costs, nil, p.Unit, "correct submissions")
	}
	return p
}

// ClassPage writes the instructor's view of a class. It needs a script only to sort its table.
func ClassPage(w io.Writer, class *result.Class) error {
	const mostLeaders = 10
	p := newClassPage(class)
	var scores []float64
	for _, s := range class.Students {
		if s.Score != nil {
			scores = append(scores, float64(*s.Score)/float64(result.Point))
		}
	}
	if slices.Sort(scores); len(scores) > 0 {
		p.Median = new(result.PointsOf((scores[(len(scores)-1)/2] + scores[len(scores)/2]) / 2))
		p.Scores = chart.Histogram(scores, nil, "score", "students")
	}
	if len(p.Leaders) > 0 {
		p.Sizes = chart.Points([]chart.Cloud{sizeCloud(p.Leaders)}, "code size in bytes", p.Unit)
	}
	p.Leaders, p.Failures, p.Flags = first(p.Leaders, mostLeaders), commonFailures(class), flags(class)
	p.Losses = losses(class)
	return render(w, "class.html", p)
}

// sizeCloud leaves out points that would land on one that is there already.
func sizeCloud(leaders []leader) chart.Cloud {
	const steps = 150
	cloud, drawn := chart.Cloud{}, map[[2]int]bool{}
	largest := slices.MaxFunc(leaders, func(x, y leader) int { return x.CodeBytes - y.CodeBytes }).CodeBytes
	for _, l := range leaders {
		spot := [2]int{steps * l.CodeBytes / max(largest, 1), int(steps * l.Metric.Value / max(leaders[len(leaders)-1].Metric.Value, 1))}
		if !drawn[spot] {
			drawn[spot], cloud.X, cloud.Y = true, append(cloud.X, float64(l.CodeBytes)), append(cloud.Y, l.Metric.Value)
		}
	}
	return cloud
}

// flag is a doubt, and all the students that it is about.
type flag struct {
	Text     string
	Students []*result.Student
}

// flags puts the rarest first, so that one which a whole class has hides no other.
func flags(class *result.Class) (all []*flag) {
	byText := map[string]*flag{}
	for _, s := range class.Students {
		for _, text := range s.Flags {
			if byText[text] == nil {
				byText[text] = &flag{Text: text}
				all = append(all, byText[text])
			}
			byText[text].Students = append(byText[text].Students, s)
		}
	}
	slices.SortStableFunc(all, func(x, y *flag) int { return len(x.Students) - len(y.Students) })
	return all
}

// Leaderboard writes the page that a class may see: no name is on it.
func Leaderboard(w io.Writer, class *result.Class) error {
	return render(w, "leaderboard", newClassPage(class))
}

// Identical writes the page of students whose machine code is the same, byte for byte.
func Identical(w io.Writer, class *result.Class) error {
	byCode := map[string][]*result.Student{}
	for _, s := range class.Students {
		if work := s.Submission; work != nil && work.CodeSHA256 != "" {
			byCode[work.CodeSHA256] = append(byCode[work.CodeSHA256], s)
		}
	}
	maps.DeleteFunc(byCode, func(_ string, group []*result.Student) bool { return len(group) < 2 })
	groups := slices.SortedFunc(maps.Values(byCode), func(x, y []*result.Student) int {
		return cmp.Or(y[0].Submission.CodeBytes-x[0].Submission.CodeBytes, cmp.Compare(x[0].ID, y[0].ID))
	})
	return render(w, "identical", &classPage{Class: class, Identical: groups})
}

// Correct counts the correct submissions.
func (p *classPage) Correct() int {
	return len(slices.DeleteFunc(slices.Clone(p.Students), func(s *result.Student) bool { return !s.Correct }))
}

// sortScript sorts the table by the column whose button is pressed. Empty cells go last either way.
const sortScript template.JS = `for (const button of document.querySelectorAll("#students th button")) button.onclick = () => {
  const head = button.parentNode, body = head.closest("table").tBodies[0], up = head.ariaSort != "ascending";
  const key = row => row.cells[head.cellIndex].textContent.trim(), number = text => Number(text.replaceAll(",", ""));
  const compare = (x, y) => head.className == "n" ? number(x) - number(y) : x.localeCompare(y, "en", {numeric: true});
  for (const other of head.parentNode.cells) other.ariaSort = null;
  head.ariaSort = up ? "ascending" : "descending";
  const rows = [...body.rows].map(row => [key(row), row]);
  rows.sort(([x], [y]) => !x - !y || (up ? compare(x, y) : compare(y, x)));
  body.replaceChildren(...rows.map(([, row]) => row));
};`

// Script returns the page's one script.
func (*classPage) Script() template.JS { return sortScript }

// ScriptHash lets the page's policy allow that script and no other.
func (*classPage) ScriptHash() string {
	sum := sha256.Sum256([]byte(sortScript))
	return base64.StdEncoding.EncodeToString(sum[:])
}
