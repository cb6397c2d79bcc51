package player

import (
	"slices"
	"strings"
	"testing"
)

func TestLinesFollowAnEdit(t *testing.T) {
	for _, c := range []struct {
		before, after string
		want          []int
	}{
		{"a,b,c", "x,a,b,c", []int{1, 2, 3}},
		{"a,b,c", "a,c", []int{0, 1, 1}},
		{"a,b,c,d", "a,x,d", []int{0, 1, 1, 2}},
		{"a,b,c", "a,b", []int{0, 1, 1}},
		{"a b,c", "x,\ta  b,c", []int{1, 2}},
	} {
		if got := align(strings.Split(c.before, ","), strings.Split(c.after, ",")); !slices.Equal(got, c.want) {
			t.Errorf("from %s to %s the lines go to %v, and should go to %v", c.before, c.after, got, c.want)
		}
	}
}
