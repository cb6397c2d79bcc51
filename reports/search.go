package reports

import "perf/internal/result"

// Search writes what a search found. r is the program's, and has the command that replays a case.
func Search(to Terminal, r *result.Result, found *result.Search) error {
	t := &text{terminal: to}
	if found.FoundWrong() {
		t.styled(red, "%s: found a wrong answer", title(r))
	} else {
		t.styled(green, "%s: found no wrong answer, which does not prove that there is none", title(r))
	}
	t.styled(dim, "lab %s, seed %d", found.Lab, found.Seed)
	for _, note := range found.Notes {
		t.line("%s", note)
	}
	show := func(f *result.Found) {
		t.indented(f.Shown)
		t.line("  %s", replay(r, &result.Case{Name: f.Case}))
	}
	for _, space := range found.Spaces {
		t.heading("%s: %s tried, which took %s", space.Name, plural(space.Tried, "input"), plural(space.Edges, "branch edge"))
		if f := space.Wrong; f != nil {
			t.styled(red, "  Wrong: %s", f.Message)
			show(f)
			t.line("  To make it a case of the lab, add to lab(...):  found = [%q]", f.Case)
		}
		if f := space.Dearest; f != nil {
			if space.Wrong != nil {
				t.line("")
			}
			t.line("  The most expensive that it got right: %s, library included", plural(f.Cycles, "cycle"))
			show(f)
		}
	}
	return t.flush()
}
