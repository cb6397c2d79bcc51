package lab_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"perf/internal/lab"
)

func TestScriptsCannotFillTheMemory(t *testing.T) {
	for script, want := range map[string]string{
		"x = list(range(2000000000))":                   "lab.star:1: range: it is longer than the limit of 4194304",
		"x = []\nwhile True: x.append('a' * (1 << 16))": "the script took more than the limit of 256 MiB of memory",
	} {
		if _, err := lab.Load(fstest.MapFS{"lab.star": {Data: []byte(script)}}, "."); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
}
