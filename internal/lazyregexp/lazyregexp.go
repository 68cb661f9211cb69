// Package lazyregexp compiles a regular expression when it is first used. Compiling all of the program's
// at its start would take a seventh of a short run, which needs only a few of them.
package lazyregexp

import (
	"regexp"
	"sync"
)

// A Regexp returns its compiled expression.
type Regexp func() *regexp.Regexp

// New returns an expression that is compiled on first use, and panics then if it is not valid.
func New(expression string) Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
