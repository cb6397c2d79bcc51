package ir

// Issue is how an instruction goes through a five-stage pipeline. With its costs, that is all that a diagram needs.
type Issue struct {
	Reads, Writes []Reg
	Execute       uint8 // its cycles in EX
	Loads         bool  // its result is ready only after MEM
	ReadsInDecode bool  // it needs its operands in ID, and not in EX
	Forwarding    bool

	// Arrival is the mode that leads here. It is the instruction's own, unless a predictor's guess made it start again in another.
	Arrival uint32
}

// Prediction is a predictor's guess at a branch.
type Prediction uint8

// The guesses.
const (
	NotPredicted Prediction = iota
	PredictedNotTaken
	PredictedTaken
)

// Wrong reports whether a guess was made, and the branch went the other way.
func (p Prediction) Wrong(taken bool) bool {
	return p != NotPredicted && (p == PredictedTaken) != taken
}
