package header

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
)

// This file tells a record from the other things that stand at the top of a table.

// isTitle reports whether a row above the header cannot be a record of the table, or plainly is not one.
func (r Row) isTitle(header Row, records []Row) bool {
	filled, width := r.Filled(), header.Filled()
	switch {
	case filled >= width, filled > 2 && filled*2 > width:
		return false
	case r.isLabelled():
		return true
	case filled > 1 && len(r.Cells) >= header.Width():
		return false // it has a cell for every column, like a record with most values left out
	}
	return !slices.ContainsFunc(withoutFooter(records), r.resembles)
}

// withoutFooter leaves out the totals and the notes below the last record. Their words say nothing of the keys.
func withoutFooter(rows []Row) []Row {
	for end := len(rows); end > 0; end-- {
		if last := rows[end-1]; last.Filled() > 1 && !totalsLabel.MatchString(strings.TrimSpace(last.Cells[0])) {
			return rows[:end]
		}
	}
	return rows
}

// couldHead reports whether a row could be the header of a table of its own, with next as a record.
// Each of the two would pass for a title above a wider table.
func (r Row) couldHead(next Row) bool {
	if r.Filled() < 2 || next.Filled() != r.Filled() || r.isLabelled() || next.isLabelled() {
		return false
	}
	isComment := strings.HasPrefix(next.Cells[0], "#")
	startsWithDigit := func(cell string) bool {
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(cell))
		return unicode.IsDigit(first)
	}
	return !isComment && !slices.ContainsFunc(r.Cells, startsWithDigit)
}

// isLabelled reports whether a row starts with a label, such as "Printed:".
func (r Row) isLabelled() bool {
	for _, cell := range r.Cells {
		if !IsBlank(cell) {
			return strings.HasSuffix(strings.TrimSpace(cell), ":")
		}
	}
	return false
}

// A makeup says which sorts of character a cell has.
type makeup struct{ digits, letters bool }

func makeupOf(cell string) makeup {
	return makeup{
		digits:  strings.ContainsFunc(cell, unicode.IsDigit),
		letters: strings.ContainsFunc(cell, unicode.IsLetter),
	}
}

// resembles reports whether a sparse row has, in each column that it fills, the same sort of text as a record.
func (r Row) resembles(record Row) bool {
	hasKey := false
	for i, cell := range r.Cells {
		cell = strings.TrimSpace(cell)
		if cell == "" {
			continue
		}
		if i >= len(record.Cells) || makeupOf(cell) != makeupOf(record.Cells[i]) {
			return false
		}
		hasKey = hasKey || looksLikeKey(cell, record.Cells[i])
	}
	return hasKey || r.Filled() > 1
}

// looksLikeKey reports whether a lone cell is more like the cell of a record below it than like a title.
func looksLikeKey(cell, below string) bool {
	if !makeupOf(cell).digits {
		return isWordedLike(strings.Fields(cell), strings.Fields(below))
	}
	spaces := strings.Count(cell, " ")
	return spaces == 0 || len(cell) == len(below) && spaces == strings.Count(below, " ")
}

// isWordedLike reports whether some words could stand in one column with those below. Alice could stand above Bob,
// and Ann Lee above Bob Ray. Orders is a title above bob, and Sales report is one above Bob Ray.
func isWordedLike(words, below []string) bool {
	if len(words) == 1 && len(below) > 0 {
		own, other := initialOf(words[0]), initialOf(below[0])
		return own == other || own == smallLetter && other == capital
	}
	return slices.EqualFunc(words, below, func(a, b string) bool { return initialOf(a) == initialOf(b) })
}

// An initial is the sort of character that starts a word.
type initial int

const (
	noLetter initial = iota
	smallLetter
	capital // or a letter of a script that has no cases
)

func initialOf(word string) initial {
	switch first, _ := utf8.DecodeRuneInString(word); {
	case unicode.IsLower(first):
		return smallLetter
	case unicode.IsLetter(first):
		return capital
	default:
		return noLetter
	}
}

// year matches the one sort of number that often names a column.
var year = regexp.MustCompile(`^(1[89]|2[01])\d\d$`)

var scientific = regexp.MustCompile(`^-?\d\.\d+[eE][-+]\d+$`)

// looksLikeRecord reports whether a header holds a number or a date, and has in every column the
// same sort of text as some record below it.
func (r Row) looksLikeRecord(records []Row) bool {
	hasNumber := slices.ContainsFunc(r.Cells, func(cell string) bool {
		cell = strings.TrimSpace(cell)
		isNumeric := makeupOf(cell) == makeup{digits: true} || scientific.MatchString(cell)
		return isNumeric && !year.MatchString(cell)
	})
	numbersColumns := r.countsUp() && !slices.ContainsFunc(records, Row.countsUp)
	return hasNumber && !numbersColumns && r.hasMakeupOf(records)
}

// countsUp reports whether the numbers in a row count its columns, as 0, 1 from pandas or 1, 2, 3 for weeks do.
func (r Row) countsUp() bool {
	var numbers []int
	for _, cell := range r.Cells {
		number, err := strconv.Atoi(cell)
		if err == nil {
			numbers = append(numbers, number)
		} else if isNumber(cell) {
			return false
		}
	}
	for i, number := range numbers {
		if number != numbers[0]+i {
			return false
		}
	}
	return len(numbers) > 2 || len(numbers) == 2 && numbers[0] == 0 || slices.Equal(r.Cells, []string{"0"})
}

// hasMakeupOf goes column by column, since each record may have its missing values in other columns.
func (r Row) hasMakeupOf(records []Row) bool {
	for i, cell := range r.Cells[:r.Width()] {
		own, isRange := makeupOf(cell), numberRange.MatchString(cell)
		isAlike := func(record Row) bool {
			return i < len(record.Cells) && makeupOf(record.Cells[i]) == own && (!isRange || !isNumber(record.Cells[i]))
		}
		if !slices.ContainsFunc(records, isAlike) {
			return false
		}
	}
	return true
}

// numberRange matches a name such as 0-1, 18–24, 65+ or <5, which stands over the counts of a histogram.
var numberRange = regexp.MustCompile(`^\s*([\d.]+ ?[-–] ?[\d.]+|[\d.]+\+|[<>]=? ?[\d.]+)\s*$`)

func isNumber(cell string) bool {
	_, ok := data.ParsePlain(strings.TrimSpace(cell))
	return ok
}
