package reconcile

import (
	"sync"

	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A copied cell such as 1.200 equals the number 1.2 only if its point is a decimal mark. This file says when that
// is in doubt.

// A pointDoubts tells, for one side, whether each field's 1.200 is a question. Each is worked out when first asked.
type pointDoubts struct {
	byField []func() bool // in the order of a payload

	mutex sync.Mutex
	err   error // why the side could not be read again
}

// add adds the next field, which x reads.
func (d *pointDoubts) add(marks *expr.DecimalMarks, x *expr.Expr) {
	d.byField = append(d.byField, sync.OnceValue(func() bool {
		comma, err := marks.CommaAgainst(x.OnlyColumn())
		if err != nil {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			d.err = err
		}
		return comma != nil
	}))
}

// hasTwoReadings reports whether a field of a row is a number such as 1.200, in data that has a decimal comma.
func (r *Run) hasTwoReadings(s *side, number int, encoded, row payload, spelling *expr.Spelling) bool {
	if encoded[0] >= shortText || !expr.MayBeThousands(view(encoded[1:])) || spelling.HasDecimal() {
		return false
	}
	if s.doubts.byField[number]() {
		return true
	}
	// In the row itself a decimal comma counts even where the column has a plain point.
	for _, other := range row.each(r.encoded) {
		if other[0] < shortText && expr.HasDecimalComma(other.decode()) {
			return true
		}
	}
	return false
}

// notePointKey records that a field of the current record's key is a number, and not text, such as 1.234.
func (s *scanner) notePointKey(number int) {
	if _, isNoted := s.pointKeys[number]; isNoted {
		return
	}
	if s.pointKeys == nil {
		s.pointKeys = map[int]reports.Position{}
	}
	s.pointKeys[number] = s.load().Position(s.path)
}

// firstPointKey returns nil if a field of the key is never such a number.
func (s *side) firstPointKey(number int) (first *reports.Position) {
	for _, scanner := range s.scanners {
		if at, isNoted := scanner.pointKeys[number]; isNoted && (first == nil || at.Compare(*first) < 0) {
			first = &at
		}
	}
	return first
}

// judgePointKeys blocks where the number 1.234 would be joined to the text 1.234 of a side that has decimal commas.
// Keys are joined by their spelling, so such a pair never reaches hasTwoReadings.
func (r *Run) judgePointKeys(tally *reports.Tally) {
	for number, f := range r.keys {
		inSource, inDerived := r.source.firstPointKey(number), r.derived.firstPointKey(number)
		if (inSource == nil) == (inDerived == nil) {
			continue
		}
		at, textSide, spelling := inDerived, &r.source, &f.sourceSpelling
		if inSource != nil {
			at, textSide, spelling = inSource, &r.derived, &f.derivedSpelling
		}
		if spelling.HasDecimal() || !textSide.doubts.byField[number]() {
			continue
		}
		tally.Add(Reading.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: *at,
			Table:    r.contract.Table,
			Field:    f.DerivedPath,
			Message: "this key is a number, and in the " + string(textSide.role) +
				" data its point may be a decimal mark or part thousands, since that has a decimal comma",
			Hint: expr.DecimalHint(string(textSide.role)),
		})
	}
}
