// Package guest is what an instruction set must provide. Each lives in a folder below this one,
// and has one line in the list of package all.
package guest

import (
	"io/fs"

	"perf/internal/asm"
	"perf/internal/source"
)

// Guest is an instruction set with its assembler, cycle models and runtime. It has no state of its own.
// It may also be an [ObjectWriter], a [Compiler], a [Guesser], a [Variant], and a rewrite.Guest, which has rules for advice.
type Guest interface {
	Info() *Info

	// Recognize counts the lines of a source that could only be written for this guest.
	Recognize(src *source.File) int

	// Assemble links the sources, the library's among them, into a program. It returns nil if it logged an error.
	// A Go error is not the sources' fault: a missing compiler, say.
	Assemble(sources []*source.File, options Options, log *source.Log) (*asm.Program, error)

	// Boot makes a machine in the guest's start state, started at the program's entry if it has one.
	Boot(program *asm.Program, options Options) (*System, error)

	// Disassemble shows the instruction that code starts with. The address is in the guest's unit.
	Disassemble(code []byte, address uint32) string
}

// ObjectWriter is a guest whose own tools load machine code from files.
type ObjectWriter interface {
	// WriteObject returns the files for the user's one source, by extension.
	WriteObject(program *asm.Program) map[string][]byte
}

// Variant is a guest whose dialects read the same machine code differently.
type Variant interface {
	// In returns the guest that disassembles the programs of a dialect.
	In(dialect string) Guest
}

// Compiler is a guest that also takes C.
type Compiler interface {
	// Compiles reports whether a source is for the compiler, and not for the assembler.
	Compiles(src *source.File) bool
}

// Info describes a guest to the command line. In each list the first is the default.
type Info struct {
	Name     string // as --isa has it
	Title    string
	Dialects []string
	Models   []string
	ABIs     []string // empty if there is only one convention
	Settings []Setting

	// Notation is how its tools show code and data.
	Notation Notation

	// TakesArguments says that a program can be given a command line.
	TakesArguments bool

	// Revisions says how often each model's counts have changed since its first release. TestModelVersions notices when they do.
	Revisions map[string]int

	// Sources and Headers are the usual extensions, in lower case, of programs and of files that are only ever included.
	Sources, Headers []string

	// Starter has a folder "starter", from which "perf lab new" makes a lab. In it call.star says how the subroutine
	// sum is called, and the other files are a right and a wrong solution. A dialect with a syntax of its own has its
	// solutions in a subfolder of its name.
	Starter fs.FS

	// ObjectFiles are the extensions of files that are handed to Assemble as bytes, unread.
	ObjectFiles []string
}

// ModelVersion is recorded with every result, so that counts from different versions are not compared.
func (info *Info) ModelVersion(model string) int { return 1 + info.Revisions[model] }

// Setting is an option that only some guests have. It becomes a flag, and an option of labs.
type Setting struct {
	Name   string
	Short  string // a one-letter flag, or ""
	Usage  string // a word in `backquotes` names the value
	Switch bool   // it needs no value, and is then "true"
}

// Options choose among a guest's variants. Dialect and ABI are empty to let the sources decide.
// The names have been checked against Info, and Model is never empty; a guest checks its settings' values.
type Options struct {
	Dialect  string
	ABI      string
	UsualABI string // for sources that do not show theirs; empty for the guest's first
	Model    string
	Settings map[string]string
}

// Guesser is a guest whose courses use several tools. It says which to try when nobody has named one.
type Guesser interface {
	// Guesses starts with the default tool. The first whose assembler takes the sources is used.
	Guesses(sources []*source.File) []Guess
}

// Guess is one way to take a program.
type Guess struct {
	Tool     string // as a sentence names it
	Dialect  string
	Settings map[string]string // for those that the user has not set

	// Doubt, if set, says why the tool could not run a program that it assembles, or returns nil.
	// Such a guess is still used if no later one assembles.
	Doubt func(program *asm.Program) *source.Diagnostic

	// Proof, if set, says how the sources are known to be this tool's. If no tool takes them, this one's errors may be shown.
	Proof string

	// Caveat, if set, warns that the first guess rests on little.
	Caveat *source.Diagnostic

	// OfStart says that the doubt is about a run from the entry, so it is not raised if only a subroutine is to be called.
	OfStart bool
}
