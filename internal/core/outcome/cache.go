package outcome

// Level is one of a machine's caches.
type Level uint8

// The levels.
const (
	DCache Level = iota
	ICache
	L2 // behind both of those

	// Levels is how many there are.
	Levels
)

// String is the level's name, as its flag and its field in a result have it.
func (l Level) String() string { return [...]string{"dcache", "icache", "l2"}[l] }

// Title is its name in a sentence.
func (l Level) Title() string { return [...]string{"data cache", "instruction cache", "L2 cache"}[l] }

// Misses counts them for each level.
type Misses struct {
	DCache uint64 `json:"dcache"`
	ICache uint64 `json:"icache"`
	L2     uint64 `json:"l2"`
}

// At returns the count of one level.
func (m *Misses) At(level Level) *uint64 { return [...]*uint64{&m.DCache, &m.ICache, &m.L2}[level] }

// Add adds other's counts.
func (m *Misses) Add(other Misses) {
	m.DCache += other.DCache
	m.ICache += other.ICache
	m.L2 += other.L2
}

// Since returns the misses after an earlier reading.
func (m Misses) Since(earlier Misses) Misses {
	return Misses{m.DCache - earlier.DCache, m.ICache - earlier.ICache, m.L2 - earlier.L2}
}

// CacheCounts is what one cache saw.
type CacheCounts struct {
	Accesses   uint64 `json:"accesses"`
	Hits       uint64 `json:"hits"`
	Misses     uint64 `json:"misses"`
	*MissKinds        // nil unless they were classified

	Writes      uint64 `json:"writes"`
	WriteMisses uint64 `json:"write_misses"`
	Writebacks  uint64 `json:"writebacks"` // dirty blocks that were evicted
	BytesIn     uint64 `json:"bytes_in"`   // from the next level
	BytesOut    uint64 `json:"bytes_out"`  // and to it
	DirtyAtEnd  uint64 `json:"dirty_at_end"`
}

// MissKinds divides a cache's misses by what would have avoided them.
type MissKinds struct {
	Compulsory uint64 `json:"compulsory"` // nothing: the block had never been asked for
	Capacity   uint64 `json:"capacity"`   // a larger cache
	Conflict   uint64 `json:"conflict"`   // more ways
}

// Predictions is what a branch predictor saw.
type Predictions struct {
	Branches     uint64 `json:"branches"`
	Correct      uint64 `json:"correct"`
	Mispredicted uint64 `json:"mispredicted"`
}
