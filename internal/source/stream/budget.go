package stream

import (
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// The bytes that the parts of a parsed document take.
const (
	ValueBytes     = 32
	NameBytes      = 16
	CompositeBytes = 56 // more, for a list or an object
)

// CheckMemory refuses a document that would take too much memory. The bytes are reckoned from counts, before
// they are allocated, so the answer is quick and the same on every machine.
func CheckMemory(limits data.Limits, bytes int, at reports.Position) error {
	if bytes <= limits.Of(data.DocumentMemory) {
		return nil
	}
	return limits.Exceeded(data.DocumentMemory, at, "the document has too many values to hold in memory")
}

// CountAll counts each of some marks in a text.
func CountAll(text string, marks ...string) (count int) {
	for _, mark := range marks {
		count += strings.Count(text, mark)
	}
	return count
}
