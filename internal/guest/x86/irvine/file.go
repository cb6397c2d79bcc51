package irvine

import (
	"errors"
	"io/fs"
	"math"
	"strconv"

	"perf/internal/core/ir"
	"perf/internal/core/machine"
	"perf/internal/guest/x86/reg"
	"perf/internal/sys/limits"
)

// Handles.
const (
	inputHandle  = 3
	outputHandle = 7
	errorHandle  = 11
	firstFile    = 0x40
	noHandle     = math.MaxUint32
)

// What CreateFile does about a file that exists, or does not.
const (
	createNew = 1 + iota
	createAlways
	openExisting
	openAlways
	truncateExisting
)

// The kinds of access that matter here.
const (
	appendAccess = 0x00000004
	writeAccess  = 0x50000006
)

func (r *Runtime) open(name string, access, disposition uint32) uint32 {
	if r.err != nil {
		return noHandle
	}
	file, err := r.m.Files.Open(name, machine.ForReading)
	exists := err == nil
	switch {
	case exists && disposition == createNew:
		r.lastError = fileExists
		return noHandle
	case !exists && (disposition == openExisting || disposition == truncateExisting):
	case !exists || disposition == createAlways || disposition == truncateExisting:
		file, err = r.m.Files.Open(name, machine.ForWriting)
	case access == appendAccess:
		file, err = r.m.Files.Open(name, machine.ForAppending)
	case access&writeAccess != 0:
		file, err = r.m.Files.Open(name, machine.ForUpdating)
	}
	if err != nil || r.files.Len() == limits.OpenFiles {
		r.lastError = accessDenied
		if errors.Is(err, fs.ErrNotExist) {
			r.lastError = fileNotFound
		}
		return noHandle
	}
	r.handles++
	handle := firstFile + 4*r.handles
	r.files.Add(handle, machine.Handle{Name: name, File: file})
	return handle
}

// withFile uses an open file, and reports whether there is one.
func (r *Runtime) withFile(handle uint32, use func(file *machine.File)) bool {
	file := r.files.File(handle)
	if file == nil {
		r.lastError = invalidHandle
		return false
	}
	use(file)
	return true
}

func (r *Runtime) closeHandle(handle uint32) bool {
	defer r.files.Close(handle)
	return handle == inputHandle || isScreen(handle) || r.withFile(handle, func(*machine.File) {})
}

func isScreen(handle uint32) bool { return handle == outputHandle || handle == errorHandle }

func (r *Runtime) readHandle(handle, buffer, size uint32) (count int, ok bool) {
	if handle == inputHandle {
		text := r.readConsole(size)
		r.storeBytes(buffer, text)
		return len(text), true
	}
	ok = r.withFile(handle, func(file *machine.File) {
		data := file.Take(size)
		count = len(data)
		r.storeBytes(buffer, string(data))
	})
	return count, ok
}

func (r *Runtime) writeHandle(handle, buffer, size uint32) (count int, ok bool) {
	if isScreen(handle) {
		r.print(r.loadBytes(buffer, size))
		return int(size), true
	}
	var err error
	ok = r.withFile(handle, func(file *machine.File) { count, err = file.Write([]byte(r.loadBytes(buffer, size))) })
	if errors.Is(err, fs.ErrPermission) {
		r.lastError = accessDenied
		return 0, false
	}
	r.fail(err)
	return count, ok
}

func (r *Runtime) seek(handle uint32, distance int32, origin uint32) uint32 {
	position := uint32(noHandle)
	r.withFile(handle, func(file *machine.File) {
		if wanted := [...]int{0, file.Position, file.Size()}[min(origin, 2)] + int(distance); wanted >= 0 && wanted <= math.MaxInt32 {
			file.Position, position = wanted, uint32(wanted)
		}
	})
	return position
}

func (r *Runtime) openInputFile() { r.set(reg.EAX, r.open(r.text(r.get(reg.EDX)), 0, openExisting)) }

func (r *Runtime) createOutputFile() {
	r.set(reg.EAX, r.open(r.text(r.get(reg.EDX)), writeAccess, createAlways))
}

func (r *Runtime) closeFile() { r.set(reg.EAX, ir.Bit(r.closeHandle(r.get(reg.EAX)))) }

func (r *Runtime) readFromFile() {
	count, ok := r.readHandle(r.get(reg.EAX), r.get(reg.EDX), r.get(reg.ECX))
	if r.set(reg.EAX, uint32(count)); !ok {
		r.set(reg.EAX, r.lastError)
	}
	r.set(reg.CF, ir.Bit(!ok))
}

func (r *Runtime) writeToFile() {
	count, _ := r.writeHandle(r.get(reg.EAX), r.get(reg.EDX), r.get(reg.ECX))
	r.set(reg.EAX, uint32(count))
}

// The errors of Windows that can happen here.
const (
	fileNotFound  = 2
	accessDenied  = 5
	invalidHandle = 6
	fileExists    = 80
)

var errorMessages = map[uint32]string{
	0:             "The operation completed successfully.",
	fileNotFound:  "The system cannot find the file specified.",
	accessDenied:  "Access is denied.",
	invalidHandle: "The handle is invalid.",
	fileExists:    "The file exists.",
}

func (r *Runtime) writeWindowsMsg() {
	r.write("Error " + strconv.Itoa(int(r.lastError)) + ": " + errorMessages[r.lastError] + crlf)
}
