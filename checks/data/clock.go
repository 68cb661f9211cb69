package data

import "time"

const (
	clockLayout = "15:04:05.999999999"
	endOfDay    = "24:00:00"
)

// NewClock returns a time of day, from the time since midnight, as a Time value: 03:04:05.5.
func NewClock(sinceMidnight time.Duration) Value {
	if sinceMidnight == 24*time.Hour {
		return Scalar(Time, endOfDay)
	}
	return Scalar(Time, time.Time{}.Add(sinceMidnight).Format(clockLayout))
}

// ParseClock reads a time of day with no zone, such as 01:02 or 01:02:03.500, as NewClock spells it.
func ParseClock(text string) (Value, bool) {
	const anyDay = "2000-01-01T"
	moment, ok := ParseISO(anyDay + text)
	if !ok || moment.Zoned {
		return Value{}, false
	}
	return Scalar(Time, moment.Time.Format(clockLayout)), true
}

// sameClock reports whether two texts are the same time of day, such as 01:02:03.5 and 01:02:03.500000.
func sameClock(a, b string) bool {
	x, okA := ParseClock(a)
	y, okB := ParseClock(b)
	return okA && okB && x.text == y.text
}
