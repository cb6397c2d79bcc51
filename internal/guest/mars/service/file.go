package service

import (
	"errors"

	"perf/internal/core/machine"
	"perf/internal/guest/mars"
)

const (
	standardInput, standardOutput, standardError = 0, 1, 2

	firstDescriptor, descriptors = 3, 32
)

// Failure is what a service on files returns if it fails.
const Failure = 1<<32 - 1

var javaModes = map[uint32]machine.OpenMode{0: machine.ForReading, 1: machine.ForWriting, 9: machine.ForAppending}

func javaMode(flags uint32) (mode machine.OpenMode, known bool) {
	mode, known = javaModes[flags]
	return mode, known
}

// UnixMode is the OpenMode of a tool that hands the flags to its host, so that they are those of Linux or of macOS.
func UnixMode(flags uint32) (mode machine.OpenMode, known bool) {
	const writing, appending = 0x3, 0x400 | 0x8
	switch {
	case flags&writing == 0:
		return machine.ForReading, flags&appending == 0
	case flags&appending != 0:
		return machine.ForAppending, true
	}
	return machine.ForWriting, true
}

func (h *Host) openFile(nameAddress, flags, _ uint32) error {
	name, err := h.M.LoadString(nameAddress)
	if err != nil {
		return err
	}
	h.Return(Failure)
	mode, known := h.OpenMode(flags)
	number, free := h.Files.Free(firstDescriptor, descriptors)
	if !known || !free || h.Files.Has(string(name)) {
		return nil
	}
	// As in MARS, a name keeps its descriptor even if opening it failed.
	file, err := h.M.Files.Open(string(name), mode)
	h.Files.Add(number, machine.Handle{Name: string(name), File: file})
	if err == nil {
		h.Return(number)
	}
	return nil
}

func (h *Host) closeFile(number, _, _ uint32) error {
	h.Files.Close(number)
	return nil
}

// Opened returns the file that a descriptor stands for, or nil.
func (h *Host) Opened(number uint32, writing bool) *machine.File {
	if file := h.Files.File(number); file != nil && file.Writable() == writing {
		return file
	}
	return nil
}

func (h *Host) readFile(number, buffer, count uint32) error {
	var data []byte
	var err error
	switch file := h.Opened(number, false); {
	case int32(count) < 0 || file == nil && number != standardInput:
		h.Return(Failure)
		return nil
	case file == nil:
		data, err = h.readKeys(count)
	default:
		data = file.Take(count)
	}
	if err == nil {
		err = h.M.StoreBytes(buffer, data)
	}
	if err == nil {
		h.Return(uint32(len(data)))
	}
	return err
}

// readKeys reads as from a pipe, or a line at a time if a person types. The end of input is no error here.
func (h *Host) readKeys(count uint32) ([]byte, error) {
	var data []byte
	for uint32(len(data)) < min(count, mars.SegmentSize) {
		key, err := h.M.Console.ReadKey()
		if errors.Is(err, machine.ErrNoInput) {
			break
		} else if err != nil {
			return nil, err
		}
		data = append(data, key)
		if key == '\n' && h.M.Console.Interactive {
			break
		}
	}
	return data, nil
}

func (h *Host) writeFile(number, buffer, count uint32) error {
	if int32(count) < 0 {
		h.Return(Failure)
		return nil
	}
	data, err := h.M.LoadBytes(buffer, count)
	_, _ = h.M.Load(buffer+count, 1) // MARS reads one byte too many, which only its cache tool notices
	switch file := h.Opened(number, true); {
	case err != nil:
	case file != nil:
		_, err = file.Write(data)
	case number == standardOutput:
		err = h.M.Console.Print(string(data))
	case number == standardError:
		err = h.M.Console.Control(string(data)) // a person sees it, but it is not part of the output
	default:
		count = Failure
	}
	if err == nil {
		h.Return(count)
	}
	return err
}
