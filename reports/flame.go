package reports

import (
	"cmp"
	"slices"

	"perf/profile"
)

// flame is a box of the flame graph. Its width is a percentage of its parent's.
type flame struct {
	Function *profile.Function
	Cycles   uint64
	Width    float64
	Share    string
	Amount   string
	Children []flame
}

// flames merges contexts by function, and leaves out those too thin to see.
func flames(contexts []*profile.Context, parent, whole uint64, unit unit) []flame {
	const thinnest = 0.002
	var boxes []flame
	callees := map[*profile.Function][]*profile.Context{}
	for _, context := range contexts {
		i := slices.IndexFunc(boxes, func(f flame) bool { return f.Function == context.Function })
		if i < 0 {
			i, boxes = len(boxes), append(boxes, flame{Function: context.Function})
		}
		boxes[i].Cycles += context.Total
		callees[context.Function] = append(callees[context.Function], context.Children...)
	}
	boxes = slices.DeleteFunc(boxes, func(f flame) bool { return ratio(f.Cycles, whole) < thinnest })
	slices.SortStableFunc(boxes, func(x, y flame) int { return cmp.Compare(y.Cycles, x.Cycles) })
	for i := range boxes {
		box := &boxes[i]
		box.Width, box.Share = 100*ratio(box.Cycles, parent), percent(box.Cycles, whole)
		box.Children = flames(callees[box.Function], box.Cycles, whole, unit)
		box.Amount = unit.Named(unit.Of(box.Cycles) + " cycles")
	}
	return boxes
}
