package lab

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"perf/internal/lab/match"
	"perf/internal/result"
)

// asCredit takes the part of a case's points that a failure still earns. It is never all of them.
func asCredit(v starlark.Value) (result.Points, error) {
	if absent(v) {
		return 0, nil
	}
	fraction, ok := starlark.AsFloat(v)
	if inRange := fraction >= 0 && fraction <= 1; !ok || !inRange {
		return 0, fmt.Errorf("%s is not a fraction from 0 to 1", v)
	}
	return min(result.PointsOf(fraction), result.Point-1), nil
}

// closeness gives scripts the measure that near_miss uses.
func closeness(c call) (starlark.Value, error) {
	var actual, expected, before starlark.Value
	if err := c.unpack("actual", &actual, "expected", &expected, "before?", &before); err != nil {
		return nil, err
	}
	if want, isText := starlark.AsString(expected); isText {
		got, err := asText(actual)
		share := match.LineLikeness(got, want)
		return fraction(share, share.Part == share.Whole), err
	}
	var got, want, start []uint32
	err := errors.Join(into(&got)(asValues(actual)), into(&want)(asValues(expected)), into(&start)(asValues(before)))
	if err != nil {
		return nil, err
	}
	if len(got) != len(want) || start != nil && len(start) != len(want) {
		return nil, errors.New("they differ in size")
	}
	return fraction(match.Progress(got, want, start), len(Differing(got, want)) == 0), nil
}

func fraction(share match.Share, right bool) starlark.Float {
	if right {
		return 1
	}
	return starlark.Float(share.Part) / starlark.Float(max(share.Whole, 1))
}

func asValues(v starlark.Value) ([]uint32, error) {
	if picture, ok := v.(*Canvas); ok {
		return picture.Pixels, nil
	}
	return each(v, "the values", asWord)
}
