package source

import (
	"fmt"
	"strings"
)

// Grouped writes a number, or the digits of one, with commas between its thousands, as all text for people does.
func Grouped(number any) string {
	whole, fraction, hasPoint := strings.Cut(fmt.Sprint(number), ".")
	for i := len(whole) - 3; i > 0 && whole[i-1] != '-'; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	if hasPoint {
		return whole + "." + fraction
	}
	return whole
}
