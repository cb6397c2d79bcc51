package javarand

import (
	"testing"
)

func TestRandom(t *testing.T) {
	const large = 1_500_000_000 // so that some draws are thrown away
	r := New(-5)
	got := [...]any{r.Int(), r.Below(16), r.Below(large), r.Below(large), r.Below(large), r.Float(), r.Double()}
	want := [...]any{int32(1156638822), int32(5), int32(717457953), int32(737996328), int32(817965352), float32(0.6920562), 0.2873181586242609}
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
