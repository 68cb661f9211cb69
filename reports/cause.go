package reports

import (
	"cmp"
	"math/big"
	"slices"
	"strings"
)

// CauseExamples is how many examples a cause keeps. Its count is exact all the same.
const CauseExamples = 3

// A Cause is the differences of one field that have one explanation. Records that are missing, extra or
// repeated are causes with no field.
type Cause struct {
	Field string `json:"field"`
	Cause string `json:"cause"`
	Count int    `json:"count"`
	// Smallest and Largest measure how far apart the two values were, as exact decimals with no sign. Unit is
	// "seconds" for times and empty for numbers. All are empty if the values cannot be subtracted or are hidden.
	Smallest string `json:"smallest_difference,omitempty"`
	Largest  string `json:"largest_difference,omitempty"`
	Unit     string `json:"unit,omitempty"`
	// Examples holds the first few differences in file order.
	Examples []Violation `json:"examples"`
	// Accept is the line of a contract that would allow these differences, if one would.
	Accept string `json:"accept,omitempty"`
	// Private is the cause with what was measured in a database. It is never stored; see Report.Revealed.
	Private *Cause `json:"-"`
}

// Seconds is the Unit of a difference between two times.
const Seconds = "seconds"

// WantsExample reports whether a difference at a position could be among the examples.
func (c *Cause) WantsExample(at Position) bool {
	return len(c.Examples) < CauseExamples || at.Compare(c.Examples[CauseExamples-1].Position) <= 0
}

// AddExample keeps a copy of a difference if it is among the first few. It does not count it.
func (c *Cause) AddExample(v Violation) {
	if !c.WantsExample(v.Position) {
		return
	}
	v = clipped(v)
	at, _ := slices.BinarySearchFunc(c.Examples, v, compareViolations)
	if at < CauseExamples {
		kept := c.Examples[:min(len(c.Examples), CauseExamples-1)]
		c.Examples = slices.Insert(kept, at, v)
	}
}

// MergeCauses adds up the causes that have one field and explanation. The result is sorted by field and then
// by count, and does not depend on the order or the grouping of the input.
func MergeCauses(causes []Cause) []Cause {
	type identity struct{ field, cause string }
	places := map[identity]int{}
	var merged []Cause
	for _, cause := range causes {
		at, known := places[identity{cause.Field, cause.Cause}]
		if known {
			merged[at].merge(cause)
			continue
		}
		places[identity{cause.Field, cause.Cause}] = len(merged)
		cause.Examples = slices.Clone(cause.Examples)
		merged = append(merged, cause)
	}
	slices.SortFunc(merged, func(a, b Cause) int {
		return cmp.Or(strings.Compare(a.Field, b.Field), cmp.Compare(b.Count, a.Count),
			strings.Compare(a.Cause, b.Cause))
	})
	return merged
}

func (c *Cause) merge(other Cause) {
	c.Count += other.Count
	for _, example := range other.Examples {
		c.AddExample(example)
	}
	if c.Smallest == "" || other.Smallest != "" && compareSizes(other.Smallest, c.Smallest) < 0 {
		c.Smallest = other.Smallest
	}
	// A line that allows the largest difference allows the others too.
	if cmp.Or(compareSizes(other.Largest, c.Largest), strings.Compare(other.Accept, c.Accept)) > 0 {
		c.Largest, c.Unit, c.Accept = other.Largest, other.Unit, other.Accept
	}
}

// compareSizes orders two decimals. Text that is no number counts as less than any.
func compareSizes(a, b string) int {
	x, isNumber := new(big.Rat).SetString(a)
	y, otherIsNumber := new(big.Rat).SetString(b)
	switch {
	case isNumber && otherIsNumber:
		return x.Cmp(y)
	case isNumber:
		return 1
	case otherIsNumber:
		return -1
	default:
		return 0
	}
}
