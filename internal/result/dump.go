package result

// Dump is the registers, or one variable, at the end of a run.
type Dump struct {
	Name    string  `json:"name"`
	Address *uint32 `json:"address,omitempty"` // nil for the registers
	Form    string  `json:"form"`
	Bytes   int     `json:"bytes"` // of each value
	Values  []Value `json:"values"`
}

// Value is a register, or an element of a variable.
type Value struct {
	Name string `json:"name,omitempty"`
	Bits uint64 `json:"bits"`
	Text string `json:"text"`
}
