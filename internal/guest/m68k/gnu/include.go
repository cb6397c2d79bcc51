package gnu

import (
	"strings"

	"perf/internal/source"
	"perf/internal/sys/limits"
)

func (u *unit) include(arguments phrase) error {
	name, _, err := arguments.cutFileName()
	if err != nil {
		return err
	}
	if u.frame.includes >= limits.IncludeDepth {
		return fatalf("includes are nested deeper than the limit of %d", limits.IncludeDepth).withHint("does a file include itself?")
	}
	src, err := u.includer().Include(name)
	if err != nil {
		return &problem{column: arguments.column, message: err.Error(), fatal: true} // all that it defines would be errors too
	}
	if err := u.budget.include(src); err != nil {
		return err
	}
	f := u.frame.child(split(src, u.log))
	f.source, f.rewritten = src, false
	f.includes++
	u.readFile(f)
	return nil
}

// cutFileName reads a quoted name, in which a backslash is Windows' and no escape.
func (p phrase) cutFileName() (name string, rest phrase, err error) {
	if quoted, ok := strings.CutPrefix(p.text, `"`); ok {
		if name, _, ok = strings.Cut(quoted, `"`); ok {
			return name, p.from(len(name) + 2), nil
		}
	}
	return "", p, p.errorf("expected a file's name in double quotes")
}

func (u *unit) incbin(arguments phrase) error {
	name, rest, err := arguments.cutFileName()
	if err != nil {
		return err
	}
	content, err := u.includer().ReadBeside(name)
	if err != nil {
		return arguments.errorf("%v", err)
	}
	if err := u.budget.expand(1, len(content)); err != nil {
		return err
	}
	rest, _ = rest.cutPrefix(",")
	var skip, count int64
	if err := u.constants(rest, 0, &skip, &count); err != nil {
		return err
	}
	size := int64(len(content))
	if count == 0 {
		count = size - skip
	}
	if skip < 0 || count < 0 || skip > size || count > size-skip {
		return rest.errorf("%s has only %d bytes", name, size)
	}
	return u.emitData(content[skip : skip+count])
}

// includer is the source that file names are relative to: for a compiler's output, the C.
func (u *unit) includer() *source.File {
	if u.lines.Main != nil && u.frame.includes == 0 {
		return u.lines.Main
	}
	return u.frame.source
}
