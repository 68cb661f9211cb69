package glob_test

import (
	"testing"

	"github.com/validator/validator/internal/glob"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{".", "a/b.go", true},
		{"a", "a/b.go", true},
		{"./a/", "a/b.go", true},
		{"a", "ab.go", false},
		{"a/*.go", "a/b.go", true},
		{"a/*.go", "a/b/c.go", false},
		{"**/*.go", "b.go", true},
		{"pages/[id]", "pages/[id]/index.js", true},
	} {
		if got := glob.Covers(c.pattern, c.name); got != c.want {
			t.Errorf("Covers(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}
