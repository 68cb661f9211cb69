package reconcile

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

var sameDate = explanation{cause: "the same date, spelt another way", remedy: remedy{transform: "parse_time"}}

// explainTimes explains two values of which at least one is an ISO date or time, and the other is a time too.
func (e *explainer) explainTimes(c *contrast) (explanation, bool) {
	want, got := c.want, c.got
	if c.hasSpelling {
		want, got = c.sourceSpelling.InZone(want), c.derivedSpelling.InZone(got)
	}
	expected, sourceIsISO := data.ParseISO(want.Text())
	observed, derivedIsISO := data.ParseISO(got.Text())
	switch {
	case sourceIsISO && derivedIsISO:
		return explainMoments(expected, observed), true
	case sourceIsISO:
		return e.explainSpelling(got.Text(), expected, reports.RoleDerived)
	case derivedIsISO:
		return e.explainSpelling(want.Text(), observed, reports.RoleSource)
	default:
		return explanation{}, false
	}
}

// explainSpelling reports whether one side's text can be read as the moment that the other side has.
func (e *explainer) explainSpelling(text string, moment data.Moment, side reports.Role) (explanation, bool) {
	year := moment.Time.Format("06")
	if !strings.Contains(text, year) {
		return explanation{}, false // trying every spelling is slow
	}
	readsAs := func(format string) bool {
		guess, ok := e.dates.Guess(text, format)
		return ok && guess.Zoned == moment.Zoned && guess.Time.Equal(moment.Time)
	}
	formats := expr.NumericFormats(text)
	if formats == nil {
		return sameDate, readsAs("")
	}
	dayFirst, monthFirst := readsAs(formats[0]), readsAs(formats[1])
	if dayFirst && monthFirst {
		return explanation{cause: "the same date, spelt with the day or the month first"}, true
	}
	format := formats[1]
	if dayFirst {
		format = formats[0]
	}
	return explanation{
		cause:  "the same date, if the " + string(side) + " data spells it " + format,
		remedy: remedy{setting: string(side) + ": date_format: " + strconv.Quote(format)},
	}, dayFirst || monthFirst
}

func explainMoments(expected, observed data.Moment) explanation {
	a, b := expected.Time, observed.Time
	withoutZone := reports.RoleSource
	if expected.Zoned {
		withoutZone = reports.RoleDerived
	}
	switch {
	case a.Equal(b) && expected.Zoned == observed.Zoned:
		return sameDate
	case a.Equal(b) && !expected.DateOnly && !observed.DateOnly:
		return explanation{
			cause:  "the same time, if the " + string(withoutZone) + " data is in UTC",
			hint:   "declare the zone of times that have no offset, as with --zone UTC",
			remedy: remedy{setting: string(withoutZone) + `: zone: "UTC"`},
		}
	case a.Equal(b):
		return explanation{cause: "a date on one side, and its midnight in UTC on the other"}
	}
	why := explanation{measured: true, gap: secondsOf(b).Sub(secondsOf(a)).Abs(), unit: reports.Seconds}
	shift := b.Sub(a)
	switch {
	case observed.DateOnly && !expected.DateOnly && a.Format(time.DateOnly) == b.Format(time.DateOnly):
		why.cause = "the time of day was lost"
	case shift.Abs() < time.Second:
		why.cause = "fractions of a second differ"
	case isZoneShift(shift):
		why.cause = "shifted by " + spokenShift(shift)
		why.hint = "check the time zone of the step that writes it; for times with no " +
			"offset, declare theirs with --zone"
	case a.Year() == b.Year() && a.Day() == int(b.Month()) && int(a.Month()) == b.Day() && a.Day() != b.Day():
		why.cause = "day and month swapped"
	default:
		why.cause = "a different time"
		why.obvious = true
	}
	return why
}

func secondsOf(t time.Time) data.Decimal {
	return data.NewDecimal(t.Unix(), 0).Add(data.NewDecimal(int64(t.Nanosecond()), -9))
}

// isZoneShift reports whether two time zones can be this far apart.
func isZoneShift(shift time.Duration) bool {
	return shift%(15*time.Minute) == 0 && shift.Abs() <= 26*time.Hour
}

// spokenShift spells a shift as "+1 hour", "-5 hours 30 minutes" or "+1 day".
func spokenShift(shift time.Duration) string {
	sign := "+"
	if shift < 0 {
		sign = "-"
	}
	hours := int(shift.Abs() / time.Hour)
	minutes := int(shift.Abs() % time.Hour / time.Minute)
	var parts []string
	switch {
	case hours == 24:
		parts = append(parts, "1 day")
	case hours == 1:
		parts = append(parts, "1 hour")
	case hours > 1:
		parts = append(parts, fmt.Sprint(hours, " hours"))
	}
	if minutes > 0 {
		parts = append(parts, fmt.Sprint(minutes, " minutes"))
	}
	return sign + strings.Join(parts, " ")
}
