package grade

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"perf/internal/lab"
	"perf/internal/lab/judge"
	"perf/internal/result"
	"perf/internal/tool/grade/output"
	"perf/internal/tool/grade/score"
)

// prepare settles which lab, seed and model the results are under. Only a run of the whole class moves them.
// It also hears of the lab's own mistakes before any student can be blamed for them.
func (j *job) prepare(ctx context.Context) error {
	seed := j.chooseSeed()
	if err := j.adopt(ctx, j.Lab, seed); err != nil {
		return err
	}
	if !j.partial() {
		if j.Lab.Seeded() && seed == 0 {
			j.note("Every case is public. To grade on cases that students have not seen too, add --seed with a number of your own.")
		}
		return j.keepLab()
	}
	j.SetAsideSeed = j.earlier.SetAsideSeed
	changed := score.Differences(j.earlier.Setup, j.Setup)
	runsNobody := len(j.Paths) == 0
	// Whoever edits a lab of their own means the edit to count, but a built-in one changes by itself.
	if j.Setup.LabSHA256 != j.earlier.Setup.LabSHA256 && (runsNobody || j.Lab.IsBuiltin()) {
		if kept := j.keptLab(); kept != nil {
			if err := j.adopt(ctx, kept, seed); err != nil {
				return err
			}
		}
	}
	differences := score.Differences(j.earlier.Setup, j.Setup)
	otherSeed := j.Seed != nil && *j.Seed != j.earlier.Setup.Seed
	switch {
	case len(differences) > 0 && (!runsNobody || otherSeed):
		return j.refuseMixing(differences)
	case len(changed) > 0:
		j.note("Since the class was graded, %s changed. These results stay as they were graded, until the whole class is graded again.",
			strings.Join(changed, " and "))
	}
	if j.Setup.LabSHA256 != j.earlier.Setup.LabSHA256 {
		j.rubric = storedRubric(j.earlier, j.rubric)
		j.caseNames = nil
		j.Setup = j.earlier.Setup
		return nil
	}
	j.Setup = j.earlier.Setup
	return j.keepLab()
}

// chooseSeed keeps the class's seed when a copy of its lab takes over, although a copy comes with a seed of its own.
func (j *job) chooseSeed() uint64 {
	own, earlier := j.Lab.PrivateSeed, j.earlier
	switch {
	case j.Seed != nil:
		return *j.Seed
	case j.Rerun && (j.Lab.Name != earlier.Setup.Lab.Name || own == earlier.SetAsideSeed):
		j.SetAsideSeed = own
		return earlier.Setup.Seed
	default:
		return cmp.Or(own, earlier.Setup.Seed)
	}
}

// adopt makes a lab the one to grade by.
func (j *job) adopt(ctx context.Context, l *lab.Lab, seed uint64) error {
	if err := judge.CheckLibrary(l); err != nil {
		return err
	}
	l, err := judge.Prepare(ctx, l.WithSeed(seed).WithRubric())
	if err != nil {
		return err
	}
	cases, err := l.Cases()
	if err != nil {
		return err
	}
	blank, err := judge.Unreadable(l, "")
	if err != nil {
		return err
	}
	files, err := l.Files()
	if err != nil {
		return err
	}
	j.Lab = l
	j.rubric = l.Rubric()
	j.caseNames = nil
	for _, c := range cases {
		j.caseNames = append(j.caseNames, c.Name)
	}
	j.Setup = result.Setup{
		Lab: *blank.Lab, LabSHA256: lab.Hash(files), ISA: l.ISA, Model: blank.Model, ModelVersion: blank.ModelVersion, Seed: l.PrivateSeed,
	}
	if l.CycleTable != nil {
		j.Setup.CycleTableSHA256 = l.CycleTable.SHA256
	}
	return nil
}

// keptLab returns the folder's copy of the lab that graded it, as this run would set it up, or nil if it has no true one.
func (j *job) keptLab() *lab.Lab {
	kept, err := lab.Open(filepath.Join(j.Out, output.KeptLab))
	if err != nil {
		return nil
	}
	if files, err := kept.Files(); err != nil || lab.Hash(files) != j.earlier.Setup.LabSHA256 {
		return nil
	}
	if compiler := j.Lab.Settings["cc"]; compiler != "" {
		kept = kept.WithSetting("cc", compiler)
	}
	if kept.CycleTable == nil || kept.CycleTable.SHA256 != j.earlier.Setup.CycleTableSHA256 {
		kept = kept.WithCycleTable(j.Lab.CycleTable)
	}
	return kept
}

func (j *job) keepLab() error {
	files, err := j.Lab.Files()
	if err != nil {
		return err
	}
	obsolete, err := j.folder.KeepLab(files)
	j.obsolete = append(j.obsolete, obsolete...)
	return err
}

// refuseMixing gives the ways on, when some students would be graded otherwise than the rest.
func (j *job) refuseMixing(changed []string) error {
	before, now := j.earlier.Setup, j.Setup
	way := "put that back"
	switch labChanged := before.LabSHA256 != now.LabSHA256; {
	case labChanged && j.keptLab() != nil && before.ModelVersion == now.ModelVersion:
		way = fmt.Sprintf("name the lab as it was, which is kept in %s", filepath.Join(j.Out, output.KeptLab))
	case labChanged && j.Lab.IsBuiltin(), before.Model == now.Model && before.ModelVersion != now.ModelVersion:
		way = "use the perf that graded it"
		if i := slices.IndexFunc(j.earlier.Students, func(s *result.Student) bool { return s.Submission != nil }); i >= 0 {
			way += " (" + j.earlier.Students[i].Submission.PerfVersion + ")"
		}
	}
	return fmt.Errorf("%s changed since the class was graded: %s, or grade the whole class again by naming all its downloads without --only, "+
		"which keeps marks, patches and the seed", strings.Join(changed, " and "), way)
}

// storedRubric recovers the items from the results, for a folder that has no copy of its lab.
func storedRubric(book *Book, otherwise []result.Mark) (rubric []result.Mark) {
	for _, s := range book.Students {
		if s.Submission == nil {
			continue
		}
		for i, mark := range s.Submission.Rubric {
			if i == len(rubric) {
				rubric = append(rubric, result.Mark{Name: mark.Name, MaxPoints: mark.MaxPoints, ForPerson: true})
			}
			rubric[i].ForPerson = rubric[i].ForPerson && mark.ForPerson
		}
	}
	if rubric == nil {
		return otherwise
	}
	return rubric
}

// isSameAssignment reports whether a lab may take over a folder: it is the same one, or a copy of a built-in one that graded it,
// or the other way round. A copy has its own name, but keeps its title or most of its items.
func isSameAssignment(l *lab.Lab, book *Book) bool {
	before := book.Setup
	if l.Name == before.Lab.Name {
		return true
	}
	if l.ISA != before.ISA || !l.IsBuiltin() && !slices.Contains(lab.Builtins(), before.Lab.Name) {
		return false
	}
	items := storedRubric(book, nil)
	shared := slices.DeleteFunc(slices.Clone(items), func(mark result.Mark) bool { return l.Item(mark.Name) == nil })
	return l.Title == before.Lab.Title || 2*len(shared) > len(items)
}
