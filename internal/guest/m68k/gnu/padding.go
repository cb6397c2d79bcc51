package gnu

import (
	"bytes"

	"perf/internal/asm"
	"perf/internal/source"
	"perf/internal/sys/limits"
)

// padding is filler up to a boundary, up to an offset, or for a count that was not known in time.
type padding struct {
	pattern        []byte
	boundary, most int64
	until, count   *value
}

func (p *padding) measure(f *fragment, _ int64) (int64, *source.Diagnostic) {
	if p.boundary != 0 {
		size := -f.tailStart() & (p.boundary - 1)
		if p.most > 0 && size > p.most {
			return 0, nil
		}
		return size, nil
	}
	size, err := p.wanted(f)
	if size > limits.ProgramBytes {
		return 0, asm.TooLarge()
	}
	return max(size, 0), err
}

// wanted is the size that an offset or a count asks for, which may be negative.
func (p *padding) wanted(f *fragment) (int64, *source.Diagnostic) {
	v := p.count
	if v == nil {
		v = p.until
	}
	r, err := evaluate(*v, 0)
	if r.missing != nil {
		return 0, r.missing.unit.undefined(r.missing, nil)
	}
	switch {
	case err != nil:
		return 0, err
	case p.until != nil && (r.section == nil || r.section == f.section):
		return max(r.number, -1) - f.tailStart(), nil
	case r.section != nil:
		return 0, errorf("expected a size, not an address")
	}
	return max(min(r.number, hugeCount), -1) * int64(len(p.pattern)), nil
}

func (p *padding) emit(u *unit, f *fragment) *source.Diagnostic {
	if p.until != nil {
		if size, _ := p.wanted(f); size < 0 { // measure has reported any error
			return errorf(".org cannot move backwards").WithHint("in GNU as it counts from the start of the section; code needs no .org")
		}
	}
	if err := u.reader.Emit(f.tailSize); err != nil || f.tailSize == 0 {
		return err
	}
	content := make([]byte, f.tailSize)
	if n := len(p.pattern); n > 0 {
		copy(content[len(content)%n:], bytes.Repeat(p.pattern, len(content)/n))
	}
	if err := u.appendData(f, content, f.site.pos); err != nil {
		return err
	}
	last := &u.spans[len(u.spans)-1]
	last.padding = p.boundary != 0 && last.size == len(content) // not if it has joined a macro's data
	return nil
}
