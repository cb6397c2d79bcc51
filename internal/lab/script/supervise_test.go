package script

import (
	"fmt"
	"testing"
	"time"
)

func TestAStepThatNeverEndsIsLeftBehind(t *testing.T) {
	defer func(limit time.Duration) { timeLimit = limit }(timeLimit)
	timeLimit = 0
	err := supervise(NewThread(), "a.star", func() error {
		for t.Context().Err() == nil { // it must take the processor's time
			_ = fmt.Sprint(t.Name())
		}
		return nil
	})
	if want := "a.star: one step of the script ran past the limit of 0s"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if failure := recover(); failure != "BUG" {
			t.Errorf("recovered %v", failure)
		}
	}()
	_ = supervise(NewThread(), "a.star", func() error { panic("BUG") })
}
