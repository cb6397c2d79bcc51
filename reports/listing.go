package reports

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"

	"perf/internal/result"
)

// Listing writes addresses, bytes and costs, with each line of source beside the first instruction that it became.
func Listing(to Terminal, r *result.Result, listing []result.Listed) error {
	const mostBytes = 10
	to.Width = math.MaxInt // a listing is read in a pager or a file, whole
	t := &text{terminal: to}
	rows := [][]string{{"address", "bytes", "cycles", "assembled as", "line", "source"}}
	for i, listed := range listing {
		row := []string{strconv.FormatUint(uint64(listed.Address), 16), hex.EncodeToString(first(listed.Bytes, mostBytes)), listed.Cost, listed.Instruction}
		if listed.Code != "" {
			row[1] = listed.Code
		} else if len(listed.Bytes) > mostBytes {
			row[3] = fmt.Sprintf("(%s bytes)", grouped(len(listed.Bytes)))
		}
		if i == 0 || listed.Place != listing[i-1].Place {
			row = append(row, place(r, listed.File, listed.Line), tidy(listed.Text))
		}
		rows = append(rows, row)
	}
	t.table("rlrlrl", rows)
	return t.flush()
}
