package xlsx

import (
	"math"
	"strings"
	"time"

	"github.com/xuri/nfp"

	"github.com/validator/validator/checks/data"
)

// A numberStyle says what a cell's format shows of a number. That alone makes it a date.
type numberStyle struct{ date, clock, truth bool }

// truthCode is the format by which LibreOffice marks a boolean that it stores as a number.
const truthCode = `"TRUE";"TRUE";"FALSE"`

func (b *workbook) loadStyles(part string) error {
	type numberFormat struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var sheet struct {
		Formats []numberFormat `xml:"numFmts>numFmt"`
		Cells   []numberFormat `xml:"cellXfs>xf"`
	}
	err := decodePart(b, part, &sheet)
	custom := map[int]numberStyle{}
	for _, f := range sheet.Formats {
		custom[f.ID] = styleOfCode(f.Code)
	}
	for _, cell := range sheet.Cells {
		style, ok := custom[cell.ID]
		if !ok {
			style = builtInStyle(cell.ID)
		}
		b.styles = append(b.styles, style)
	}
	return err
}

// builtInStyle knows the formats of ECMA-376, the East Asian and Thai ones among them. 46 and 79 are durations.
func builtInStyle(id int) numberStyle {
	within := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case id == 22, id == 77:
		return numberStyle{date: true, clock: true}
	case within(18, 21), within(32, 33), id == 45, id == 47, within(75, 76), id == 78, id == 80:
		return numberStyle{clock: true}
	case within(14, 17), within(27, 36), within(50, 58), within(71, 74), id == 81:
		return numberStyle{date: true}
	default:
		return numberStyle{}
	}
}

func styleOfCode(code string) numberStyle {
	parser := nfp.NumberFormatParser()
	var letters string
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			switch token.TType {
			case nfp.TokenTypeElapsedDateTimes:
				return numberStyle{}
			case nfp.TokenTypeDateTimes:
				letters += strings.ToLower(token.TValue)
			}
		}
	}
	clock := strings.ContainsAny(letters, "hs")
	return numberStyle{
		truth: code == truthCode,
		clock: clock,
		date:  strings.ContainsAny(letters, "yd") || !clock && strings.Contains(letters, "m"),
	}
}

const (
	// leapDay1900 is the serial of 29 February 1900, a day that only spreadsheets have.
	leapDay1900 = 60
	// lastSerial is the serial of 31 December 9999.
	lastSerial = 2958465
	// firstCalcSerial is the serial of 1 January of the year 1.
	firstCalcSerial = -693593
)

// moment returns the date or time that a count of days stands for, to the millisecond, if it stands for one.
func (b *workbook) moment(serial float64, style numberStyle) (data.Value, bool) {
	days := math.Floor(serial)
	firstSerial := 0.0
	if b.fromCalc && style.date {
		firstSerial = firstCalcSerial
	}
	isTime := style.date || style.clock
	if !isTime || days < firstSerial || days > lastSerial {
		return data.Value{}, false
	}
	clock := time.Duration(math.Round((serial-days)*24*60*60*1000)) * time.Millisecond
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case days == 0 && style.clock && (!style.date || !b.from1904):
		return data.NewClock(clock), true
	case b.from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case b.fromCalc: // it counts from the epoch with no false leap day
	case days == 0, days == leapDay1900:
		return data.Value{}, false
	case days < leapDay1900: // the epoch allows for the false leap day, which these have not reached
		days++
	}
	return data.Moment{
		Time:     epoch.AddDate(0, 0, int(days)).Add(clock),
		DateOnly: clock == 0 && !style.clock,
	}.Value(), true
}
