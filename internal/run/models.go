package run

// modelVersions is recorded with every result. Raise a model's version whenever any of its counts changes;
// TestModelVersions holds each version to a fingerprint of its counts.
var modelVersions = map[string]int{}

func modelVersion(isa, model string) int { return max(1, modelVersions[isa+" "+model]) }
