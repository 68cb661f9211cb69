package pattern

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// On a busy machine the wall clock runs out before a match has had any time.
func TestAMatchThatTheWallClockStopsStillEnds(t *testing.T) {
	const source = `^(?=a)(?:(a+)+c|a*b)$`
	impatient, err := compileBacktracking(source, -time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	for ending, want := range map[string]bool{"b": true, "d": false} {
		text := strings.Repeat("a", 10) + ending
		if _, err := impatient.MatchString(text); !errors.Is(err, regexp2.ErrMatchTimeout) {
			t.Fatalf("the first try was not stopped: %v", err)
		}
		matches, err := (&Pattern{source: source, backtracking: impatient}).Match(text)
		if matches != want || err != nil {
			t.Errorf("%s: got %v, %v; want %v", text, matches, err, want)
		}
	}
}
