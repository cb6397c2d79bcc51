package machine

import (
	"perf/internal/core/ir"
	"perf/internal/core/outcome"
	"perf/internal/core/timing"
)

// Engines know nothing of caches. They write each access to a log, and set aside the most fuel that it could stall for.
// Whenever the machine regains control it puts the log through the caches, and gives back the fuel that was not needed.
// So one model in Go serves every geometry, a miss never leaves native code, and a budget is never overrun.

const (
	logRecords = 1 << 16

	// usualRecords keeps the part of the log that is in use within the host's own caches.
	usualRecords = 1 << 13

	// leastReserve keeps a slice of fuel, which must not be able to overfill the log, worth entering native code for.
	leastReserve = 8
)

// AccessWatcher is told of each look-up in the data cache, with its address in the guest's unit.
type AccessWatcher func(site *ir.Site, address uint32, missed bool)

type caching struct {
	caches  *timing.Caches // nil if there are none
	reserve uint32         // the fuel that an engine sets aside for each access
	watcher AccessWatcher

	accessors []accessor // by port
	ports     map[accessorKey]uint32
	unflushed []uint32 // the ports whose accessors have a context
	worst     uint32   // of any region so far

	touching
}

// accessor is one of an instruction's accesses, in whatever mode that runs. Each has a port to its cache.
type accessor struct {
	accessorKey
	context *Context // whose misses the port's tally holds
}

type accessorKey struct {
	site    *ir.Site
	kind    ir.AccessKind
	size    uint8
	ordinal int // among the instruction's; -1 for its helper's
}

var missCauses = func() (causes [outcome.Levels]ir.Cause) {
	for level := range outcome.Levels {
		causes[level] = ir.MemoryStall.Cause(level.Title() + " miss")
	}
	return causes
}()

// UseCaches gives the machine caches, and a watcher of them or nil. Call it before any instruction is lifted.
func (m *Machine) UseCaches(specs *timing.CacheSpecs, watcher AccessWatcher) {
	m.caching = caching{
		caches:    timing.NewCaches(specs, m.config.Unit),
		reserve:   leastReserve,
		watcher:   watcher,
		accessors: make([]accessor, 1),
		ports:     map[accessorKey]uint32{},
	}
	for _, level := range [...]outcome.Level{outcome.DCache, outcome.ICache} {
		if specs[level] != nil {
			m.reserve = max(m.reserve, m.caches.WorstStall(level))
		}
	}
}

// Caches returns the machine's, or nil.
func (m *Machine) Caches() *timing.Caches { return m.caches }

// listAccesses says what the caches see of an instruction. Its operations from first to end are the guest's own.
func (m *Machine) listAccesses(b *ir.Builder, first, end int) {
	in := b.Instruction()
	data := in.Accesses
	in.Accesses = nil
	if m.caches == nil || in.Counts == [2]uint8{} { // the host's own doings are free
		return
	}
	if m.caches.Levels[outcome.ICache] != nil {
		fetch := ir.Access{Kind: ir.Fetching, Size: 1, Address: b.Const(in.Address * m.config.Unit)}
		if in.Counts[1] == 0 {
			fetch.Unless = in.Condition // all the rounds of a repeat are one instruction
		}
		in.Accesses = append(in.Accesses, fetch)
	}
	if cache := m.caches.Levels[outcome.DCache]; cache != nil && (cache.Services || !in.Library) {
		if data == nil {
			data = loadsAndStores(in.Ops, first, end)
		}
		in.Accesses = append(in.Accesses, data...)
	}
	for i := range in.Accesses {
		access := &in.Accesses[i]
		access.Port = m.portOf(accessorKey{in.Site, access.Kind, access.Size, i})
	}
	in.Reserve = m.reserve * uint32(len(in.Accesses))
}

func loadsAndStores(ops []ir.Op, first, end int) (accesses []ir.Access) {
	for v := first; v < end; v++ {
		access := ir.Access{Kind: ir.Reading, Size: ops[v].Size, Address: ops[v].Args[0], After: ir.Value(v)}
		if ops[v].Code == ir.Store {
			access.Kind = ir.Writing
		} else if ops[v].Code != ir.Load {
			continue
		}
		accesses = append(accesses, access)
	}
	return accesses
}

func (m *Machine) portOf(key accessorKey) uint32 {
	port, known := m.ports[key]
	if known {
		return port
	}
	level := outcome.DCache
	if key.kind == ir.Fetching {
		level = outcome.ICache
	}
	port = m.caches.AddPort(level, key.size, key.kind == ir.Writing, uint8(ir.Bit(key.site.Library)))
	m.accessors = append(m.accessors, accessor{accessorKey: key})
	m.ports[key] = port
	return port
}

// drainLog makes the accesses that an engine has logged, and corrects the fuel.
func (m *Machine) drainLog() {
	log := m.state.Log[:m.Regs[ir.LogEnd]/ir.LogRecordBytes]
	m.Regs[ir.LogEnd] = 0
	m.Regs[ir.Fuel] += uint32(len(log)) * m.reserve
	var replayed [2]uint32 // the user's stalls, and the library's
	for {
		log = log[m.caches.Replay(log, m.mask, &replayed):]
		if len(log) == 0 {
			break
		}
		if record := log[0]; record.Port != 0 {
			m.Regs[ir.Fuel] -= m.access(record.Port, record.Address&m.mask, m.contextOf(record.Context))
		}
		log = log[1:]
	}
	m.Regs[ir.Fuel] -= replayed[0] + replayed[1]
	m.flushed.Own.Cycles += uint64(replayed[0])
	m.flushed.Library.Cycles += uint64(replayed[1])
}

// access makes one look-up, counts it, and returns the cycles that it stalls. It opens the port to more of the same.
func (m *Machine) access(number, address uint32, context *Context) uint32 {
	a, port := &m.accessors[number], &m.caches.Ports[number]
	segment := m.cachedSegment(a.kind, address)
	if segment == nil {
		return 0
	}
	if a.context == nil {
		m.unflushed = append(m.unflushed, number)
	} else if a.context != context {
		m.flushPort(number)
	}
	a.context = context
	stall, missed := port.Access(address)
	m.flushed.add(a.site.Library, 0, uint64(stall))
	if m.watcher != nil && a.kind != ir.Fetching {
		m.watcher(a.site, address/m.config.Unit, missed)
	} else {
		port.Open(segment.Base, segment.Size, context.row)
	}
	return stall
}

// cachedSegment returns the segment of an address, or nil if no cache sees such an access to it.
func (m *Machine) cachedSegment(kind ir.AccessKind, address uint32) *placed {
	segment := m.segmentAt(address)
	if segment != nil && kind != ir.Fetching && (segment.Device != nil || segment.Uncached) {
		return nil
	}
	return segment
}

// flushPort moves a port's tally to its instruction's count, and returns it.
func (m *Machine) flushPort(number uint32) timing.Tally {
	a, tally := &m.accessors[number], m.caches.Ports[number].Take()
	if tally.Misses == [outcome.Levels]uint64{} {
		return tally
	}
	count := a.context.counts.of(a.site)
	for level := range outcome.Levels {
		*count.Misses.At(level) += tally.Misses[level]
		if cycles := tally.Stalls[level]; cycles > 0 {
			count.spend(Spent{missCauses[level], cycles})
		}
	}
	return tally
}

func (m *Machine) flushPorts() {
	for _, port := range m.unflushed {
		m.flushPort(port)
		m.accessors[port].context = nil
	}
	m.unflushed = m.unflushed[:0]
}
