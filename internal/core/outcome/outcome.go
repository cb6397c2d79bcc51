// Package outcome has the words that a machine and a stored result share: how a run ended, and what it counted.
package outcome

// Status says how a run ended, in the words of the result format.
type Status string

// The statuses. A machine never gives the first two.
const (
	Failed   Status = "failed"
	AsmError Status = "asm-error"
	OK       Status = "ok"
	Fault    Status = "fault"
	Limit    Status = "limit"
	NoInput  Status = "no-input"
)

// Work is an amount of execution.
type Work struct {
	Instructions uint64 `json:"instructions"`
	Cycles       uint64 `json:"cycles"`
}
