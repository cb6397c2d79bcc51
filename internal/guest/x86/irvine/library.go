// Package irvine is what MASM students link with: the Irvine32 library, its include files,
// and the calls of Windows that console programs make.
//
// Each routine is a RET at an address of its own. The lifter runs the routine, in Go, just before that RET.
package irvine

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"perf/internal/asm"
	"perf/internal/core/ir"
	"perf/internal/guest/x86/isa"
	"perf/internal/guest/x86/masm"
	"perf/internal/guest/x86/reg"
	"perf/internal/source"
)

// routine is a row of the library.
type routine struct {
	name       string
	parameters string // on the stack, as a PROTO lists them
	run        func(r *Runtime)
	reads      []ir.Reg
	writes     []ir.Reg
}

func regs(list ...ir.Reg) []ir.Reg { return list }

// withStatus is some results, and the status flags.
func withStatus(list ...ir.Reg) []ir.Reg { return append(list, reg.Status...) }

var (
	eax = regs(reg.EAX)
	edx = regs(reg.EDX)
)

var irvineRoutines = []routine{
	{"WriteString", "", (*Runtime).writeString, edx, nil},
	{"WriteChar", "", (*Runtime).writeChar, eax, nil},
	{"Crlf", "", (*Runtime).crlf, nil, nil},
	{"WriteDec", "", (*Runtime).writeDec, eax, nil},
	{"WriteInt", "", (*Runtime).writeInt, eax, nil},
	{"WriteHex", "", (*Runtime).writeHex, eax, nil},
	{"WriteHexB", "", (*Runtime).writeHexB, regs(reg.EAX, reg.EBX), nil},
	{"WriteBin", "", (*Runtime).writeBin, eax, nil},
	{"WriteBinB", "", (*Runtime).writeBinB, regs(reg.EAX, reg.EBX), nil},
	{"WriteFloat", "", (*Runtime).writeFloat, nil, nil},
	{"ShowFPUStack", "", (*Runtime).showFPUStack, nil, nil},
	{"DumpRegs", "", (*Runtime).dumpRegs, nil, nil},
	{"DumpMem", "", (*Runtime).dumpMem, regs(reg.ESI, reg.ECX, reg.EBX), nil},
	{"WriteStackFrame", ":DWORD, :DWORD, :DWORD", (*Runtime).writeStackFrame, regs(reg.EBP), nil},
	{"WriteStackFrameName", ":DWORD, :DWORD, :DWORD, :PTR", (*Runtime).writeStackFrameName, regs(reg.EBP), nil},
	{"WriteWindowsMsg", "", (*Runtime).writeWindowsMsg, nil, nil},

	{"ReadString", "", (*Runtime).readString, regs(reg.EDX, reg.ECX), eax},
	{"ReadInt", "", (*Runtime).readInt, nil, withStatus(reg.EAX)},
	{"ReadDec", "", (*Runtime).readDec, nil, withStatus(reg.EAX)},
	{"ReadHex", "", (*Runtime).readHex, nil, regs(reg.EAX, reg.CF)},
	{"ReadFloat", "", (*Runtime).readFloat, nil, nil},
	{"ParseInteger32", "", (*Runtime).parseInteger32, regs(reg.EDX, reg.ECX), withStatus(reg.EAX)},
	{"ParseDecimal32", "", (*Runtime).parseDecimal32, regs(reg.EDX, reg.ECX), withStatus(reg.EAX)},
	{"ReadChar", "", (*Runtime).readChar, nil, withStatus(reg.EAX)},
	{"ReadKey", "", (*Runtime).readKey, nil, withStatus(reg.EAX, reg.EDX, reg.EBX)},
	{"ReadKeyFlush", "", func(*Runtime) {}, nil, nil}, // keys that wait in the input are meant for later reads
	{"WaitMsg", "", (*Runtime).waitMsg, nil, nil},

	{"Clrscr", "", (*Runtime).clrscr, nil, nil},
	{"Gotoxy", "", (*Runtime).gotoxy, edx, nil},
	{"GetMaxXY", "", (*Runtime).getMaxXY, nil, regs(reg.EAX, reg.EDX)},
	{"SetTextColor", "", (*Runtime).setTextColor, eax, nil},
	{"GetTextColor", "", (*Runtime).getTextColor, nil, eax},
	{"MsgBox", "", (*Runtime).msgBox, regs(reg.EDX, reg.EBX), nil},
	{"MsgBoxAsk", "", (*Runtime).msgBoxAsk, regs(reg.EDX, reg.EBX), eax},
	{"GetCommandTail", "", (*Runtime).getCommandTail, edx, regs(reg.CF)},

	{"Delay", "", (*Runtime).delay, eax, nil},
	{"GetMseconds", "", (*Runtime).getMseconds, nil, eax},
	{"GetDateTime", ":PTR", (*Runtime).getDateTime, nil, nil},
	{"Randomize", "", (*Runtime).randomize, nil, regs(reg.Random)},
	{name: "Random32"},
	{name: "RandomRange"},

	{"IsDigit", "", (*Runtime).isDigit, eax, withStatus()},
	{"StrLength", "", (*Runtime).strLength, edx, withStatus(reg.EAX)},
	{"Str_length", ":PTR", (*Runtime).stringLength, nil, withStatus(reg.EAX)},
	{"Str_copy", ":PTR, :PTR", (*Runtime).stringCopy, nil, nil},
	{"Str_compare", ":PTR, :PTR", (*Runtime).stringCompare, nil, withStatus()},
	{"Str_trim", ":PTR, :BYTE", (*Runtime).stringTrim, nil, nil},
	{"Str_ucase", ":PTR", (*Runtime).stringUpper, nil, nil},

	{"OpenInputFile", "", (*Runtime).openInputFile, edx, eax},
	{"CreateOutputFile", "", (*Runtime).createOutputFile, edx, eax},
	{"CloseFile", "", (*Runtime).closeFile, eax, eax},
	{"ReadFromFile", "", (*Runtime).readFromFile, regs(reg.EAX, reg.EDX, reg.ECX), regs(reg.EAX, reg.CF)},
	{"WriteToFile", "", (*Runtime).writeToFile, regs(reg.EAX, reg.EDX, reg.ECX), eax},
}

// inline routines are written in IR, because programs call them in their innermost loops.
var inline = map[string]func(b *ir.Builder){"Random32": random32, "RandomRange": randomRange}

var routines = slices.Concat(irvineRoutines, windowsRoutines(declaredCalls), windowsRoutines(otherCalls))

// The library's place in memory, below the program's code.
const (
	Base     = 0x00400400
	stubSize = 4
)

// argumentBytes is what a routine removes from the stack.
func (r routine) argumentBytes() int {
	if strings.HasSuffix(r.parameters, "VARARG") {
		return 0
	}
	return 4 * strings.Count(r.parameters, ":")
}

//go:embed include
var includes embed.FS

// Library returns the include files and the routines, for the assembler.
var Library = sync.OnceValue(func() *masm.Library {
	library := &masm.Library{Includes: map[string]*source.File{}, Code: asm.Section{Name: "Irvine32", Address: Base, Code: true, Library: true}}
	declared := map[string][]routine{"Irvine32.inc": irvineRoutines, "SmallWin.inc": windowsRoutines(declaredCalls)}
	for _, name := range []string{"Irvine32.inc", "SmallWin.inc", "VirtualKeys.inc", "Macros.inc"} {
		text, _ := includes.ReadFile("include/" + name) // they are embedded
		text = []byte(strings.ReplaceAll(string(text), "\r", ""))
		if name != "Macros.inc" {
			// Students include these twice, directly and through their own files.
			text = fmt.Appendf(nil, "IFNDEF @%[1]s\n@%[1]s = 1\n%s%sENDIF\n", strings.TrimSuffix(name, ".inc"), text, prototypes(declared[name]))
		}
		library.Includes[strings.ToLower(name)] = source.NewLibrary(name, string(text))
	}
	for i, r := range routines {
		address := Base + uint32(i*stubSize)
		var count []isa.Operand
		if r.argumentBytes() > 0 {
			count = append(count, isa.Imm(int64(r.argumentBytes())))
		}
		stub, _ := isa.Encode(nil, address, "ret", count...) // both forms exist
		library.Code.Bytes = append(library.Code.Bytes, append(stub, 0xCC, 0xCC, 0xCC)[:stubSize]...)
		if r.run != nil || inline[r.name] != nil {
			library.Symbols = append(library.Symbols, asm.Symbol{Name: r.name, Address: address, Global: true, Library: true})
		}
	}
	return library
})

func prototypes(list []routine) string {
	var text strings.Builder
	for _, r := range list {
		if plain, narrow := strings.CutSuffix(r.name, "A"); narrow {
			fmt.Fprintf(&text, "%s EQU <%s>\n", plain, r.name)
		}
		fmt.Fprintf(&text, "%s PROTO %s\n", r.name, r.parameters)
	}
	return text.String()
}
