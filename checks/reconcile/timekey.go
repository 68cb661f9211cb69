package reconcile

import (
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
)

// A typed time equals text of the same moment in any ISO 8601 spelling, so such keys must meet in the join.
// They are joined by one spelling, and the payload keeps the value. The two values are then compared as any are,
// so two texts that are spelt differently still differ.

// mayBeTime is a quick test for text that starts like 03:04 or 2026-01-02.
func mayBeTime(text string) bool {
	return len(text) >= len("03:04") && text[2] == ':' ||
		len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-'
}

// timeKey returns the one spelling of a date, timestamp or time of day. Other text stays as it is.
func timeKey(text string) string {
	if text[2] == ':' {
		if clock, ok := data.ParseClock(text); ok {
			return clock.Text()
		}
		return text
	}
	if len(text) == len(time.DateOnly) {
		return text
	}
	moment, ok := data.ParseISO(text)
	if !ok {
		return text
	}
	// Midnight with no zone equals the date.
	return strings.TrimSuffix(moment.Value().Text(), "T00:00:00")
}
