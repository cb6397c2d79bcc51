// Package result is the outcome of a run: what --json writes, and all that reports know.
// docs/reference/result.md describes it to users. Fields may be added, but never removed or given a new meaning.
package result

import (
	"fmt"
	"image"
	"slices"

	"perf/internal/core/outcome"
	"perf/internal/source"
	"perf/profile"
)

// Schema is the version of the format.
const Schema = 1

// Result is one program's run, or its run of a lab's cases.
type Result struct {
	Schema   int      `json:"schema"`
	ISA      string   `json:"isa"`
	Model    string   `json:"model"`
	Engine   string   `json:"engine"`
	Files    []string `json:"files"`
	Dialect  string   `json:"dialect,omitempty"`
	ABI      string   `json:"abi,omitempty"`
	Compiler string   `json:"compiler,omitempty"`

	ModelVersion int `json:"model_version"`

	// DrawnSeed is the seed that was drawn for a person at the keyboard, or 0.
	DrawnSeed uint64 `json:"drawn_seed,omitempty"`

	Status   outcome.Status `json:"status"`
	Error    *Problem       `json:"error,omitempty"`
	Warnings []Problem      `json:"warnings,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
	Findings []Finding      `json:"findings,omitempty"`
	Dumps    []Dump         `json:"dump,omitempty"`

	outcome.Work
	Library      outcome.Work `json:"library"`
	CodeBytes    int          `json:"code_bytes"`
	Returned     *uint32      `json:"result,omitempty"`
	ExitCode     int          `json:"exit_code,omitempty"`
	OutputSHA256 string       `json:"output_sha256,omitempty"`
	Farewell     string       `json:"farewell,omitempty"`
	ScreenSHA256 string       `json:"screen_sha256,omitempty"`

	Lines     []*profile.Line     `json:"lines"`
	Functions []*profile.Function `json:"functions"`
	Loops     []*profile.Loop     `json:"loops,omitempty"`
	Classes   []profile.Class     `json:"classes,omitempty"`
	Causes    []profile.Cause     `json:"causes"`

	Caches    *Caches              `json:"caches,omitempty"`
	Predictor *outcome.Predictions `json:"predictor,omitempty"`

	Lab     *Lab     `json:"lab,omitempty"`
	Cases   []*Case  `json:"cases,omitempty"`
	Metric  *Metric  `json:"metric,omitempty"`
	Figures []Figure `json:"figures,omitempty"`
	Rubric  []Mark   `json:"rubric,omitempty"`

	// Details are lost in a saved result.
	Details `json:"-"`
}

// New returns the result of a program that has not run yet.
func New() *Result {
	return &Result{
		Schema:    Schema,
		Status:    outcome.OK,
		Lines:     []*profile.Line{},
		Functions: []*profile.Function{},
		Causes:    []profile.Cause{},
		Details:   Details{Profile: &profile.Profile{}},
	}
}

// SetProfile fills in where the cycles went.
func (r *Result) SetProfile(p *profile.Profile) {
	r.Profile = p
	r.Loops = p.Loops
	r.Classes = p.Classes
	r.Predictor = p.Predictions
	r.Lines = append(r.Lines, p.Lines...) // these three are never null in the JSON
	r.Functions = append(r.Functions, p.Functions...)
	r.Causes = append(r.Causes, p.Causes...)
}

// Failures returns the cases that did not pass.
func (r *Result) Failures() []*Case {
	return slices.DeleteFunc(slices.Clone(r.Cases), func(c *Case) bool { return c.Passed })
}

// Details is what reports show beyond the stored format.
type Details struct {
	Title      string           // the guest's
	Log        source.Log       // what the assembler said
	Profile    *profile.Profile // empty if nothing ran
	Measured   *MeasuredPart    // nil without a lab
	Output     string           // the start of what the program printed
	Screen     *Screen
	Locality   *Locality // nil unless a data cache was watched
	Advice     *Advice
	StackBytes int    // the deepest that the stack got, if that was measured
	CodeSHA256 string // of the user's machine code and data
	Hint       string // what to try next
	Replay     string // the command, to which a case's name is added
}

// Problem is an error or a warning, and where it is.
type Problem struct {
	Place
	Message string  `json:"message"`
	Callers []Place `json:"callers,omitempty"` // innermost first

	Registers []Register    `json:"registers,omitempty"` // that a faulty instruction read
	Loop      *profile.Loop `json:"loop,omitempty"`      // that ran into a limit

	// Whole says that the line is only where a subroutine starts, whose answer was wrong.
	Whole bool `json:"-"`

	// AtLimit says that the program was stopped there, and did nothing wrong.
	AtLimit bool `json:"-"`
}

// Place is a line of the user's. Line 0 is unknown.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"-"`
}

// At returns the place of a position.
func At(pos source.Pos) Place {
	const longest = 1000 // each of a thousand failing cases may cite a line of megabytes
	return Place{pos.File(), pos.Line, source.Printable(fmt.Sprintf("%.*s", longest, pos.Text()))}
}

// Screen is the guest's display at the end of a run.
type Screen struct {
	Zoom image.Point // the size at which the guest's own tool shows each pixel; zero for 1 by 1

	Picture   *image.RGBA
	Writes    []uint32 // how often each pixel was written, if that was measured
	WritesCut bool     // always false: every write is counted
}

// Listed is one instruction, or one statement's data, in a listing.
type Listed struct {
	Place
	Address     uint32
	Bytes       []byte
	Code        string // an instruction's bytes in hexadecimal, as words if the guest has them
	Instruction string
	Cost        string
}

// Finding is a bug that the checker found.
type Finding struct {
	Rule string `json:"rule"`
	*Problem
}

// Register is a register's value at a fault.
type Register struct {
	Name  string `json:"name"`
	Value uint32 `json:"value"`
}
