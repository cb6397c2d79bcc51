package result

// Search is what perf search found. docs/reference/search.md describes it to users.
type Search struct {
	Schema int            `json:"schema"`
	Lab    string         `json:"lab"`
	Seed   uint64         `json:"seed"`
	Spaces []*SpaceSearch `json:"inputs"`
	Notes  []string       `json:"notes,omitempty"`
}

// SpaceSearch is the search of one of a lab's sets of inputs.
type SpaceSearch struct {
	Name    string `json:"name"`
	Tried   int    `json:"tried"`
	Edges   int    `json:"edges"`             // ways out of a branch that some input took
	Wrong   *Found `json:"wrong,omitempty"`   // the first wrong answer, shrunk
	Dearest *Found `json:"dearest,omitempty"` // among the right ones
}

// Found is an input, and what the program does with it.
type Found struct {
	Case    string `json:"case"`   // as --case takes it
	Cycles  uint64 `json:"cycles"` // with the library's
	Message string `json:"message,omitempty"`
	Shown   string `json:"-"` // as the lab draws it
}

// FoundWrong reports whether any input was answered wrongly.
func (s *Search) FoundWrong() bool {
	for _, space := range s.Spaces {
		if space.Wrong != nil {
			return true
		}
	}
	return false
}
