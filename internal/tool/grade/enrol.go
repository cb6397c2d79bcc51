package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"perf/internal/result"
	"perf/internal/source"
	"perf/internal/tool/grade/course"
)

// register is the students by id.
type register map[string]*result.Student

func (r register) ids() []string { return slices.Sorted(maps.Keys(r)) }

// enter adds a student, unless they are there. A name replaces the one that they had.
func (r register) enter(id, name string) *result.Student {
	if r[id] == nil {
		r[id] = &result.Student{ID: id}
	}
	r[id].Name = cmp.Or(name, r[id].Name)
	return r[id]
}

func (r register) suggest(id string) string {
	if closest := source.Closest(id, slices.Values(r.ids())); closest != "" {
		return "; did you mean " + closest + "?"
	}
	return ""
}

// enrol lists every student, and returns those whose work is to be run.
func (j *job) enrol() (toGrade []*result.Student, err error) {
	if err := j.openCourse(); err != nil {
		return nil, err
	}
	if err := j.identify(); err != nil {
		return nil, err
	}
	ids, err := j.idsToGrade()
	if err != nil {
		return nil, err
	}
	students := j.carryOver()
	for _, id := range ids {
		s := students.enter(id, "")
		if name := j.downloads.Students[id].Name; j.partial() {
			s.Name = cmp.Or(s.Name, name)
		} else {
			s.Name = name
		}
		toGrade = append(toGrade, s)
	}
	if err := j.enterCourse(students); err != nil {
		return nil, err
	}
	for _, id := range students.ids() {
		j.Students = append(j.Students, students[id])
	}
	return toGrade, nil
}

func (j *job) idsToGrade() ([]string, error) {
	ids := j.downloads.IDs()
	if j.partial() {
		ids = slices.Compact(slices.Sorted(slices.Values(j.Only)))
	} else if len(ids) == 0 {
		return nil, fmt.Errorf("there is no submission in %s", strings.Join(j.Paths, ", "))
	}
	for _, id := range slices.Concat(ids, slices.Sorted(maps.Keys(j.Patches))) {
		if j.downloads.Students[id] == nil {
			return nil, fmt.Errorf("%s has no submission of %q, only of %s: a late file must be named after its student, or lie in a folder that is",
				strings.Join(j.Paths, ", "), id, result.Few(j.downloads.IDs()))
		}
	}
	return ids, nil
}

// carryOver keeps what still stands of the earlier run: all of it in a partial one, and otherwise nothing.
// Students who have marks come back once those are merged.
func (j *job) carryOver() register {
	if j.Strays = j.downloads.Strays; j.partial() {
		j.Strays, j.Baselines = j.earlier.Strays, j.earlier.Baselines
	}
	students := register{}
	for _, was := range j.earlier.Students {
		if j.partial() && was.Submission != nil {
			students[was.ID] = new(*was)
		}
	}
	return students
}

// enterCourse adds the roster, and those for whom the course makes an exception.
func (j *job) enterCourse(students register) error {
	for id, name := range j.course.Roster {
		students.enter(id, name)
	}
	for _, id := range j.course.Named() {
		switch {
		case students[id] != nil:
		case len(j.course.Roster) > 0:
			return fmt.Errorf("the course file names %q, who is not on its roster%s", id, students.suggest(id))
		default:
			j.note("The course file names %q, who handed nothing in%s", id, cmp.Or(students.suggest(id), "."))
			students.enter(id, "")
		}
	}
	return nil
}

func (j *job) openCourse() (err error) {
	if j.course = j.earlier.Course; j.CourseFile != "" {
		j.course, err = course.Open(j.CourseFile, j.claims())
	}
	if j.Attempt != "" && err == nil {
		j.course = cmp.Or(j.course, &course.Course{})
		j.course.Attempt = j.Attempt
	}
	j.Course, j.course = j.course, cmp.Or(j.course, &course.Course{})
	return err
}
