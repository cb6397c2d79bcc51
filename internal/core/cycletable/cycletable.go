// Package cycletable lets an instructor's own table of cycles stand in for a guest's model.
package cycletable

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync/atomic"

	"perf/internal/core/ir"
	"perf/internal/sys/sheet"
)

const (
	format      = "1"
	classPrefix = "class "
	otherwise   = "default"
	wanted      = `the columns "instruction" and "cycles"`
)

// Table gives cycles by mnemonic or by class. It may be shared among goroutines.
type Table struct {
	SHA256 string // of what it says, however it was saved
	rows   map[string]*row
}

type row struct {
	cycles, taken uint32
	matched       atomic.Bool
}

func isHeader(r *sheet.Row) bool { return r.Find("instruction") >= 0 && r.Find("cycles") >= 0 }

// Open reads a table from a file.
func Open(path string) (*Table, error) { return read(sheet.Open(path, wanted, isHeader)) }

// Parse reads a table.
func Parse(name string, data []byte) (*Table, error) {
	return read(sheet.Parse(name, data, wanted, isHeader))
}

func read(s *sheet.Table, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	for _, above := range s.Above {
		if sheet.Same(above.Cell(0), "format") && above.Cell(1) != format {
			return nil, s.Errorf(above, "it is in format %s, and this perf reads %s: get a newer one", above.Cell(1), format)
		}
	}
	t := &Table{rows: map[string]*row{}}
	for _, r := range s.Rows {
		cell := func(title string) string { return r.Cell(s.Header.Find(title)) }
		if err := t.add(sheet.Fold(cell("instruction")), cell("cycles"), cell("taken")); err != nil {
			return nil, s.Errorf(r, "%w", err)
		}
	}
	if len(t.rows) == 0 {
		return nil, s.Errorf(s.Header, "the table has no rows")
	}
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(t.rows)) {
		fmt.Fprintln(hash, key, t.rows[key].cycles, t.rows[key].taken)
	}
	t.SHA256 = fmt.Sprintf("%x", hash.Sum(nil))
	return t, nil
}

func (t *Table) add(key, cycles, taken string) (err error) {
	if name, isClass := strings.CutPrefix(key, classPrefix); isClass {
		if _, err := FindClass(name); err != nil {
			return err
		}
	} else if len(strings.Fields(key)) != 1 {
		return fmt.Errorf(`%q is not one mnemonic, "class NAME" or %q`, key, otherwise)
	}
	if t.rows[key] != nil {
		return fmt.Errorf("%s is listed twice", key)
	}
	r := &row{}
	r.cycles, err = parseCycles(cycles)
	r.taken = r.cycles
	if err == nil && taken != "" {
		r.taken, err = parseCycles(taken)
	}
	t.rows[key] = r
	return err
}

// parseCycles refuses 0, since a loop that cost nothing would never reach its budget.
func parseCycles(text string) (uint32, error) {
	const most = 10_000
	plain, err := sheet.Number(text)
	if err != nil {
		return 0, err
	}
	n, _ := new(big.Rat).SetString(plain)
	if !n.IsInt() || n.Sign() <= 0 || n.Cmp(big.NewRat(most, 1)) > 0 {
		return 0, fmt.Errorf("cycles are a whole number from 1 to %d, not %s", most, text)
	}
	return uint32(n.Num().Uint64()), nil
}

// FindClass returns the class of instructions that reports call by a name.
func FindClass(name string) (ir.Class, error) {
	var names []string
	for class := range ir.Classes {
		if sheet.Same(class.String(), name) {
			return class, nil
		}
		names = append(names, class.String())
	}
	return 0, fmt.Errorf("there is no class of instruction %q; there are %s", name, strings.Join(names, ", "))
}
