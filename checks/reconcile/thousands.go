package reconcile

import (
	"sync"

	"github.com/validator/validator/internal/expr"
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
