package machine_test

import (
	"testing"

	"perf/internal/core/machine"
)

func TestHandles(t *testing.T) {
	var files machine.Files
	file, err := files.Open("a.txt", machine.ForWriting)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := file.Write([]byte("abc")); err != nil {
		t.Fatal(err)
	}
	file.Position = 0

	var handles machine.Handles
	handles.Add(3, machine.Handle{Name: "a.txt", File: file})
	handles.Add(4, machine.Handle{Name: "missing"})
	if number, ok := handles.Free(3, 5); ok {
		t.Errorf("%d is free in a full table", number)
	}
	saved := handles.Clone()
	if got := string(handles.File(3).Take(2)); got != "ab" {
		t.Errorf("it reads %q", got)
	}
	handles.Close(3)
	if number, ok := handles.Free(3, 5); !ok || number != 3 || handles.Has("a.txt") {
		t.Error("closing did not free the number and the name")
	}
	if got := string(saved.File(3).Take(9)); got != "abc" {
		t.Errorf("the snapshot reads %q", got)
	}
}
