package guest

import (
	"fmt"
	"strings"

	"perf/internal/core/timing"
	"perf/internal/sys/limits"
)

// PipelineSettings are those of a guest whose cycle models are [timing.Models].
var PipelineSettings = []Setting{
	{Name: "forwarding", Usage: "whether the pipeline forwards results: `on|off` (default on)"},
	{Name: "branch-policy", Usage: "what the pipeline fetches after a branch: `not-taken|stall|perfect` (default not-taken)"},
	{Name: "branch-stage", Usage: "where the pipeline decides a branch: `id|ex|mem` (default id)"},
	{Name: "predictor", Usage: "the `SPEC` of a branch predictor, such as kind=2-bit-saturating,entries=32, or mars"},
	{Name: "multiply-latency", Usage: "the `cycles` that a multiply takes (default 12)"},
	{Name: "divide-latency", Usage: "the `cycles` that a divide takes (default 35)"},
}

// Pipeline reads those settings for a model. It also returns the model's name with the settings that change its counts.
func (r *SettingReader) Pipeline(name string, delayed bool) (m *timing.Model, title string) {
	m = &timing.Model{
		Name:        name,
		Delayed:     delayed,
		Multiply:    uint8(r.Number("multiply-latency", timing.MultiplyLatency, limits.Latency)),
		Divide:      uint8(r.Number("divide-latency", timing.DivideLatency, limits.Latency)),
		Forwarding:  r.Choice("forwarding", "on", "off") == 0,
		Policy:      timing.BranchPolicy(r.Choice("branch-policy", "not-taken", "stall", "perfect")),
		BranchStage: uint8(r.Choice("branch-stage", "id", "ex", "mem")),
	}
	if spec, given := r.Values["predictor"]; given && !strings.EqualFold(spec, "off") {
		var err error
		if m.Predictor, err = timing.ParsePredictor(spec, m.BranchPenalty()); err != nil {
			r.Failf("--predictor %s: %w", spec, err)
		}
	}
	hasPolicy := m.Policy != timing.PredictNotTaken
	switch {
	case name != timing.Pipeline && (!m.Forwarding || hasPolicy || m.BranchStage > 0 || m.Predictor != nil):
		r.Failf("the %s model has no forwarding or branch settings: they belong to --model pipeline", name)
	case m.Delayed && m.BranchStage > 0:
		r.Failf("one delay slot covers a branch only if it is decided in ID: leave out --branch-stage")
	case m.Predictor != nil && hasPolicy:
		r.Failf("a predictor takes the place of a fixed policy: leave out --branch-policy or --predictor")
	}
	return m, r.titleOf(m)
}

func (r *SettingReader) titleOf(m *timing.Model) string {
	parts := []string{m.Name}
	add := func(unusual bool, setting string) {
		if unusual {
			parts = append(parts, setting+"="+strings.ToLower(r.Values[setting]))
		}
	}
	add(!m.Forwarding, "forwarding")
	add(m.Policy != timing.PredictNotTaken, "branch-policy")
	add(m.BranchStage > 0, "branch-stage")
	add(m.Multiply != timing.MultiplyLatency, "multiply-latency")
	add(m.Divide != timing.DivideLatency, "divide-latency")
	if m.Delayed {
		parts = append(parts, "delayed-branching")
	}
	if m.Predictor != nil {
		parts = append(parts, fmt.Sprintf("predictor(%s)", m.Predictor))
	}
	return strings.Join(parts, ", ")
}
