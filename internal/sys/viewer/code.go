package viewer

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/pprof/driver"
	pprof "github.com/google/pprof/profile"
)

// guestCode stands in for the binary and the tools that pprof would run on it. It knows the instructions that ran.
type guestCode struct {
	lock         sync.Mutex // profiles are fetched side by side
	name         string
	sources      *os.Root
	instructions []driver.Inst // by address
}

func (c *guestCode) learn(p *pprof.Profile) error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if err := unpackSources(p, c.sources); err != nil {
		return err
	}
	texts := map[uint64]string{}
	for _, comment := range p.Comments {
		if fields := strings.SplitN(comment, " ", 4); len(fields) == 4 && fields[0] == "#code" {
			address, _ := strconv.ParseUint(fields[1], 16, 64)
			texts[address] = fields[3]
		}
	}
	for _, location := range p.Location {
		if text, ok := texts[location.Address]; ok && len(location.Line) > 0 {
			line := location.Line[0]
			c.instructions = append(c.instructions, driver.Inst{
				Addr: location.Address, Text: text, Function: line.Function.Name, File: line.Function.Filename, Line: int(line.Line),
			})
		}
	}
	slices.SortStableFunc(c.instructions, func(x, y driver.Inst) int { return cmp.Compare(x.Addr, y.Addr) })
	c.instructions = slices.CompactFunc(c.instructions, func(x, y driver.Inst) bool { return x.Addr == y.Addr })
	if len(p.Mapping) > 0 {
		c.name = p.Mapping[0].File
	}
	return nil
}

func (c *guestCode) Open(file string, _, _, _ uint64, _ string) (driver.ObjFile, error) {
	if file != c.name {
		return nil, os.ErrNotExist // pprof tries its search path first
	}
	return c, nil
}

func (c *guestCode) Disasm(_ string, start, end uint64, _ bool) ([]driver.Inst, error) {
	return slices.DeleteFunc(slices.Clone(c.instructions), func(in driver.Inst) bool { return in.Addr < start || in.Addr > end }), nil
}

func (c *guestCode) SourceLine(address uint64) ([]driver.Frame, error) {
	i, found := slices.BinarySearchFunc(c.instructions, address, func(in driver.Inst, at uint64) int { return cmp.Compare(in.Addr, at) })
	if !found {
		return nil, nil
	}
	in := c.instructions[i]
	return []driver.Frame{{Func: in.Function, File: in.File, Line: in.Line}}, nil
}

// Symbols makes one of each stretch of a function's instructions.
func (c *guestCode) Symbols(pattern *regexp.Regexp, address uint64) ([]*driver.Sym, error) {
	var symbols []*driver.Sym
	for i, in := range c.instructions {
		if i == 0 || in.Function != c.instructions[i-1].Function {
			symbols = append(symbols, &driver.Sym{Name: []string{in.Function}, File: c.name, Start: in.Addr})
		}
		symbols[len(symbols)-1].End = in.Addr + 1
	}
	return slices.DeleteFunc(symbols, func(s *driver.Sym) bool {
		return pattern != nil && !pattern.MatchString(s.Name[0]) && (address < s.Start || address >= s.End)
	}), nil
}

func (c *guestCode) Name() string                                                { return c.name }
func (*guestCode) ObjAddr(address uint64) (uint64, error)                        { return address, nil }
func (*guestCode) BuildID() string                                               { return "" }
func (*guestCode) Close() error                                                  { return nil }
func (*guestCode) Symbolize(string, driver.MappingSources, *pprof.Profile) error { return nil }
