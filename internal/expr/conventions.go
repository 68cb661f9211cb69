package expr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A convention is a way to write numbers or dates that rules out another.
type convention uint8

const (
	noConvention convention = iota
	decimalPoint
	decimalComma
	// pointOrThousands is a number such as 1.200, which either convention can have written.
	pointOrThousands
	// commaInRow is a decimal comma that the contract declares, or that stands beside such a number.
	commaInRow
	dayFirst
	monthFirst
	conventionCount
)

// firstLines holds one more than the first line on which each convention was met, or 0 if it was not.
type firstLines [conventionCount]int

// site adds a place that reads numbers or dates from the results of x, and returns its number.
func (p *Program) site(x *Expr) int {
	p.sites = append(p.sites, x.label())
	p.atSites = append(p.atSites, x)
	return len(p.sites) - 1
}

// note records that the current record uses a convention. It relies on an Env being fed the pieces of a file in
// rising order.
func (e *Env) note(site int, met convention) {
	lines := &e.conventions[site]
	if lines[met] == 0 {
		lines[met] = e.line + 1
	}
	if met == pointOrThousands && lines[commaInRow] == 0 && lines[decimalPoint] == 0 {
		e.hasReadRow = true
		e.noteCommaInRow(lines)
	}
}

// DependsOnRows reports whether any evaluation has looked at more of a record than the fields that it Reads.
func (e *Env) DependsOnRows() bool { return e.hasReadRow }

// noteCommaInRow looks at the whole row, because the field that shows a decimal comma may be one that nothing
// reads as a number.
func (e *Env) noteCommaInRow(lines *firstLines) {
	if e.shape != nil && e.shape.Columns && slices.ContainsFunc(e.values, HasDecimalComma) {
		lines[commaInRow] = e.line + 1
	}
}

var decimalCommaNumber = regexp.MustCompile(`^-?(\d+|\d{1,3}(\.\d{3})+),(\d\d?|\d{4,})$`)

// HasDecimalComma reports whether a value is text that is a number only if its comma is a decimal mark.
func HasDecimalComma(value data.Value) bool {
	return value.IsText() && strings.Contains(value.Text(), ",") && decimalCommaNumber.MatchString(value.Text())
}

// MayBeThousands reports whether the point of a number in plain spelling could part thousands, as in 1.200.
func MayBeThousands(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	point := len(digits) - len(".000")
	return point >= 1 && point <= 3 && digits[point] == '.' && digits[0] != '0'
}

// Mixed returns an error if the file at path, which envs have read, uses two conventions that rule each other out.
func Mixed(path, side string, envs []*Env, marks *DecimalMarks) error {
	if len(envs) == 0 {
		return nil
	}
	labels := envs[0].program.sites
	sites := make([]firstLines, len(labels))
	firstComma := 0
	for site := range sites {
		for _, env := range envs {
			for met, line := range env.conventions[site] {
				sites[site][met] = earlier(sites[site][met], line)
			}
		}
		firstComma = earlier(firstComma, earlier(sites[site][decimalComma], sites[site][commaInRow]))
	}
	at := func(line int) reports.Position { return reports.Position{Path: path, Line: line - 1} }
	for site, lines := range sites {
		clash := func(a, b int, what, hint string) error {
			return reports.Problemf(
				at(max(a, b)), "%s is written both with %s (here and at %s)", labels[site], what, at(min(a, b)),
			).WithHint(hint)
		}
		firstPoint := earlier(lines[decimalPoint], lines[pointOrThousands])
		switch {
		case firstPoint > 0 && lines[decimalComma] > 0:
			return clash(firstPoint, lines[decimalComma], "a decimal point and a decimal comma", DecimalHint(side))
		case lines[dayFirst] > 0 && lines[monthFirst] > 0:
			return clash(lines[dayFirst], lines[monthFirst], "the day first and the month first", dateHint(side))
		case lines[pointOrThousands] == 0 || lines[decimalPoint] > 0:
			continue
		}
		comma := new(at(firstComma))
		if firstComma == 0 {
			var err error
			if comma, err = marks.CommaAgainst(envs[0].program.atSites[site].OnlyColumn()); err != nil {
				return err
			}
		}
		if comma != nil {
			return reports.Problemf(
				at(lines[pointOrThousands]),
				"the point in %s may be a decimal mark or part thousands, since %s has a decimal comma",
				labels[site], *comma,
			).WithHint(DecimalHint(side))
		}
	}
	return nil
}

// earlier returns the lower of two lines, where 0 is none.
func earlier(a, b int) int {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}
