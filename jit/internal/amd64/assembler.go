// Package amd64 selects x86-64 instructions for the JIT, and encodes them with golang-asm.
package amd64

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
	"github.com/twitchyliquid64/golang-asm/objabi"

	"perf/internal/debug"
	"perf/jit/internal/codegen"
)

// assembler is a list of golang-asm's instructions. Operands are in Go's order: source, then destination.
type assembler struct {
	link  *obj.Link
	err   error
	progs []*obj.Prog // reused from region to region
	used  int
	first *obj.Prog
	last  *obj.Prog

	// compared is what the processor's flags are about, so that several flags need one comparison.
	compared comparison
}

type comparison struct {
	size uint8
	a, b codegen.Location
}

// golang-asm builds its tables on first use, without a lock.
var buildTables = sync.OnceFunc(func() { x86.Linkamd64.Init(&obj.Link{Arch: &x86.Linkamd64}) })

func newAssembler() *assembler {
	buildTables()
	a := &assembler{link: &obj.Link{Arch: &x86.Linkamd64, Headtype: objabi.Hlinux, IsAsm: true}}
	// Without this, an instruction that cannot be encoded is printed and dropped.
	a.link.DiagFunc = func(format string, args ...any) { a.err = errors.Join(a.err, fmt.Errorf(format, args...)) }
	return a
}

func (a *assembler) newProg() *obj.Prog {
	if a.used == len(a.progs) {
		batch := make([]obj.Prog, 128)
		for i := range batch {
			a.progs = append(a.progs, &batch[i])
		}
	}
	p := a.progs[a.used]
	a.used++
	*p = obj.Prog{Ctxt: a.link}
	return p
}

func (a *assembler) add(p *obj.Prog) {
	if a.last == nil {
		a.first = p
	} else {
		a.last.Link = p
	}
	a.last = p
}

// quiet emits an instruction that keeps the processor's flags.
func (a *assembler) quiet(as obj.As, from, to obj.Addr) {
	p := a.newProg()
	p.As, p.From, p.To = as, from, to
	a.add(p)
}

// emit emits an instruction that may change them.
func (a *assembler) emit(as obj.As, from, to obj.Addr) {
	a.compared = comparison{}
	a.quiet(as, from, to)
}

func (a *assembler) NewLabel() codegen.Label {
	label := a.newProg()
	label.As = obj.ANOP
	return label
}

func (a *assembler) Bind(label codegen.Label) {
	p, _ := label.(*obj.Prog)
	if a.last != nil && a.last.As == obj.AJMP && a.last.To.Target() == p {
		a.last.As, a.last.To = obj.ANOP, obj.Addr{}
	}
	a.compared = comparison{}
	a.add(p)
}

func (a *assembler) Jump(label codegen.Label) { a.branch(obj.AJMP, label) }

func (a *assembler) branch(as obj.As, label codegen.Label) {
	a.quiet(as, obj.Addr{}, obj.Addr{Type: obj.TYPE_BRANCH, Val: label})
}

func (a *assembler) assemble() ([]byte, error) {
	symbol := &obj.LSym{Func: &obj.FuncInfo{Text: a.first}}
	x86.Linkamd64.Assemble(a.link, symbol, a.newProg)
	for p := a.first; p != nil && debug.ShowNative; p = p.Link {
		if p.As != obj.ANOP {
			fmt.Fprintf(os.Stderr, "%6d  %s\n", p.Pc, p.InstructionString())
		}
	}
	err := a.err
	a.err, a.used, a.first, a.last, a.compared = nil, 0, nil, nil, comparison{}
	return symbol.P, err
}

func reg(r int16) obj.Addr { return obj.Addr{Type: obj.TYPE_REG, Reg: r} }

func imm(v uint32) obj.Addr { return obj.Addr{Type: obj.TYPE_CONST, Offset: int64(int32(v))} }

func memory(base int16, offset uint32) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Reg: base, Offset: int64(int32(offset))}
}

func indexed(base, index, scale int16, offset uint32) obj.Addr {
	address := memory(base, offset)
	address.Index, address.Scale = index, scale
	return address
}

var nothing obj.Addr
