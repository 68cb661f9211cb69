//go:build !purego

package reconcile

import "github.com/validator/validator/checks/data"

// The assembler sees only the constants of its own package.
//
//nolint:unused // slots_amd64.s uses them
const (
	kindNumber = data.Number
	kindText   = data.Text
	kindCell   = data.Cell
	kindTime   = data.Time
)

func fillOrdinaryTexts(slots []slot, kinds []data.Kind, texts []string) int {
	return fillTextsSSE2(slots, kinds[:len(slots)], texts[:len(slots)])
}

// fillTextsSSE2 also stops at a text that lies at the very end of a page.
//
//go:noescape
func fillTextsSSE2(slots []slot, kinds []data.Kind, texts []string) int
