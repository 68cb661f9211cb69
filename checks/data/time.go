package data

import (
	"strings"
	"time"
)

// A Moment is a date or a time as a file spells it.
type Moment struct {
	// Time is the instant if Zoned, and otherwise the wall clock, held in UTC.
	Time  time.Time
	Zoned bool
	// DateOnly is set when no time of day was given.
	DateOnly bool
}

// Value returns m as a Time value: 2026-01-02, 2026-01-02T03:04:05.5 or, if zoned, the same in UTC with a Z.
// Here and in ParseISO all goes through RFC 3339, the one layout for which package time has a quick path.
func (m Moment) Value() Value {
	if m.DateOnly {
		date, _, _ := strings.Cut(m.Time.Format(time.RFC3339), "T")
		return Scalar(Time, date)
	}
	text := m.Time.UTC().Format(time.RFC3339Nano)
	if !m.Zoned {
		text = strings.TrimSuffix(text, "Z")
	}
	return Scalar(Time, text)
}

var isoLayouts = func() (layouts []string) {
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, offset := range []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"} {
			layouts = append(layouts, time.DateOnly+"T"+clock+offset)
		}
	}
	return layouts
}()

// ParseISO reads an ISO 8601 date or timestamp, with a T or a space before the time.
func ParseISO(text string) (Moment, bool) {
	const dateLength = len(time.DateOnly)
	if len(text) < dateLength || text[4] != '-' || text[7] != '-' {
		return Moment{}, false
	}
	if len(text) == dateLength {
		date, err := time.Parse(time.RFC3339, text+"T00:00:00Z")
		return Moment{Time: date, DateOnly: true}, err == nil
	}
	clock := text[dateLength+1:]
	if text[dateLength] != 'T' && text[dateLength] != ' ' || strings.HasSuffix(clock, " ") || losesDigits(clock) {
		return Moment{}, false
	}
	zoned := false
	for i := range len(clock) {
		zoned = zoned || clock[i] == 'Z' || clock[i] == '+' || clock[i] == '-'
	}
	layouts := isoLayouts
	if strings.Count(clock, ":") == 1 {
		layouts = layouts[len(layouts)/2:] // those with no seconds
	}
	if !zoned {
		text = text[:dateLength] + "T" + clock + "Z"
	} else if text[dateLength] == ' ' {
		text = text[:dateLength] + "T" + clock
	}
	for _, layout := range layouts {
		if parsed, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return Moment{Time: parsed, Zoned: zoned}, true
		}
	}
	return Moment{}, false
}

// losesDigits reports whether text is finer than a nanosecond, which time.Parse would silently cut.
func losesDigits(text string) bool {
	at := max(strings.IndexByte(text, '.'), strings.IndexByte(text, ','))
	if at < 0 {
		return false
	}
	fraction := text[at+1:]
	fraction = fraction[:len(fraction)-len(strings.TrimLeft(fraction, "0123456789"))]
	return len(strings.TrimRight(fraction, "0")) > 9
}
