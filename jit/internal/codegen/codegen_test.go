package codegen

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"perf/internal/core/ir"
)

// simulated is a host that carries out moves.
type simulated struct {
	Host
	holds map[Location]int
}

func (s simulated) Move(to, from Location) { s.holds[to] = s.holds[from] }

func TestMovesHappenAllAtOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		places := []Location{register(0), register(1), register(2), {InSlot, 0}, {InSlot, 1}, {InFlagSlot, 2}}
		host := simulated{holds: map[Location]int{}}
		var moves []move
		want := random.Perm(len(places))
		for i, place := range places {
			if host.holds[place] = i; random.IntN(3) == 0 {
				want[i] = random.IntN(len(places))
			}
			moves = append(moves, move{to: place, from: places[want[i]]})
		}
		moveAll(host, moves)
		for i, place := range places {
			if host.holds[place] != want[i] {
				t.Fatalf("got %v, want %v", host.holds, want)
			}
		}
	}
}

func TestNeighboursShareACheck(t *testing.T) {
	block := &ir.Block{Ops: []ir.Op{{}, {Code: ir.Get}}}
	for _, access := range [][3]int{{4, 2, 8}, {1, 1, -3}, {2, 2, 0}, {2, 2, 5}, {4, 2, 1000}} {
		block.Order = append(block.Order, ir.Value(len(block.Ops)))
		block.Ops = append(block.Ops, ir.Op{Code: ir.Load, Args: ir.Args{1}, Size: uint8(access[0]), Offset: uint8(access[1]), Imm: uint32(access[2])})
	}
	shareChecks(block)
	got := ""
	for _, v := range block.Order {
		op := block.Ops[v]
		got += fmt.Sprintf("%s.%d %d/%d; ", op.Code, op.Size, int32(op.Imm), op.Offset)
	}
	// The access at 5 is aligned just when the first is not, and the one at 1000 is too far.
	if want := "locate.16 -4/2; load.4 12/0; load.1 1/0; load.2 4/0; load.2 5/2; load.4 1000/2; "; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
