package amd64

import (
	"github.com/twitchyliquid64/golang-asm/obj"

	"perf/jit/internal/goasm"
)

// quiet emits an instruction that keeps the processor's flags.
func (h *host) quiet(as obj.As, from, to obj.Addr) { h.Add(as, from, to) }

// emit emits an instruction that may change them.
func (h *host) emit(as obj.As, from, to obj.Addr) {
	h.Compared = goasm.Comparison{}
	h.Add(as, from, to)
}

func reg(r int16) obj.Addr { return obj.Addr{Type: obj.TYPE_REG, Reg: r} }

func imm(v uint32) obj.Addr { return obj.Addr{Type: obj.TYPE_CONST, Offset: int64(int32(v))} }

func memory(base int16, offset uint32) obj.Addr {
	return obj.Addr{Type: obj.TYPE_MEM, Reg: base, Offset: int64(int32(offset))}
}

func indexed(base, index int16, scale, offset uint32) obj.Addr {
	address := memory(base, offset)
	address.Index, address.Scale = index, int16(scale)
	return address
}

var nothing obj.Addr
