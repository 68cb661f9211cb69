package expr

import (
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
	_ "time/tzdata" // zones work on a machine that has none

	"github.com/validator/validator/checks/data"
)

func dateHint(side string) string {
	hint := "declare the spelling: " + side + `: date_format: "DD/MM/YYYY" (or "MM/DD/YYYY") in the contract, ` +
		"or format: on the mapping"
	if side == "source" {
		hint += ", or --date-format DD/MM/YYYY"
	}
	return hint
}

// layoutOf turns a format in the usual letters, or in strftime's, into a layout of package time.
var layoutOf = strings.NewReplacer(strings.Fields(`
	%Y 2006    %y 06    %m 01    %d 02    %b Jan    %B January
	%H 15      %I 03    %M 04    %S 05    %p PM     .%f .999999999    %z Z0700

	YYYY 2006       yyyy 2006    YY 06    yy 06
	MMMM January    MMM Jan      MM 01    M 1
	DD 02           dd 02        D 2      d 2
	HH 15           H 15         hh 03    h 3    mm 04    ss 05
	.SSSSSS .999999    .SSS .999    A PM    ZZ Z0700    Z Z07:00
`)...).Replace

// unpadded lets a layout read 3/4 as well as 03/04: a spreadsheet that saves the one says the same as the other.
var unpadded = strings.NewReplacer("2006", "2006", "01", "1", "02", "2", "03", "3").Replace

// A clock reads text as a date or a time.
type clock struct {
	side    string
	layouts []layout // none unless a format is declared
	zone    *time.Location
	site    int
	// usual is the spelling that was last found among the undeclared ones. No two of those read one text differently.
	usual atomic.Pointer[layout]
}

// A layout is one of package time, with what it says.
type layout struct {
	text            string
	zoned, dateOnly bool
}

func newLayout(text string) layout {
	const clockDigits = "345" // package time writes the hour as 15 or 3, the minute as 4 and the second as 5
	return layout{text: text, zoned: strings.Contains(text, "Z07"), dateOnly: !strings.ContainsAny(text, clockDigits)}
}

func (l *layout) parse(text string) (data.Moment, bool) {
	parsed, err := time.ParseInLocation(l.text, text, time.UTC)
	return data.Moment{Time: parsed, Zoned: l.zoned, DateOnly: l.dateOnly}, err == nil
}

func (c Compiler) clock(x *Expr) (*clock, error) {
	layouts, err := layoutsOf(c.DateFormat)
	if err != nil {
		return nil, err
	}
	zone, err := c.zoneNamed(c.Zone)
	return &clock{side: c.Side, site: c.site(x), layouts: layouts, zone: zone}, err
}

// layoutsOf returns the layouts that a declared format stands for: itself, and its date with any time of day.
func layoutsOf(format string) ([]layout, error) {
	if format == "" {
		return nil, nil
	}
	declared := layoutOf(format)
	probe := time.Date(2031, 11, 23, 0, 0, 0, 0, time.UTC)
	back, err := time.Parse(declared, probe.Format(declared))
	if err != nil || !back.Equal(probe) {
		return nil, problemf("the format %q does not hold a year, a month and a day", format).
			WithHint(`write it as "DD/MM/YYYY" or "MM/DD/YYYY HH:mm:ss"`)
	}
	layouts := []layout{newLayout(declared)}
	for _, timeOfDay := range clockLayouts {
		layouts = append(layouts, newLayout(unpadded(declared)+timeOfDay))
	}
	return layouts, nil
}

// zoneNamed loads each zone once, however many fields use it.
func (p *Program) zoneNamed(name string) (*time.Location, error) {
	if zone, loaded := p.zones[name]; loaded {
		return zone, nil
	}
	zone, err := zoneOf(name)
	if err == nil {
		p.zones[name] = zone
	}
	return zone, err
}

func zoneOf(name string) (*time.Location, error) {
	if name == "" {
		return nil, nil
	}
	if offset, err := time.ParseInLocation("-07:00", name, time.UTC); err == nil {
		return offset.Location(), nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "Local" || name == "localtime" {
		return nil, problemf("unknown time zone %q", name).
			WithHint(`use "UTC", a name such as "Europe/Berlin", or an offset such as "+05:30"`)
	}
	return zone, nil
}

var (
	numericDate = regexp.MustCompile(`^(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d\d)\b`)
	dateLayouts = []string{
		"2006-1-2",
		"2006/1/2",
		"2006.1.2",
		"20060102",
		"2 Jan 2006",
		"2-Jan-2006",
		"2 January 2006",
		"Jan 2, 2006",
		"January 2, 2006",
		"Jan 2 2006",
		"January 2 2006",
		"Mon, 2 Jan 2006",
	}
	clockLayouts = []string{
		"",
		" 15:04:05",
		" 15:04",
		" 3:04:05 PM",
		" 3:04 PM",
		" 15:04:05Z07:00",
		" 15:04:05 Z0700",
		" 15:04:05 Z07:00",
		"T150405Z0700",
		"T150405",
	}
	universal = strings.NewReplacer(" UTC", "Z", " GMT", "Z")
)

// moment reads a value. It reports false for null, and after a fault.
func (k *clock) moment(env *Env, value data.Value) (data.Moment, bool) {
	text := strings.TrimSpace(value.Text())
	if value.Kind() == data.Null || value.Kind() == data.Absent || value.Kind() == data.Cell && text == "" {
		return data.Moment{}, false
	}
	layouts := k.layouts
	if value.Kind() == data.Time {
		layouts = nil
	}
	for i := range layouts {
		if moment, ok := layouts[i].parse(text); ok {
			return moment, true
		}
	}
	if moment, ok := data.ParseISO(text); ok {
		return moment, true
	}
	if layouts == nil || !numericDate.MatchString(text) {
		text = universal.Replace(text)
		if moment, ok := k.search(k.spellings(env, value, text), text); ok {
			return moment, true
		}
	}
	env.fail(Fault{
		Message: "this is not a date",
		Value:   value,
		Hint:    dateHint(k.side) + "; if it stands for no value, list it under null_values",
	})
	return data.Moment{}, false
}

// search reads text as one of some spellings of a date, with any time of day after it.
func (k *clock) search(dates []string, text string) (data.Moment, bool) {
	if usual := k.usual.Load(); usual != nil && len(dates) > 1 {
		if moment, ok := usual.parse(text); ok {
			return moment, true
		}
	}
	for _, date := range dates {
		for _, clock := range clockLayouts {
			candidate := newLayout(date + clock)
			if moment, ok := candidate.parse(text); ok {
				if len(dates) > 1 {
					k.usual.Store(new(candidate))
				}
				return moment, true
			}
		}
	}
	return data.Moment{}, false
}

// spellings returns the layouts that the date in text could have.
func (k *clock) spellings(env *Env, value data.Value, text string) []string {
	parts := numericDate.FindStringSubmatch(text)
	if parts == nil {
		return dateLayouts
	}
	first, _ := strconv.Atoi(parts[1]) // both are digits
	second, _ := strconv.Atoi(parts[3])
	order := []string{"2", "1", "2006"}
	switch {
	case len(parts[4]) == 2 || first <= 12 && second <= 12 && first != second:
		env.fail(Fault{
			Message:   "the order of day, month and year is ambiguous",
			Value:     value,
			Hint:      dateHint(k.side),
			Ambiguous: true,
		})
		return nil
	case first > 12 && second <= 12:
		env.note(k.site, dayFirst)
	case second > 12 && first <= 12:
		env.note(k.site, monthFirst)
		order = []string{"1", "2", "2006"}
	}
	return []string{strings.Join(order, parts[2])}
}

// instant places a wall clock in the declared zone, where it must name exactly one instant.
func (k *clock) instant(env *Env, moment data.Moment, value data.Value) time.Time {
	if moment.Zoned {
		return moment.Time
	}
	if k.zone == nil {
		env.fail(Fault{
			Message:   "the time has no offset, and no zone is declared",
			Hint:      "declare it: " + k.side + `: zone: "UTC" (or "Europe/Berlin") in the contract, or --zone UTC`,
			Value:     value,
			Ambiguous: true,
		})
		return time.Time{}
	}
	instant, ok := instantIn(k.zone, moment.Time)
	if !ok {
		env.fail(Fault{
			Message:   "clocks in the declared zone skip or repeat this time",
			Hint:      `export times with their offset, or declare a fixed one, such as zone: "+01:00"`,
			Value:     value,
			Ambiguous: true,
		})
	}
	return instant
}

// instantIn returns the instant at which clocks in a zone show a time, if there is exactly one. It tries the
// offsets in force a little before and a little after, which differ only around a change of the clocks.
func instantIn(zone *time.Location, wallClock time.Time) (time.Time, bool) {
	var found []time.Time
	for _, around := range []time.Duration{-36 * time.Hour, 36 * time.Hour} {
		_, offset := wallClock.Add(around).In(zone).Zone()
		candidate := wallClock.Add(-time.Duration(offset) * time.Second)
		_, offsetThen := candidate.In(zone).Zone()
		if offsetThen == offset && (len(found) == 0 || !found[0].Equal(candidate)) {
			found = append(found, candidate)
		}
	}
	if len(found) != 1 {
		return time.Time{}, false
	}
	return found[0], true
}

// AsTime reads the results of x as a Date, as an Instant or, for Unknown, as whatever each of them spells.
func (c Compiler) AsTime(x *Expr, kind Kind) (*Expr, error) {
	k, err := c.clock(x)
	return valued(kind, func(env *Env) data.Value {
		value := x.Eval(env)
		moment, ok := k.moment(env, value)
		if !ok {
			return data.Scalar(value.Kind(), "")
		}
		switch kind {
		case Instant:
			return data.Moment{Time: k.instant(env, moment, value), Zoned: true}.Value()
		case Unknown:
			return moment.Value()
		}
		if hour, minute, second := moment.Time.Clock(); hour+minute+second+moment.Time.Nanosecond() > 0 {
			return env.fail(Fault{
				Message: "this date has a time of day",
				Value:   value,
				Hint:    `use parse_timestamp, or format_time(value, "YYYY-MM-DD") to drop the time`,
			})
		}
		return data.Moment{Time: moment.Time, DateOnly: true}.Value()
	}).reading(x), err
}

// formatTime spells an instant in the declared zone, and any other time as it was written.
func (c Compiler) formatTime(x *Expr, format string) (*Expr, error) {
	k, err := c.clock(x)
	spelling := layoutOf(format)
	return valued(Textual, func(env *Env) data.Value {
		value := x.Eval(env)
		moment, ok := k.moment(env, value)
		if !ok {
			return data.Scalar(value.Kind(), "")
		}
		if moment.Zoned && k.zone != nil {
			moment.Time = moment.Time.In(k.zone)
		}
		return data.NewText(moment.Time.Format(spelling))
	}), err
}
