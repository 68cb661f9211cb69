// Package pattern matches text as package regexp does, and many times faster on ASCII. It also reads the
// patterns of JSON Schema, which are ECMAScript's.
package pattern

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// The bounds on an automaton. A pattern past them is left to regexp.
const (
	maxStates       = 512
	maxInstructions = 2000
)

// coldMatches is how often regexp is used before an automaton is worth building.
const coldMatches = 64

// The rows of an automaton that end a match early, and the one that it starts at.
const (
	failed = iota
	matched
	first
)

// A Pattern is a regular expression. It is safe for concurrent use.
type Pattern struct {
	source string
	// One of these two is set.
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp

	uses      atomic.Int32
	once      sync.Once
	automaton atomic.Pointer[automaton]
}

// An automaton is deterministic, and reads ASCII only.
type automaton struct {
	next    [][utf8.RuneSelf]uint16
	accepts []bool // at the end of the text
}

// New returns a Pattern for a regular expression in Go's usual syntax.
func New(expression *regexp.Regexp) *Pattern {
	return &Pattern{source: expression.String(), linear: expression}
}

// String returns the pattern as it was written.
func (p *Pattern) String() string { return p.source }

// Match reports whether the text holds a match. The only error is ErrTooSlow, which RE2 never gives.
func (p *Pattern) Match(text string) (bool, error) {
	if p.linear != nil {
		return p.matchLinear(text), nil
	}
	return p.matchBacktracking(text)
}

func (p *Pattern) matchLinear(text string) bool {
	a := p.automaton.Load()
	if a == nil {
		if p.uses.Load() >= coldMatches || p.uses.Add(1) >= coldMatches {
			p.once.Do(func() { p.automaton.Store(determinize(p.parse())) })
		}
		return p.linear.MatchString(text)
	}
	state := uint16(first)
	for i := range len(text) {
		c := text[i]
		if c >= utf8.RuneSelf {
			return p.linear.MatchString(text)
		}
		state = a.next[state][c]
		if state < first {
			return state == matched
		}
	}
	return a.accepts[state]
}

func (p *Pattern) parse() *syntax.Regexp {
	parsed, _ := syntax.Parse(p.linear.String(), syntax.Perl) // regexp has parsed it before
	return parsed.Simplify()
}

// A state is where the program's threads stand after a character.
type state struct {
	threads string // the number of each instruction, as a rune
	// before stands for the last character, as far as ^ and \b can tell. It is -1 at the start.
	before rune
}

// determinize returns nil for an expression whose automaton is too large.
func determinize(expression *syntax.Regexp) *automaton {
	program, err := syntax.Compile(expression)
	if err != nil || len(program.Inst) > maxInstructions {
		return nil
	}
	anchored := program.StartCond()&syntax.EmptyBeginText != 0
	a := &automaton{next: make([][utf8.RuneSelf]uint16, first), accepts: make([]bool, first)}
	states := []state{first: {before: -1}}
	rows := map[state]uint16{}
	for row := first; row < len(states); row++ {
		if len(states) > maxStates {
			return nil
		}
		from := states[row]
		_, accepts := from.follow(program, -1)
		var next [utf8.RuneSelf]uint16
		for _, class := range []rune{'a', '\n', ' '} {
			ready, done := from.follow(program, class)
			for c := range rune(utf8.RuneSelf) {
				if classOf(c) != class {
					continue
				}
				to := state{step(program, ready, c), class}
				switch known, seen := rows[to]; {
				case done:
					next[c] = matched
				case to.threads == "" && anchored:
					next[c] = failed
				case seen:
					next[c] = known
				default:
					next[c] = uint16(len(states))
					rows[to] = uint16(len(states))
					states = append(states, to)
				}
			}
		}
		a.next = append(a.next, next)
		a.accepts = append(a.accepts, accepts)
	}
	return a
}

func classOf(c rune) rune {
	if syntax.IsWordChar(c) {
		return 'a'
	} else if c == '\n' {
		return c
	}
	return ' '
}

// follow returns the instructions that are ready to read the coming character, and whether a match ends before it.
func (s state) follow(program *syntax.Prog, coming rune) (ready []rune, done bool) {
	seen := make([]bool, len(program.Inst))
	for stack := append([]rune(s.threads), rune(program.Start)); len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if seen[at] {
			continue
		}
		seen[at] = true
		switch instruction := &program.Inst[at]; instruction.Op {
		case syntax.InstMatch:
			done = true
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, rune(instruction.Out), rune(instruction.Arg))
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, rune(instruction.Out))
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^syntax.EmptyOpContext(s.before, coming) == 0 {
				stack = append(stack, rune(instruction.Out))
			}
		case syntax.InstFail:
		default:
			ready = append(ready, at)
		}
	}
	return ready, done
}

func step(program *syntax.Prog, ready []rune, c rune) string {
	var threads []rune
	for _, at := range ready {
		if program.Inst[at].MatchRune(c) {
			threads = append(threads, rune(program.Inst[at].Out))
		}
	}
	slices.Sort(threads)
	return string(slices.Compact(threads))
}
