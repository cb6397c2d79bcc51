package run

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"perf/internal/analysis/inspect"
	"perf/internal/core/ir"
	"perf/internal/guest"
	"perf/internal/result"
	"perf/internal/sys/limits"
)

// allRegisters is what --dump takes besides labels.
const allRegisters = "registers"

// planDumps checks now what is to be shown at the end, so that a slip costs no long run.
func (m *Machine) planDumps(requests []string) error {
	for _, request := range requests {
		if request == allRegisters {
			m.dumps = append(m.dumps, m.dumpRegisters)
			continue
		}
		variable, err := m.findVariable(request)
		if err != nil {
			return fmt.Errorf("--dump %s: %w", request, err)
		}
		m.dumps = append(m.dumps, func() result.Dump { return m.dumpVariable(variable) })
	}
	return nil
}

// findVariable reads LABEL[:COUNT].
func (m *Machine) findVariable(request string) (v inspect.Variable, err error) {
	label, count, counted := strings.Cut(request, ":")
	v, ok := m.Inspector().Variable(label)
	if !ok {
		return v, fmt.Errorf("the program has no such label%s", suggestLabel(m.Config().Program, label))
	}
	v.Count = min(v.Count, limits.DumpedElements)
	if counted {
		if v.Count, err = strconv.Atoi(count); err != nil || v.Count < 1 || v.Count > limits.DumpedElements {
			return v, fmt.Errorf("the count must be from 1 to %d", limits.DumpedElements)
		}
	}
	if m.Inspector().Bytes(v.Address, v.Count*v.Type.Size) == nil {
		return v, fmt.Errorf("memory ends before %d elements of %d bytes", v.Count, v.Type.Size)
	}
	return v, nil
}

func (m *Machine) dumpVariable(v inspect.Variable) result.Dump {
	dump := result.Dump{Name: v.Name, Address: &v.Address, Form: string(v.Type.Form), Bytes: v.Type.Size}
	for n := range v.Count {
		bits, _ := m.Inspector().Read(v.Address+uint32(n*v.Type.Size)/m.Config().Unit, v.Type.Size)
		dump.Values = append(dump.Values, result.Value{Bits: bits, Text: m.Inspector().Format(bits, v.Type)})
	}
	return dump
}

// dumpRegisters leaves out the floating-point registers that hold 0, of which a guest may have dozens.
func (m *Machine) dumpRegisters() result.Dump {
	word := guest.DataType{Size: int(m.Convention.WordBytes), Form: guest.Hex}
	dump := result.Dump{Name: allRegisters, Form: string(word.Form), Bytes: word.Size}
	var floats []guest.Float
	if m.Floats != nil {
		floats = m.Floats()
	}
	for reg, register := range m.Config().Registers {
		value := result.Value{Name: register.Name, Bits: uint64(m.Regs[reg])}
		switch {
		case slices.ContainsFunc(floats, func(f guest.Float) bool { return slices.Contains(f.Regs, ir.Reg(reg)) }):
			continue
		case register.Kind == ir.Flag:
			value.Text = fmt.Sprint(value.Bits)
		case register.Kind == ir.Word:
			value.Text = m.Inspector().Format(value.Bits, word)
		default:
			continue
		}
		dump.Values = append(dump.Values, value)
	}
	for _, f := range floats {
		if f.Value != 0 || f.Regs == nil {
			dump.Values = append(dump.Values, result.Value{Name: f.Name, Bits: f.Bits(), Text: inspect.FormatFloat(f)})
		}
	}
	return dump
}
