package cc_test

import (
	"bytes"
	"testing"
)

func TestNegativeOffsetsAreCuredOrReported(t *testing.T) {
	// The wrong offset, 65534, is made by moveq #1 and not.w.
	wrong := []byte{0x70, 0x01, 0x46, 0x40}
	program, log := build(t, "2", "a.c", "short before(short *p) { return *--p; }")
	if len(log.Warnings) > 0 || bytes.Contains(userBytes(program), wrong) {
		t.Errorf("*--p gave % x and:\n%s", userBytes(program), log)
	}
	program, log = build(t, "2", "a.c", "short before(short *p)\n{\n\treturn p[-1];\n}")
	if warned := len(log.Warnings) == 1 && log.Warnings[0].Pos.Line == 3; warned != bytes.Contains(userBytes(program), wrong) {
		t.Errorf("p[-1] gave % x and:\n%s", userBytes(program), log)
	}
}
