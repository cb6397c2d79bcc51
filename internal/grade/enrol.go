package grade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"perf/internal/asm"
	"perf/internal/grade/course"
	"perf/internal/result"
)

// enrol lists every student, and returns those whose work is to be run.
func (j *job) enrol() (toGrade []*result.Student, err error) {
	students := map[string]*result.Student{}
	enter := func(id, name string) *result.Student {
		if students[id] == nil {
			students[id] = &result.Student{ID: id}
		}
		students[id].Name = cmp.Or(name, students[id].Name)
		return students[id]
	}
	ids := j.downloads.IDs()
	if j.Strays = j.downloads.Strays; j.partial() {
		ids, j.Strays, j.Baselines = slices.Compact(slices.Sorted(slices.Values(j.Only))), j.earlier.Strays, j.earlier.Baselines
	} else if len(ids) == 0 {
		return nil, fmt.Errorf("there is no submission in %s", strings.Join(j.Paths, ", "))
	}
	for _, was := range j.earlier.Students {
		if j.partial() && was.Submission != nil {
			students[was.ID] = new(*was)
		} else if len(j.earlier.Marks.Of(was.ID)) > 0 {
			enter(was.ID, was.Name)
		}
	}
	for _, id := range slices.Concat(ids, slices.Sorted(maps.Keys(j.Patches))) {
		if j.downloads.Students[id] == nil {
			return nil, fmt.Errorf("%s has no submission of %q, only of %s: a late file must be named after its student, or lie in a folder that is",
				strings.Join(j.Paths, ", "), id, result.Few(j.downloads.IDs()))
		}
	}
	for _, id := range ids {
		s := enter(id, "")
		s.Name, toGrade = cmp.Or(s.Name, j.downloads.Students[id].Name), append(toGrade, s)
	}
	if err := j.openCourse(slices.Sorted(maps.Keys(students))); err != nil {
		return nil, err
	}
	for id, name := range j.course.Roster {
		enter(id, name)
	}
	for _, id := range j.course.Named() {
		if students[id] == nil && len(j.course.Roster) > 0 {
			return nil, fmt.Errorf("the course file names %q, who is not on its roster%s", id, suggest(id, students))
		} else if students[id] == nil {
			j.note("The course file names %q, who handed nothing in%s", id, cmp.Or(suggest(id, students), "."))
			enter(id, "")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(students)) {
		j.Students = append(j.Students, students[id])
	}
	return toGrade, nil
}

func suggest(id string, students map[string]*result.Student) string {
	if closest := asm.Closest(id, slices.Values(slices.Sorted(maps.Keys(students)))); closest != "" {
		return "; did you mean " + closest + "?"
	}
	return ""
}

func (j *job) openCourse(ids []string) (err error) {
	if j.course = j.earlier.Course; j.CourseFile != "" {
		j.course, err = course.Open(j.CourseFile, ids)
	}
	if j.Attempt != "" && err == nil {
		j.course = cmp.Or(j.course, &course.Course{})
		j.course.Attempt = j.Attempt
	}
	j.Course, j.course = j.course, cmp.Or(j.course, &course.Course{})
	return err
}
