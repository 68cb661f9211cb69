package pattern

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// warm returns a Pattern that has built its automaton, if it can have one.
func warm(expression *regexp.Regexp) *Pattern {
	p := New(expression)
	for range coldMatches {
		p.matchLinear("")
	}
	return p
}

func TestAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(most int, parts ...string) string {
		var text strings.Builder
		for range random.IntN(most + 1) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	fast := 0
	for range 2000 {
		source := draw(
			7,
			"a", "k", "b*", "+", "?", "{2}", "|", "^", "$", `\b`, `\B`, `\z`, ".", "(?s:.)", "[0-9]", "[^a]", `\S`,
			`\n`, "é", "(?i)", "(?m)", "(a|b$)", "(^|k)*",
		)
		expression, err := regexp.Compile(source)
		if err != nil {
			continue
		}
		p := warm(expression)
		if p.automaton.Load() != nil {
			fast++
		}
		for range 60 {
			text := draw(5, "a", "a", "b", "k", "K", "\u212a", "1", " ", "\n", "é")
			if p.matchLinear(text) != expression.MatchString(text) {
				t.Fatalf("%q on %q: got %v", source, text, p.matchLinear(text))
			}
		}
	}
	if fast < 1000 {
		t.Errorf("only %d patterns had an automaton", fast)
	}
}

func FuzzAgreesWithRegexp(f *testing.F) {
	f.Add(`^ORD-[0-9]{9}$`, "ORD-000000001")
	f.Add(`a[ab]{12}$`, "abbbbbbbbbbbb") // too many states
	f.Fuzz(func(t *testing.T, source, text string) {
		expression, err := regexp.Compile(source)
		if err == nil && warm(expression).matchLinear(text) != expression.MatchString(text) {
			t.Errorf("%q on %q: regexp says %v", source, text, expression.MatchString(text))
		}
	})
}

func TestProbesFallOnBothSides(t *testing.T) {
	sources := []string{
		`^ORD-[0-9]{9}$`, `\S`, `^[^<]*$`, `^(?s:.){0,100}$`, `^.*$`, `(?i)^(true|false)$`, `^[[:ascii:]]*$`,
	}
	for _, source := range sources {
		p := New(regexp.MustCompile(source))
		if !slices.ContainsFunc(p.Probes(), p.matchLinear) ||
			!slices.ContainsFunc(p.Probes(), func(text string) bool { return !p.matchLinear(text) }) {
			t.Errorf("%s: every probe gives the same answer", source)
		}
	}
}
