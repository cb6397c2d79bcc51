package lc3

import (
	"image/color"
	"time"

	"perf/internal/core/machine"
	"perf/internal/guest"
	"perf/internal/guest/lc3/assembler"
	"perf/internal/guest/lc3/isa"
)

// The device registers. The timer and the MPR are PennSim's alone, and the PSR is the third edition's.
const (
	kbsr       = 0xfe00
	kbdr       = 0xfe02
	dsr        = 0xfe04
	ddr        = 0xfe06
	tmr        = 0xfe08
	tmi        = 0xfe0a
	mprAddress = 0xfe12
	psr        = 0xfffc
	mcr        = 0xfffe
)

const (
	ready           = 0x8000
	interruptEnable = 0x4000

	// The timer runs on the cycle count, so that a run is the same every time.
	cycleTime       = time.Microsecond
	intervalAtReset = 500 // milliseconds
	manualTimer     = 1   // this interval makes each manualTick in the input one tick
	manualTick      = '.'
)

type deviceState struct {
	words     [isa.MemoryWords - isa.DeviceBase]uint16 // between the registers, this page is ordinary memory
	key       uint16                                   // in KBDR
	keyIsNew  bool
	announced bool // that key has had its interrupt
	lastTick  uint64
	pacedTo   uint64
}

func (s *deviceState) get(address uint32) uint32 { return uint32(s.words[address-isa.DeviceBase]) }

func (s *deviceState) set(address, value uint32) { s.words[address-isa.DeviceBase] = uint16(value) }

// devices is the page from xFE00 up.
type devices struct{ *processor }

func (d devices) Load(byteAddress uint32, _ uint8) (uint32, error) {
	pennSim := d.edition == isa.Second
	switch address := byteAddress / wordBytes; {
	case address == kbsr && !pennSim:
		status, err := d.readiness(d.keyReady())
		return status | d.io.get(kbsr)&interruptEnable, err
	case address == kbsr:
		return d.readiness(d.keyReady())
	case address == kbdr:
		return d.takeKey()
	case address == dsr:
		return ready, nil
	case address == tmr && pennSim:
		return d.readiness(d.ticked())
	case address == mprAddress && pennSim:
		return d.Regs[mpr], nil
	case address == psr && !pennSim:
		return d.status(), nil
	default:
		return d.io.get(address), nil
	}
}

func (d devices) Store(byteAddress uint32, _ uint8, value uint32) error {
	address, pennSim := byteAddress/wordBytes, d.edition == isa.Second
	d.io.set(address, value)
	switch {
	case address == ddr && pennSim:
		return d.Console.Print(string(rune(value)))
	case address == ddr && byte(value) == '\r' && d.program.Dialect == assembler.LC3Tools.Name: // as lc3tools shows it
		return d.Console.Print("\n")
	case address == ddr:
		return d.Console.Print(string([]byte{byte(value)}))
	case address == mcr && value&ready == 0:
		return machine.Halt(0)
	case address == tmi:
		d.io.lastTick = d.Cycles()
	case address == mprAddress && pennSim:
		d.Regs[mpr] = value
		return errRightsChanged
	case address == psr && !pennSim:
		d.Regs[privileged], d.Regs[priority] = 1-value>>modeBit, value&priorityBits
		d.Regs[flagN], d.Regs[flagZ], d.Regs[flagP] = value>>2&1, value>>1&1, value&1
		return errRightsChanged
	case address == kbsr:
		d.Regs[request] = 0
		d.lookAgainLater()
		return errRightsChanged
	}
	return nil
}

// readiness is the value of a status register.
func (d devices) readiness(isReady bool, err error) (uint32, error) {
	if isReady {
		return ready, err
	}
	d.pace()
	return 0, err
}

// pace makes a wait take about the time that it would, while a person watches.
func (d devices) pace() {
	const shortest, longest = time.Millisecond, 20 * time.Millisecond
	if owed := d.since(d.io.pacedTo); owed >= shortest {
		d.io.pacedTo = d.Cycles()
		d.Console.Sleep(min(owed, longest))
	}
}

// since returns the time that has passed since a cycle. One from before a reset, which starts the clock again, counts as 0.
func (d devices) since(cycle uint64) time.Duration {
	if cycle > d.Cycles() {
		cycle = 0
	}
	return time.Duration(d.Cycles()-cycle) * cycleTime
}

func (d devices) ticked() (bool, error) {
	switch interval := time.Duration(d.io.get(tmi)); interval {
	case 0:
		return false, nil
	case manualTimer:
		if err := d.latchKey(false); err != nil || !d.holdsTick() {
			return false, err
		}
		d.io.keyIsNew = false
		return true, nil
	default:
		if d.since(d.io.lastTick) < interval*time.Millisecond {
			return false, nil
		}
		d.io.lastTick = d.Cycles()
		return true, nil
	}
}

var display = guest.Display{
	Address: isa.VideoBase * wordBytes, Width: 128, Height: 124, PixelBytes: wordBytes,
	Color: func(pixel uint32) color.RGBA {
		channel := func(shift int) uint8 { return uint8(pixel>>shift&31) * 8 }
		return color.RGBA{R: channel(10), G: channel(5), B: channel(0), A: 0xff}
	},
}
