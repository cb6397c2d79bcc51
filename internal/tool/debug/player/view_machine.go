package player

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/run"
	"perf/internal/tool/debug"
)

// Machine is the part of a frame that shows the counts and the machine's state.
type Machine struct {
	Own     machine.Work `json:"own"`
	Library machine.Work `json:"library"`

	// Lines has each line's count and cycles, by file and number.
	Lines map[string]map[int][2]uint64 `json:"lines"`

	Registers []Cell `json:"registers"`
	Flags     []Cell `json:"flags"`
	Floats    []Cell `json:"floats"`

	Memory      []Row  `json:"memory"`
	MemoryError string `json:"memoryError"`
	Stack       []Row  `json:"stack"`
	Calls       []Call `json:"calls"`

	// Only the panel that was asked for is filled in.
	Code     *Code     `json:"code"`
	Trace    []Traced  `json:"trace"`
	Pipeline *Pipeline `json:"pipeline"`
	Caches   []Cache   `json:"caches"`
}

// Cell is one value.
type Cell struct {
	Spot debug.Spot `json:"spot"`
	Name string     `json:"name"`
	Text string     `json:"text"`
	Bits string     `json:"bits"`           // in hexadecimal, whatever the form
	Note string     `json:"note,omitempty"` // what it points to

	// Fixed says that it is only a reading, with no spot.
	Fixed bool `json:"fixed,omitempty"`
}

// Row is some cells of memory.
type Row struct {
	Name  string `json:"name"`
	Cells []Cell `json:"cells"`
	Note  string `json:"note"`
	More  string `json:"more"` // the query's Where for the rest, if there is any
}

// Call is one of the calls in progress.
type Call struct {
	Name  string      `json:"name"`
	Place debug.Place `json:"place"`
}

// viewer looks at a session for one query.
type viewer struct {
	*debug.Session
	Query
}

// machine may run the session to describe it, if that is at rest.
func (v viewer) machine(ctx context.Context, atRest bool) *Machine {
	totals := v.Totals()
	m := &Machine{Own: totals.Own, Library: totals.Library, Lines: map[string]map[int][2]uint64{}, Stack: v.stack(), Calls: v.calls()}
	for place, line := range v.Lines() {
		if m.Lines[place.File] == nil {
			m.Lines[place.File] = map[int][2]uint64{}
		}
		m.Lines[place.File][place.Line] = [2]uint64{line.Count, line.Cycles}
	}
	v.addRegisters(m)
	if strings.TrimSpace(v.Where) == "" {
		m.Memory = v.variables()
	} else if rows, err := v.memory(); err != nil {
		m.MemoryError = err.Error()
	} else {
		m.Memory = rows
	}
	switch {
	case v.Panel == "line":
		m.Code = v.code()
	case v.Panel == "cache":
		m.Caches = v.caches()
	case v.Panel == "trace" && atRest:
		m.Trace = v.trace(ctx)
	case v.Panel == "pipeline" && (atRest || v.Waiting()):
		m.Pipeline = v.pipeline()
	}
	return m
}

func (v viewer) word() int { return int(v.Convention.WordBytes) }

func (v viewer) cell(spot debug.Spot, name string, bits uint64, t guest.DataType) Cell {
	t.Form = cmp.Or(v.Form, t.Form)
	return Cell{Spot: spot, Name: name, Text: v.Inspector().Format(bits, t), Bits: strconv.FormatUint(bits, 16)}
}

func (v viewer) addRegisters(m *Machine) {
	var floats []guest.Float
	if v.Floats != nil {
		floats = v.Floats()
	}
	for i, register := range v.Config().Registers {
		spot, bits := debug.Spot{Kind: debug.Register, Reg: ir.Reg(i)}, uint64(v.Regs[i])
		isFloat := slices.ContainsFunc(floats, func(f guest.Float) bool { return slices.Contains(f.Regs, spot.Reg) })
		flag := Cell{Spot: spot, Name: register.Name, Text: fmt.Sprint(bits), Bits: fmt.Sprint(bits)}
		switch {
		case register.Kind == ir.Flag && m.Floats != nil: // those that follow the floats are theirs
			m.Floats = append(m.Floats, flag)
		case register.Kind == ir.Flag:
			m.Flags = append(m.Flags, flag)
		case register.Kind != ir.Word:
		case isFloat:
			m.Floats = append(m.Floats, v.floatsFrom(floats, spot)...)
		default:
			cell := v.cell(spot, register.Name, bits, guest.DataType{Size: v.word(), Form: guest.Hex})
			cell.Note = v.pointee(uint32(bits))
			m.Registers = append(m.Registers, cell)
		}
	}
	for _, f := range floats {
		if f.Regs == nil {
			m.Floats = append(m.Floats, v.floatCell(f, debug.Spot{}, true))
		}
	}
}

// floatsFrom returns the readings that start in a register. The first stands for the register, and any other only shows.
func (v viewer) floatsFrom(floats []guest.Float, spot debug.Spot) (cells []Cell) {
	for _, f := range floats {
		if len(f.Regs) > 0 && f.Regs[0] == spot.Reg && (cells == nil || f.Value != 0) {
			cells = append(cells, v.floatCell(f, spot, cells != nil))
		}
	}
	return cells
}

func (v viewer) floatCell(f guest.Float, spot debug.Spot, fixed bool) Cell {
	t := guest.DataType{Size: 8, Form: guest.Real}
	if f.Single {
		t.Size = 4
	}
	cell := v.cell(spot, f.Name, f.Bits(), t)
	cell.Fixed = fixed
	return cell
}

// pointee names what a value would point to, if it is large enough to be taken for an address.
func (v viewer) pointee(value uint32) string {
	const leastPointer = 0x1000
	if value < leastPointer {
		return ""
	}
	return v.Inspector().Name(value)
}

func (v viewer) nameOf(address uint32) string {
	return cmp.Or(v.Inspector().Name(address), v.Inspector().Address(address))
}

// cells reads as many of so many elements as there are.
func (v viewer) cells(address uint32, t guest.DataType, count int) (cells []Cell) {
	for range count {
		bits, ok := v.Inspector().Read(address, t.Size)
		if !ok {
			break
		}
		cells = append(cells, v.cell(debug.Spot{Kind: debug.Cell, Address: address, Size: t.Size}, v.nameOf(address), bits, t))
		address += v.span(t.Size)
	}
	return cells
}

// span returns the addresses that so many bytes take.
func (v viewer) span(bytes int) uint32 { return uint32(bytes) / v.Config().Unit }

// sized gives a type the query's size, if the guest can address that.
func (v viewer) sized(t guest.DataType) guest.DataType {
	if slices.Contains([]int{1, 2, 4, 8}, v.Size) && v.Size != t.Size && v.span(v.Size) > 0 {
		return guest.DataType{Size: v.Size, Form: guest.Signed}
	}
	return t
}

func (v viewer) variables() (rows []Row) {
	const mostVariables, mostCells, mostCharacters = 300, 16, 40
	variables := v.Inspector().Variables()
	for _, variable := range variables[:min(len(variables), mostVariables)] {
		t := v.sized(variable.Type)
		count := max(variable.Count*variable.Type.Size/t.Size, 1)
		most := mostCells
		if t.Form == guest.Character && v.Form == "" {
			most = mostCharacters
		}
		row := Row{Name: variable.Name, Cells: v.cells(variable.Address, t, min(count, most))}
		if count > most {
			row.More = variable.Name
		}
		rows = append(rows, row)
	}
	return rows
}

// memory shows what lies from a label, a register's value or an address on, any of which may have an offset.
func (v viewer) memory() (rows []Row, err error) {
	const across, down = 8, 32
	base, offset, hasOffset := strings.Cut(strings.ReplaceAll(v.Where, " ", ""), "+")
	t := guest.DataType{Size: v.word(), Form: guest.Hex}
	address, ok := run.ParseValue(v.Target.Program, base)
	if variable, found := v.Inspector().Variable(base); found {
		address, t, ok = variable.Address, variable.Type, true
	} else if reg, err := v.Register(base); err == nil && (!ok || base[0] < '0' || base[0] > '9') {
		address, ok = v.Regs[reg], true
	}
	further, isNumber := run.ParseValue(v.Target.Program, offset)
	if !ok || hasOffset && !isNumber {
		return nil, fmt.Errorf("%q is no label, register or address", v.Where)
	}
	t = v.sized(t)
	for n := range uint32(down) {
		offset := further + n*v.span(across*t.Size)
		cells := v.cells(address+offset, t, across)
		if cells == nil {
			break
		}
		rows = append(rows, Row{Name: cells[0].Name, Cells: cells})
		if n == down-1 {
			rows[n].More = fmt.Sprint(base, "+", offset+v.span(across*t.Size))
		}
	}
	if rows == nil {
		return nil, fmt.Errorf("there is no memory at %s", v.Inspector().Address(address+further))
	}
	return rows, nil
}

func (v viewer) stack() (rows []Row) {
	const words = 32
	pointer := v.Convention.StackPointer
	top, returns := v.Regs[pointer], v.Callers(words)
	for _, cell := range v.cells(top, guest.DataType{Size: v.word(), Form: guest.Hex}, words) {
		row := Row{Name: fmt.Sprintf("%s+%d", v.Config().Registers[pointer].Name, cell.Spot.Address-top), Cells: []Cell{cell}}
		bits, _ := v.Inspector().Read(cell.Spot.Address, v.word())
		row.Note = v.pointee(uint32(bits))
		if slices.Contains(returns, uint32(bits)) {
			row.Note = "return to " + v.nameOf(uint32(bits))
		}
		rows = append(rows, row)
	}
	return rows
}

func (v viewer) calls() (calls []Call) {
	const deepest = 100
	for _, call := range v.Calls(deepest) {
		calls = append(calls, Call{v.nameOf(call.Address), call.Place})
	}
	if more := v.Depth() - deepest; more > 0 {
		calls = append(calls, Call{Name: fmt.Sprintf("and %d more", more)})
	}
	return calls
}
