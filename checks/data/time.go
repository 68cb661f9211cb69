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
func (m Moment) Value() Value {
	switch {
	case m.DateOnly:
		return Scalar(Time, m.Time.Format(time.DateOnly))
	case m.Zoned:
		return Scalar(Time, m.Time.UTC().Format(time.RFC3339Nano))
	default:
		return Scalar(Time, m.Time.Format("2006-01-02T15:04:05.999999999"))
	}
}

var isoClocks = []string{"15:04:05", "15:04"}
var isoOffsets = []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"}

// ParseISO reads an ISO 8601 date or timestamp, with a T or a space before the time.
func ParseISO(text string) (Moment, bool) {
	const dateLength = len(time.DateOnly)
	if len(text) < dateLength || text[4] != '-' {
		return Moment{}, false
	}
	if len(text) == dateLength {
		date, err := time.Parse(time.DateOnly, text)
		return Moment{Time: date, DateOnly: true}, err == nil
	}
	if text[dateLength] != 'T' && text[dateLength] != ' ' || losesDigits(text) {
		return Moment{}, false
	}
	layout := time.DateOnly + text[dateLength:dateLength+1]
	zoned := strings.ContainsAny(text[dateLength:], "Z+-")
	for _, clock := range isoClocks {
		if !zoned {
			if wall, err := time.Parse(layout+clock, text); err == nil {
				return Moment{Time: wall}, true
			}
			continue
		}
		for _, offset := range isoOffsets {
			if instant, err := time.ParseInLocation(layout+clock+offset, text, time.UTC); err == nil {
				return Moment{Time: instant, Zoned: true}, true
			}
		}
	}
	return Moment{}, false
}

// losesDigits reports whether text is finer than a nanosecond, which time.Parse would silently cut.
func losesDigits(text string) bool {
	at := strings.IndexAny(text, ".,")
	if at < 0 {
		return false
	}
	fraction := text[at+1:]
	fraction = fraction[:len(fraction)-len(strings.TrimLeft(fraction, "0123456789"))]
	return len(strings.TrimRight(fraction, "0")) > 9
}
