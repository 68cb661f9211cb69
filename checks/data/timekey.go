package data

import (
	"strings"
	"time"
)

// A typed time equals text of the same moment in any ISO 8601 spelling, so such keys must meet in a join or a lookup.
// They are filed under one spelling, and the two values are then compared as any are, so two texts that are spelt
// differently still differ.

// MayBeTime is a quick test for text that starts like 03:04 or 2026-01-02.
func MayBeTime(text string) bool {
	return len(text) >= len("03:04") && text[2] == ':' ||
		len(text) >= len(time.DateOnly) && text[4] == '-' && text[7] == '-'
}

// TimeKey returns the one spelling of text that MayBeTime. What is no date, timestamp or time of day stays as it is.
func TimeKey(text string) string {
	if text[2] == ':' {
		if clock, ok := ParseClock(text); ok {
			return clock.Text()
		}
		return text
	}
	if len(text) == len(time.DateOnly) {
		return text
	}
	moment, ok := ParseISO(text)
	if !ok {
		return text
	}
	// Midnight with no zone equals the date.
	return strings.TrimSuffix(moment.Value().Text(), "T00:00:00")
}
