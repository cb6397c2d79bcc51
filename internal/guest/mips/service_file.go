package mips

import (
	"errors"

	"perf/internal/core/machine"
	"perf/internal/guest/mips/isa"
)

const (
	standardInput, standardOutput, standardError = 0, 1, 2

	firstDescriptor, descriptors = 3, 32
	failure                      = 1<<32 - 1
)

var openModes = map[uint32]machine.OpenMode{0: machine.ForReading, 1: machine.ForWriting, 9: machine.ForAppending}

// openMode reads MARS's flags. SPIM hands its own to the host, so they are those of Linux or of macOS.
func (p *processor) openMode(flags uint32) (mode machine.OpenMode, known bool) {
	const writing, appending = 0x3, 0x400 | 0x8
	switch {
	case !p.spim:
		mode, known = openModes[flags]
		return mode, known
	case flags&writing == 0:
		return machine.ForReading, flags&appending == 0
	case flags&appending != 0:
		return machine.ForAppending, true
	}
	return machine.ForWriting, true
}

func (p *processor) openFile(nameAddress, flags, _ uint32) error {
	name, err := p.m.LoadString(nameAddress)
	if err != nil {
		return err
	}
	p.m.Regs[isa.V0] = failure
	mode, known := p.openMode(flags)
	number, free := p.files.Free(firstDescriptor, descriptors)
	if !known || !free || p.files.Has(string(name)) {
		return nil
	}
	// As in MARS, a name keeps its descriptor even if opening it failed.
	file, err := p.m.Files.Open(string(name), mode)
	p.files.Add(number, machine.Handle{Name: string(name), File: file})
	if err == nil {
		p.m.Regs[isa.V0] = number
	}
	return nil
}

func (p *processor) closeFile(number, _, _ uint32) error {
	p.files.Close(number)
	return nil
}

// opened returns the file that a descriptor stands for, or nil.
func (p *processor) opened(number uint32, writing bool) *machine.File {
	if file := p.files.File(number); file != nil && file.Writable() == writing {
		return file
	}
	return nil
}

func (p *processor) readFile(number, buffer, count uint32) error {
	var data []byte
	var err error
	switch file := p.opened(number, false); {
	case int32(count) < 0 || file == nil && number != standardInput:
		p.m.Regs[isa.V0] = failure
		return nil
	case file == nil:
		data, err = p.readKeys(count)
	default:
		data = file.Take(count)
	}
	if err == nil {
		err = p.m.StoreBytes(buffer, data)
	}
	if err == nil {
		p.m.Regs[isa.V0] = uint32(len(data))
	}
	return err
}

// readKeys reads as from a pipe, or a line at a time if a person types. The end of input is no error here.
func (p *processor) readKeys(count uint32) ([]byte, error) {
	var data []byte
	for uint32(len(data)) < min(count, isa.SegmentSize) {
		key, err := p.m.Console.ReadKey()
		if errors.Is(err, machine.ErrNoInput) {
			break
		} else if err != nil {
			return nil, err
		}
		data = append(data, key)
		if key == '\n' && p.m.Console.Interactive {
			break
		}
	}
	return data, nil
}

func (p *processor) writeFile(number, buffer, count uint32) error {
	if int32(count) < 0 {
		p.m.Regs[isa.V0] = failure
		return nil
	}
	data, err := p.m.LoadBytes(buffer, count)
	_, _ = p.m.Load(buffer+count, 1) // MARS reads one byte too many, which only its cache tool notices
	switch file := p.opened(number, true); {
	case err != nil:
	case file != nil:
		_, err = file.Write(data)
	case number == standardOutput:
		err = p.m.Console.Print(string(data))
	case number == standardError:
		err = p.m.Console.Control(string(data)) // a person sees it, but it is not part of the output
	default:
		count = failure
	}
	if err == nil {
		p.m.Regs[isa.V0] = count
	}
	return err
}
