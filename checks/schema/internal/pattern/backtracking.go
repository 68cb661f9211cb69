package pattern

import (
	"errors"
	"runtime"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/validator/validator/internal/cputime"
)

// The bounds on one match by backtracking, which can take exponential time.
const (
	longestMatch = 2 * time.Second // of processor time
	stackSlots   = 8 << 20
)

// firstWait is how long a match runs by the wall clock before it is started again and measured.
const firstWait = 100 * time.Millisecond

// ErrTooSlow means that a match by backtracking was given up on.
var ErrTooSlow = errors.New("the pattern takes too long on this text")

// compileBacktracking returns an expression whose matches are stopped after wait, by the wall clock.
func compileBacktracking(source string, wait time.Duration) (*regexp2.Regexp, error) {
	// JSON Schema asks for Unicode mode, but that forbids needless escapes such as \_, which many schemas have.
	stack := regexp2.OptionMaxBacktrackingStackSize(stackSlots)
	expression, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode, stack)
	if err != nil && !strings.Contains(strings.ToLower(source), `\p{`) { // outside that mode, \p is a plain p
		expression, err = regexp2.Compile(source, regexp2.ECMAScript, stack)
	}
	if err != nil {
		return nil, err
	}
	expression.MatchTimeout = wait
	return expression, nil
}

// matchBacktracking gives up only on a match that has had longestMatch of processor time. The library knows only
// the wall clock, which also runs while a busy machine makes the match wait. So a match that is stopped starts
// again with a longer wait, until it ends or has had its time.
func (p *Pattern) matchBacktracking(text string) (bool, error) {
	matches, err := p.backtracking.MatchString(text)
	for wait := longestMatch * 5 / 4; errors.Is(err, regexp2.ErrMatchTimeout); wait *= 2 {
		var used time.Duration
		matches, used, err = p.measureMatch(text, wait)
		if used > longestMatch {
			return false, ErrTooSlow
		}
	}
	if err != nil {
		return false, ErrTooSlow
	}
	return matches, nil
}

// measureMatch matches for at most wait, and returns the processor time that it used.
func (p *Pattern) measureMatch(text string, wait time.Duration) (matches bool, used time.Duration, err error) {
	// The wait belongs to the expression, and other goroutines share p's.
	expression, err := compileBacktracking(p.source, wait)
	if err != nil {
		return false, 0, err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	thread := cputime.CurrentThread()
	start := cputime.Of(thread)
	matches, err = expression.MatchString(text)
	return matches, cputime.Of(thread) - start, err
}
