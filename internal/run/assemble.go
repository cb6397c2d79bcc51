package run

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"

	"perf/internal/asm"
	"perf/internal/core/cycletable"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/lab"
	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// Assembly is a program with all that is known before it runs.
type Assembly struct {
	Guest   guest.Guest
	Options guest.Options
	Program *asm.Program // nil if it does not assemble; Result then says why
	Result  *result.Result

	table *cycletable.Table
}

func (a *Assembly) applyTable(system *guest.System) {
	if a.table != nil {
		a.table.Apply(system.Machine, a.Guest.Disassemble)
		system.Model += fmt.Sprintf(" with the table %.8s", a.table.SHA256)
	}
}

// Assemble does the first half of a run.
func Assemble(request Request) (*Assembly, error) {
	j, err := request.settle()
	if err != nil {
		return nil, err
	}
	return j.assembleForLab()
}

// assembleForLab gives a file with no entry point of its own the built-in lab that it fits, if there is one.
func (j *job) assembleForLab() (*Assembly, error) {
	if j.Lab != nil || j.Call != "" {
		return j.assemble()
	}
	for _, name := range lab.Builtins() {
		candidate, err := lab.OpenFitting(name, j.guest.Info().Name)
		if err != nil {
			return nil, err
		}
		if candidate == nil || !j.mentions(candidate.Call) {
			continue
		}
		trial := *j
		trial.adopt(candidate)
		a, err := trial.assemble()
		if err != nil || a.Program == nil {
			return a, err // without the lab, its stubs would be reported as undefined too
		}
		if _, defined := a.Program.Lookup(candidate.Call, false); defined && !a.Program.HasEntry {
			*j = trial
			a.Result.Notes = append(a.Result.Notes, fmt.Sprintf(
				"The lab %s was chosen because the program defines %s and has no entry point of its own.", name, candidate.Call))
			return a, nil
		}
	}
	return j.assemble()
}

func (j *job) mentions(name string) bool {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	return slices.ContainsFunc(j.Sources, func(s *source.File) bool { return word.MatchString(s.Text) })
}

func (j *job) newResult() *result.Result { return result.New(j.guest.Info(), j.options().Model) }

func (j *job) assemble() (*Assembly, error) {
	a := &Assembly{Guest: j.guest, Options: j.options(), table: j.CycleTable}
	r := j.newResult()
	a.Result = r
	for _, src := range j.Sources {
		r.Files = append(r.Files, src.Name)
		r.Log.WarnOfRepair(src)
	}
	sources := j.Sources
	if j.Lab != nil {
		sources = slices.Concat(sources, j.Lab.Library)
	}
	var err error
	if a.Program, err = j.guest.Assemble(sources, a.Options, &r.Log); err != nil {
		return nil, err
	}
	for _, warning := range r.Log.Warnings {
		r.Warnings = append(r.Warnings, result.Problem{Place: result.At(warning.Pos), Message: source.Printable(warning.Message)})
	}
	if a.Program == nil || !fits(a.Program, &r.Log) {
		a.reject()
		j.mentionOtherGuest(r)
		return a, nil
	}
	r.Dialect, r.ABI, r.Compiler = a.Program.Dialect, a.Program.ABI, a.Program.Compiler
	r.CodeSHA256 = hashCode(a.Program)
	return a, nil
}

func hashCode(program *asm.Program) string {
	hash := sha256.New()
	for _, section := range program.Sections {
		if !section.Library {
			hash.Write(section.Bytes)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// reject makes the log's first error the result's.
func (a *Assembly) reject() {
	first := a.Result.Log.Errors[0]
	a.Program, a.Result.Status = nil, machine.AsmError
	a.Result.Error = &result.Problem{Place: result.At(first.Pos), Message: source.Printable(first.Message)}
}

// fits refuses a program whose profile would fill the memory, if all of it ran.
func fits(program *asm.Program, log *source.Log) bool {
	instructions := 0
	for _, span := range program.Spans {
		if !span.Code {
			continue
		}
		if instructions++; instructions > limits.ProgramInstructions {
			log.Errorf(span.Pos, "the program has more than the limit of %d instructions", limits.ProgramInstructions)
			return false
		}
	}
	return true
}
