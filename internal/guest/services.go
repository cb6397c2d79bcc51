package guest

import (
	"slices"

	"perf/internal/core/ir"
)

// Service is a numbered system call, as the checker, advice and rubrics see it.
type Service struct {
	Name string

	// Reads and Writes are the registers that it touches, besides the one that holds its number.
	Reads, Writes ir.RegSet

	// Optional is what it also reads, but a program may leave unset: the checker lets that pass.
	Optional ir.RegSet

	// Ends says that it ends the program.
	Ends bool
}

// Services is a guest's table of numbered system calls.
type Services struct {
	ByNumber map[uint32]Service

	// The number is in the low Size bytes of Register. Size is 0 if it is part of the instruction instead.
	Register ir.Reg
	Size     uint8
}

// Touches returns every register that some service reads, its number included, and every one that some service writes.
func (s *Services) Touches() (reads, writes ir.RegSet) {
	reads.Add(s.Register, 0, s.Size)
	for _, service := range s.ByNumber {
		reads.Union(&service.Reads)
		reads.Union(&service.Optional)
		writes.Union(&service.Writes)
	}
	return reads, writes
}

// Helper makes the helper that runs the services. [Services.Invoke] calls it.
func (s *Services) Helper(name string, run func(number uint32) error) *ir.Helper {
	helper := &ir.Helper{
		Name: name,
		Run:  func(number, _, _ uint32) (uint32, error) { return 0, run(number) },
		Exactly: func(number uint32) (reads, writes ir.RegSet) {
			service := s.ByNumber[number]
			return service.Reads, service.Writes
		},
	}
	helper.Reads, helper.Writes = s.Touches()
	return helper
}

// Invoke lifts a system call.
func (s *Services) Invoke(b *ir.Builder, helper *ir.Helper) {
	b.Invoke(helper, b.GetPart(s.Register, 0, s.Size))
}

// CallsService reports whether an instruction is a system call that takes its number from a register.
func (s *System) CallsService(in *ir.Instruction) bool {
	return slices.ContainsFunc(in.Calls, func(call ir.HelperCall) bool { return call.Helper.Exactly != nil })
}

// ServiceNumber returns the number that such an instruction would take now.
func (s *System) ServiceNumber() uint32 {
	return s.Regs[s.Services.Register] & ir.Mask(s.Services.Size)
}
