// Package celltext writes text into a CSV cell so that no spreadsheet takes it for a formula, and reads it back.
package celltext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
)

// formulaStarts are the characters with which a spreadsheet starts a formula, full-width ones too.
const formulaStarts = "=+-@＝＋－＠"

// cellBreaks are where a spreadsheet may start a new cell, paying no heed to our quotes.
const cellBreaks = ";\t\n\r"

// Escape puts a ' wherever a formula could start. Text that already has one there gets another, so that no two
// texts give the same cell.
func Escape(text string) string {
	if _, isNumber := data.ParsePlain(text); isNumber {
		return text
	}
	return eachCell(text, func(cell string) string {
		if startsFormula(cell) {
			return "'" + cell
		}
		return cell
	})
}

// Unescape undoes Escape.
func Unescape(text string) string {
	return eachCell(text, func(cell string) string {
		if startsFormula(cell) {
			return strings.TrimPrefix(cell, "'")
		}
		return cell
	})
}

// startsFormula looks past leading quotes and spaces.
func startsFormula(cell string) bool {
	rest := strings.TrimLeftFunc(strings.TrimLeft(cell, "'"), unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(rest)
	return rest != "" && strings.ContainsRune(formulaStarts, first)
}

// eachCell changes each part of text that a spreadsheet could take for a cell.
func eachCell(text string, change func(cell string) string) string {
	var changed strings.Builder
	for {
		end := strings.IndexAny(text, cellBreaks) + 1
		if end == 0 && changed.Len() == 0 {
			return change(text)
		}
		if end == 0 {
			return changed.String() + change(text)
		}
		changed.WriteString(change(text[:end]))
		text = text[end:]
	}
}
