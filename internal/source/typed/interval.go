package typed

import (
	"strconv"
	"time"

	"github.com/validator/validator/checks/data"
)

// An Interval is a length of time. Months and days have no fixed length, so they are kept apart.
type Interval struct {
	Months, Days int64
	// Seconds and Nanoseconds have the same sign.
	Seconds, Nanoseconds int64
}

// Value spells the interval in ISO 8601, as PostgreSQL does: P1Y2M3DT4H5M6.5S, PT-1H-30M, PT0S.
func (i Interval) Value() data.Value {
	if i == (Interval{}) {
		return data.NewText("PT0S")
	}
	date := count(i.Months/12, "Y") + count(i.Months%12, "M") + count(i.Days, "D")
	clock := count(i.Seconds/3600, "H") + count(i.Seconds/60%60, "M")
	if rest := time.Duration(i.Seconds%60)*time.Second + time.Duration(i.Nanoseconds); rest != 0 {
		clock += strconv.FormatFloat(float64(rest)/float64(time.Second), 'f', -1, 64) + "S"
	}
	if clock != "" {
		clock = "T" + clock
	}
	return data.NewText("P" + date + clock)
}

func count(n int64, unit string) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(n, 10) + unit
}
