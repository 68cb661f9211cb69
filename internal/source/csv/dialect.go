package csv

import (
	"strings"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A dialect is how a delimited file was saved.
type dialect struct {
	separator, eol byte
	quoting        reports.Quoting // "" reads as QuotingDouble does
	// spaced is set where a space follows each separator, and is no part of the cell.
	spaced bool
}

// withoutFinalLF drops the LF that an editor or git adds at the end of a file whose lines end in CR.
func (d dialect) withoutFinalLF(text string) string {
	if d.eol == '\r' {
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

// cutRows returns the length of the whole rows at the start of text.
func (d dialect) cutRows(text string) int {
	switch d.quoting {
	case reports.QuotingNone:
		return strings.LastIndexByte(text, d.eol) + 1
	case reports.QuotingBackslash:
		return d.cutEscapedRows(text)
	}
	end := 0
	for at := 0; at < len(text); {
		quote := stream.IndexFrom(text, at, '"')
		if last := strings.LastIndexByte(text[at:quote], d.eol); last >= 0 {
			end = at + last + 1
		}
		at = quote + 1
		if at < len(text) && d.startsCell(text, quote) { // a quote inside a cell is an ordinary character
			at = closingQuote(text, at) + 1
		}
	}
	return end
}

// startsCell reports whether a cell starts at an offset that is outside quotes.
func (d dialect) startsCell(text string, at int) bool {
	if at == 0 || text[at-1] == d.separator || text[at-1] == d.eol {
		return true
	}
	return d.spaced && at > 1 && text[at-1] == ' ' && text[at-2] == d.separator
}

// cutEscapedRows is cutRows for QuotingBackslash.
func (d dialect) cutEscapedRows(text string) int {
	end, cellStart, inQuotes := 0, 0, false
	for at := 0; at < len(text); at++ {
		switch char := text[at]; {
		case char == '\\':
			at++
		case char == '"':
			inQuotes = !inQuotes && at == cellStart
		case inQuotes:
		case char == d.eol:
			end = at + 1
			cellStart = end
		case char == d.separator:
			cellStart = at + 1
			if d.spaced && strings.HasPrefix(text[cellStart:], " ") {
				cellStart++
			}
		}
	}
	return end
}

// closingQuote returns the offset of the quote that ends a cell, or the length of text.
func closingQuote(text string, from int) int {
	for {
		at := stream.IndexFrom(text, from, '"')
		if at+1 >= len(text) || text[at+1] != '"' {
			return at
		}
		from = at + 2
	}
}
