package timing

import "perf/internal/core/outcome"

// Record is one access, as an engine logs it.
type Record struct {
	Address uint32
	Port    uint32 // 0 if the access did not happen
	Context uint32 // never 0
}

// Port is the way to a first-level cache of one load, store or fetch in a program. It keeps the tally of its misses.
// All that [Caches.Replay] needs is copied into it, so that its loop follows no pointers.
type Port struct {
	// Replay makes the port's accesses if they lie in this range, and its misses if they are in this context too.
	base, size, context uint32

	setMask, ways uint32
	penalty       uint32
	blockBits     uint8
	account       uint8
	state         line // that an access leaves its block in
	lines         []line

	// What Replay has done, and the cache has yet to count.
	accesses, misses, writebacks uint64

	cache *Cache
	bytes uint32
	write bool
	tally Tally
}

// AddPort returns the number of a new port. Replay adds its stalls to one of two accounts.
func (c *Caches) AddPort(level outcome.Level, bytes uint8, write bool, account uint8) uint32 {
	cache := c.Levels[level]
	p := Port{
		setMask:   cache.sets.count - 1,
		ways:      cache.Ways,
		penalty:   cache.Penalty,
		blockBits: cache.blockBits,
		account:   account,
		lines:     cache.sets.lines,
		cache:     cache,
		bytes:     uint32(bytes),
		write:     write,
	}
	if write {
		p.state = dirty
	}
	c.Ports = append(c.Ports, p)
	return uint32(len(c.Ports) - 1)
}

// Level returns the level of the port's cache.
func (p *Port) Level() outcome.Level { return p.cache.Level }

// Access makes one look-up, and returns the cycles that it stalls and whether it missed the first level.
func (p *Port) Access(address uint32) (stall uint32, missed bool) {
	before := p.tally.Misses[p.cache.Level]
	stall = p.cache.Access(address, p.bytes, p.write, &p.tally)
	return stall, p.tally.Misses[p.cache.Level] != before
}

// Open lets Replay make the port's accesses to a range of cached memory, as far as the cache is of the plain kind that it knows.
func (p *Port) Open(base, size, context uint32) {
	c := p.cache
	plain := c.classifier == nil && c.sets.wide == nil && (c.Replace == LRU || c.Ways == 1) && p.setMask&(p.setMask+1) == 0
	if !plain || p.write && c.WriteThrough {
		return
	}
	p.base, p.size = base, size
	if c.next == nil && (c.Allocate || !p.write) {
		p.context = context
	}
}

// Covers reports whether an address lies in the range that the port was opened to.
func (p *Port) Covers(address uint32) bool { return address-p.base < p.size }

// Take returns the port's tally, and starts another. Until it is opened again, Replay leaves its misses alone.
func (p *Port) Take() Tally {
	p.report()
	tally := p.tally
	p.tally = Tally{}
	p.context = 0
	return tally
}

// report adds what Replay has done to the cache's counts and the port's tally, just as [Cache.Access] would have.
func (p *Port) report() {
	if p.accesses == 0 {
		return
	}
	counts, blockBytes := &p.cache.counts, uint64(1)<<p.blockBits
	counts.Accesses += p.accesses
	counts.Misses += p.misses
	counts.Writebacks += p.writebacks
	counts.BytesOut += p.writebacks * blockBytes
	if p.write {
		counts.Writes += p.accesses
		counts.WriteMisses += p.misses
	}
	if !p.write || uint64(p.bytes) < blockBytes {
		counts.BytesIn += p.misses * blockBytes
	}
	p.tally.Misses[p.cache.Level] += p.misses
	p.tally.Stalls[p.cache.Level] += p.misses * uint64(p.penalty)
	p.accesses, p.misses, p.writebacks = 0, 0, 0
}

// Replay makes the accesses of a log, with addresses cut to a mask, until it meets one that needs [Port.Access].
// It returns how many it made, and adds their stalls to the accounts. Nearly all the time of a cached run is spent here.
func (c *Caches) Replay(log []Record, mask uint32, accounts *[2]uint32) (made int) {
	ports := c.Ports
	for i := range log {
		p, address := &ports[log[i].Port], log[i].Address&mask
		if !p.Covers(address) {
			return i
		}
		block := address >> (p.blockBits & 31)
		first, wanted := (block&p.setMask)*p.ways, lineOf(block)
		newest := p.lines[first]
		if newest&^dirty == wanted {
			if p.state&^newest != 0 {
				p.lines[first] = wanted | dirty
			}
			p.accesses++
			continue
		}
		way, last := first, first+p.ways-1
		for way < last && p.lines[way]&^dirty != wanted {
			way++
		}
		if found := p.lines[way]; found&^dirty == wanted {
			wanted = found
		} else if log[i].Context == p.context {
			p.misses++
			p.writebacks += uint64(found & dirty)
			accounts[p.account&1] += p.penalty
		} else {
			return i
		}
		for ; way > first; way-- {
			p.lines[way] = p.lines[way-1]
		}
		p.lines[first] = wanted | p.state
		p.accesses++
	}
	return len(log)
}
