package gnu

import (
	"strings"

	"perf/internal/asm"
	"perf/internal/source"
)

func (u *unit) include(arguments phrase) *source.Diagnostic {
	name, _, err := arguments.cutFileName()
	if err != nil {
		return err
	}
	src, d := asm.Open(u.includer(), name)
	if d != nil {
		d.Pos.Column = arguments.column
		return d
	}
	return u.reader.Include(src, func() {
		f := u.frame.child(split(src, u.log))
		f.source = src
		f.rewritten = false
		u.readFile(f)
	})
}

// cutFileName reads a quoted name, in which a backslash is Windows' and no escape.
func (p phrase) cutFileName() (name string, rest phrase, err *source.Diagnostic) {
	if quoted, ok := strings.CutPrefix(p.text, `"`); ok {
		if name, _, ok = strings.Cut(quoted, `"`); ok {
			return name, p.from(len(name) + 2), nil
		}
	}
	return "", p, p.errorf("expected a file's name in double quotes")
}

func (u *unit) incbin(arguments phrase) *source.Diagnostic {
	name, rest, err := arguments.cutFileName()
	if err != nil {
		return err
	}
	content, d := u.reader.IncludeBinary(u.includer(), name)
	if d != nil {
		d.Pos.Column = arguments.column
		return d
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
	if u.lines.Main != nil && !u.reader.InInclude() {
		return u.lines.Main
	}
	return u.frame.source
}
