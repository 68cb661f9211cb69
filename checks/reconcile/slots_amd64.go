//go:build !purego

package reconcile

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/validator/validator/checks/data"
)

// The assembler sees only the constants of its own package.
//
//nolint:unused // slots_amd64.s uses them
const (
	kindNumber = data.Number
	kindText   = data.Text
	kindCell   = data.Cell
	kindTime   = data.Time

	wordSize     = unsafe.Sizeof(data.Word{})
	wordExponent = unsafe.Offsetof(data.Word{}.Exponent)
	wordKnown    = unsafe.Offsetof(data.Word{}.Known)
)

func fillOrdinaryTexts(slots []slot, kinds []data.Kind, texts []string) int {
	return fillTextsSSE2(slots, kinds[:len(slots)], texts[:len(slots)])
}

// fillTextsSSE2 also stops at a text that lies at the very end of a page.
//
//go:noescape
func fillTextsSSE2(slots []slot, kinds []data.Kind, texts []string) int

// Package cpu does not report LZCNT, which every processor with these two has.
var hasLZCNT = cpu.X86.HasAVX2 && cpu.X86.HasBMI2

// fillWords encodes numbers, each followed by its sign if signed is set. It leaves open those that tagWord cannot hold.
func fillWords(slots []slot, words []data.Word, signed bool) {
	if hasLZCNT {
		fillWordsLZCNT(slots[:len(words)], words, signed)
		return
	}
	fillWordsPortably(slots, words, signed)
}

//go:noescape
func fillWordsLZCNT(slots []slot, words []data.Word, signed bool)

// joinRows writes one record after another to out, from start on, and where each ends to ends. A record is a slot of
// keys and then, for each field but the first, a slot of the grid. It stops at a row with an open slot, and returns
// how many it wrote. out must have room for slotBytes of each.
func joinRows(out []byte, start int, keys, slots []slot, stride, fields int, ends []uint32) (rows int) {
	if len(keys) == 0 {
		return 0
	}
	// The kernel checks no bounds.
	_ = out[start+len(keys)*fields*slotBytes-1]
	_ = slots[len(keys)-1+(fields-1)*stride]
	return joinRowsSSE2(out, start, keys, slots, stride, fields, ends[:len(keys)])
}

//go:noescape
func joinRowsSSE2(out []byte, start int, keys, slots []slot, stride, fields int, ends []uint32) int
