package render

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// A causeRow is one cause of a reconciliation, as it is listed.
type causeRow struct {
	reports.Cause
	// Size says how far apart the values were, if that is known.
	Size string
}

// causeRows returns at most limit causes, the most frequent first, and how many it left out. Where there are more,
// it leaves out those in the middle: a rare cause is often the real bug.
func causeRows(r reports.Reconciliation, limit int) (shown []causeRow, more int) {
	causes := slices.Clone(r.Causes)
	slices.SortStableFunc(causes, func(a, b reports.Cause) int { return cmp.Compare(b.Count, a.Count) })
	more = max(len(causes)-limit, 0)
	if more > 0 {
		frequent := limit / 3
		causes = slices.Delete(causes, frequent, frequent+more)
	}
	for _, cause := range causes {
		shown = append(shown, causeRow{cause, sizeOf(cause)})
	}
	return shown, more
}

func sizeOf(cause reports.Cause) string {
	size := shortNumber(cause.Largest)
	if cause.Unit == reports.Seconds {
		size = duration(size)
	}
	switch {
	case cause.Largest == "":
		return ""
	case cause.Smallest != cause.Largest:
		return "up to " + size + " apart"
	case cause.Count > 1:
		return "always " + size + " apart"
	default:
		return size + " apart"
	}
}

// shortNumber cuts a long fraction, such as that of a quotient which never ends, after its first few digits.
func shortNumber(decimal string) string {
	const digitsKept = 9
	point := strings.IndexByte(decimal, '.')
	firstDigit := strings.IndexAny(decimal, "123456789")
	end := max(point+1, firstDigit) + digitsKept
	if point < 0 || end >= len(decimal) {
		return decimal
	}
	return reports.Clip(decimal, end+len("…"))
}

// duration spells a number of seconds in the largest unit that it is a whole number of.
func duration(seconds string) string {
	whole, ok := new(big.Int).SetString(seconds, 10)
	if !ok || !whole.IsInt64() || whole.Sign() <= 0 {
		return seconds + " seconds"
	}
	count := int(whole.Int64())
	for _, unit := range []struct {
		name    string
		seconds int
	}{{"day", 86400}, {"hour", 3600}, {"minute", 60}} {
		if count%unit.seconds == 0 {
			return quantity(count/unit.seconds, unit.name)
		}
	}
	return quantity(count, "second")
}

// Subject names what a cause is about: a field, or whole records.
func (c causeRow) Subject() string { return cmp.Or(c.Field, "records") }

// Example is the first difference with this cause.
func (c causeRow) Example() reports.Violation {
	if len(c.Examples) == 0 {
		return reports.Violation{}
	}
	return c.Examples[0]
}

// brief describes an example without what its cause has said already.
func (c causeRow) brief() string {
	v := c.Example()
	if v.Field == c.Field {
		v.Field = ""
	}
	if strings.HasPrefix(v.Message, c.Cause.Cause) {
		v.Message = ""
	}
	return strings.TrimSuffix(v.String(), ": ")
}
