package expr

import (
	"cmp"
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
)

// A Spelling reads a field that no expression reads, as far as the declared decimal mark, date format and zone
// say how. It never fails: a value that is not spelt in that way stays as it is. The zero Spelling changes nothing.
type Spelling struct {
	decimal, dateFormat, zoneName string

	layouts []layout
	zone    *time.Location
}

// SpellingOf returns what is declared of the fields that x reads.
func (c Compiler) SpellingOf(x *Expr) (Spelling, error) {
	reading := c.of(x.Reads...).Reading
	layouts, err := layoutsOf(reading.DateFormat)
	if err != nil {
		return Spelling{}, err
	}
	zone, err := c.zoneNamed(reading.Zone)
	return Spelling{reading.Decimal, reading.DateFormat, reading.Zone, layouts, zone}, err
}

// IsDeclared reports whether the spelling can change any value.
func (s *Spelling) IsDeclared() bool { return s.decimal != "" || s.layouts != nil || s.zone != nil }

// HasDecimal reports whether the decimal mark is declared.
func (s *Spelling) HasDecimal() bool { return s.decimal != "" }

// Contradicts reports whether one text can mean one thing in s and another in other.
func (s *Spelling) Contradicts(other *Spelling) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	return differ(s.decimal, other.decimal) || differ(s.dateFormat, other.dateFormat) ||
		differ(s.zoneName, other.zoneName)
}

// Or returns s with the settings of other where it has none of its own.
func (s *Spelling) Or(other *Spelling) Spelling {
	both := *s
	both.decimal = cmp.Or(s.decimal, other.decimal)
	if s.layouts == nil {
		both.dateFormat, both.layouts = other.dateFormat, other.layouts
	}
	if s.zone == nil {
		both.zoneName, both.zone = other.zoneName, other.zone
	}
	return both
}

// Read returns text in the declared date format as a time, and text with the declared marks as a number.
func (s *Spelling) Read(value data.Value) data.Value {
	text := value.Text()
	if value.Kind() != data.Text && value.Kind() != data.Cell || text == "" {
		return value
	}
	for i := range s.layouts {
		if moment, ok := s.layouts[i].parse(text); ok {
			return moment.Value()
		}
	}
	if s.decimal != "" && s.looksLikeNumber(text) {
		if number, _, _, ok := readNumber(text, s.decimal); ok {
			return number.Value()
		}
	}
	return value
}

// looksLikeNumber is narrow, because nothing says that the field holds numbers. Codes with a leading zero stay
// text, and so does all that has no mark whose meaning the declaration changes.
func (s *Spelling) looksLikeNumber(text string) bool {
	marks := ",."
	if s.decimal == "." {
		marks = ","
	}
	digits := strings.TrimPrefix(text, "-")
	if digits == "" || !allDigits(digits[:1]) || !allDigits(digits[len(digits)-1:]) {
		return false
	}
	hasLeadingZero := len(digits) > 1 && digits[0] == '0' && allDigits(digits[1:2])
	return !hasLeadingZero && strings.ContainsAny(digits, marks) && !strings.ContainsAny(digits, "eE")
}

// InZone returns a time with no offset as the instant that it is in the declared zone.
func (s *Spelling) InZone(value data.Value) data.Value {
	if s.zone == nil || !value.IsText() {
		return value
	}
	moment, ok := data.ParseISO(value.Text())
	if !ok || moment.DateOnly {
		return value
	}
	if !moment.Zoned {
		moment.Time, moment.Zoned = instantIn(s.zone, moment.Time)
	}
	if !moment.Zoned {
		return value
	}
	return moment.Value()
}

// Apply returns the results of x as Read and then InZone make them.
func (s *Spelling) Apply(x *Expr) *Expr {
	spelling := *s
	return valued(Unknown, func(env *Env) data.Value {
		return spelling.InZone(spelling.Read(x.Eval(env)))
	}).reading(x)
}

// A DateGuesser reads dates in any spelling that needs no declaration, for explaining a difference.
// The zero value is ready.
type DateGuesser struct{ clock clock }

// Guess reads a date that is spelt as the format says or, with no format, with its month as a word or its year first.
func (g *DateGuesser) Guess(text, format string) (data.Moment, bool) {
	dates := dateLayouts
	if format != "" {
		dates = []string{unpadded(layoutOf(format))}
	}
	return g.clock.search(dates, universal.Replace(text))
}

// NumericFormats returns the two formats that a date such as 03/04/2026 could have, or none if text is no such date.
func NumericFormats(text string) []string {
	parts := numericDate.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	separator := parts[2]
	year := strings.Repeat("Y", len(parts[4]))
	return []string{
		strings.Join([]string{"DD", "MM", year}, separator),
		strings.Join([]string{"MM", "DD", year}, separator),
	}
}
