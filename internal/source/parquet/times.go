package parquet

import (
	"encoding/binary"
	"errors"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

const (
	day = 24 * time.Hour
	// julianEpoch is the Julian day of 1 January 1970.
	julianEpoch = 2440588
)

// A calendar says from when on the times of a file can be trusted. Spark 2, and later versions in their
// legacy mode, write earlier ones in the Julian calendar, shifted by the old offsets of a zone that the file
// need not name. The zero calendar trusts all.
type calendar struct {
	oldDates, oldInt96 bool
}

var (
	gregorianStart = time.Date(1582, 10, 15, 0, 0, 0, 0, time.UTC)
	// Spark's old and new calendars agree on timestamps from this one on, in every zone.
	sparkAgreement = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)

	errOldCalendar = errors.New("a date before 1582 or a timestamp before 1900 in Spark's legacy calendar")
)

func calendarOf(file *parquet.File) calendar {
	version, bySpark := file.Lookup("org.apache.spark.version")
	_, oldDates := file.Lookup("org.apache.spark.legacyDateTime")
	_, oldInt96 := file.Lookup("org.apache.spark.legacyINT96")
	bySpark2 := bySpark && strings.HasPrefix(version, "2.")
	return calendar{
		oldDates: oldDates || bySpark2,
		oldInt96: oldInt96 || bySpark2 || strings.HasPrefix(version, "3.0."),
	}
}

func (a *rowAssembler) moment(m data.Moment, inOldCalendar bool) data.Value {
	if inOldCalendar && (m.Time.Before(gregorianStart) || !m.DateOnly && m.Time.Before(sparkAgreement)) {
		return a.checked(data.Value{}, errOldCalendar)
	}
	return m.Value()
}

func unitOf(unit parquetformat.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *parquetformat.MilliSeconds:
		return time.Millisecond
	case *parquetformat.MicroSeconds:
		return time.Microsecond
	default:
		return time.Nanosecond
	}
}

// split turns a count of units into seconds and nanoseconds, which have the sign of the count.
func split(count int64, unit time.Duration) (seconds, nanoseconds int64) {
	if unit >= time.Second {
		return count * int64(unit/time.Second), 0
	}
	perSecond := int64(time.Second / unit)
	return count / perSecond, count % perSecond * int64(unit)
}

func sinceEpoch(count int64, unit time.Duration) time.Time {
	return time.Unix(split(count, unit)).UTC()
}

func dates(unit time.Duration) scalar {
	return func(a *rowAssembler, v parquet.Value) data.Value {
		date := sinceEpoch(signed(v), unit)
		return a.moment(data.Moment{Time: date, DateOnly: date.Equal(date.Truncate(day))}, a.calendar.oldDates)
	}
}

func timestamps(unit time.Duration, zoned bool) scalar {
	return func(a *rowAssembler, v parquet.Value) data.Value {
		return a.moment(data.Moment{Time: sinceEpoch(signed(v), unit), Zoned: zoned}, a.calendar.oldDates)
	}
}

var errPastMidnight = errors.New("a time of day that is not within one day")

func timesOfDay(unit time.Duration) scalar {
	return func(a *rowAssembler, v parquet.Value) data.Value {
		count := signed(v)
		if count < 0 || count > int64(day/unit) {
			return a.checked(data.Value{}, errPastMidnight)
		}
		return data.NewClock(time.Duration(count) * unit)
	}
}

func durations(unit time.Duration) scalar {
	return func(_ *rowAssembler, v parquet.Value) data.Value {
		seconds, nanoseconds := split(signed(v), unit)
		return typed.Interval{Seconds: seconds, Nanoseconds: nanoseconds}.Value()
	}
}

// interval reads Parquet's INTERVAL: months, days and milliseconds, each of 32 bits.
func (*rowAssembler) interval(v parquet.Value) data.Value {
	// The format calls them unsigned, but DuckDB and Arrow write a negative one as it is.
	part := func(index int) int64 { return int64(int32(binary.LittleEndian.Uint32(v.ByteArray()[4*index:]))) }
	seconds, nanoseconds := split(part(2), time.Millisecond)
	return typed.Interval{Months: part(0), Days: part(1), Seconds: seconds, Nanoseconds: nanoseconds}.Value()
}

// int96 reads the timestamp of Impala, Hive and Spark: nanoseconds, then a Julian day.
func (a *rowAssembler) int96(v parquet.Value) data.Value {
	words := v.Int96()
	nanoseconds := int64(words[1])<<32 | int64(words[0])
	days := int64(int32(words[2])) - julianEpoch
	moment := sinceEpoch(days, day).Add(time.Duration(nanoseconds))
	if days < -julianEpoch {
		// Spark counts microseconds in 64 bits, which wrap around for a far date. The same sum wraps them back.
		moment = time.UnixMicro(days*day.Microseconds() + nanoseconds/1000).UTC()
	}
	return a.moment(data.Moment{Time: moment}, a.calendar.oldInt96)
}
