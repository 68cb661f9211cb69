package read

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// sheetColumns is how many columns a sheet can have.
const sheetColumns = 1 << 14

// A sheetRow holds the cells of a row that are not empty.
type sheetRow struct {
	line  int
	cells []sheetCell
}

type sheetCell struct {
	column int // from 0
	value  data.Value
}

// A sheetReader streams the rows of a worksheet.
type sheetReader struct {
	speller
	book         *workbook
	decoder      *xml.Decoder
	line, column int       // of the last cell
	longest      int       // the limit on a row
	texts        expansion // a shared string is repeated at almost no cost
}

// next returns the next row that holds something, or io.EOF.
func (r *sheetReader) next() (row sheetRow, _ error) {
	for size := 0; ; {
		token, err := r.decoder.Token()
		if err == io.EOF { //nolint:errorlint // XML that is cut short gives another error
			return row, err
		}
		switch element := token.(type) {
		case xml.StartElement:
			switch element.Name.Local {
			case "row":
				err = r.startRow(attribute(element, "r"))
			case "c":
				var value data.Value
				if value, err = r.cell(element); !value.IsEmpty() {
					row.cells = append(row.cells, sheetCell{r.column, value})
				}
				if size += len(value.Text()); size > r.longest {
					return row, errLongRow(r.book.limits, r.line)
				}
			case "worksheet", "sheetData":
			default:
				err = r.decoder.Skip()
			}
		case xml.EndElement:
			if row.line = r.line; len(row.cells) > 0 {
				return row, r.texts.add(uint64(size))
			}
		}
		if err != nil {
			return row, workbookFault(err)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

var errCellOrder = errors.New("its rows or cells are out of order")

func (r *sheetReader) startRow(number string) error {
	line := r.line + 1
	if number != "" {
		line, _ = strconv.Atoi(number)
	}
	if line <= r.line {
		return errCellOrder
	}
	r.line, r.column = line, -1
	return nil
}

// moveTo goes to the column of a reference such as AB12, or to the next one if there is none.
func (r *sheetReader) moveTo(reference string) error {
	column := r.column + 1
	if reference != "" {
		column = -1
		for _, letter := range strings.TrimRight(reference, "0123456789") {
			if column = (column+1)*26 + int(letter-'A'); letter < 'A' || letter > 'Z' || column >= sheetColumns {
				return errCellOrder
			}
		}
	}
	if column <= r.column || column >= sheetColumns {
		return errCellOrder
	}
	r.column = column
	return nil
}

// cellName returns a reference such as AB12.
func cellName(column, line int) string {
	name := strconv.Itoa(line)
	for ; column >= 0; column = column/26 - 1 {
		name = string(rune('A'+column%26)) + name
	}
	return name
}

// A storedCell is a cell as the file has it.
type storedCell struct {
	kind, style, text string
	hasText, formula  bool
}

func (r *sheetReader) cell(start xml.StartElement) (data.Value, error) {
	cell := storedCell{kind: attribute(start, "t"), style: attribute(start, "s")}
	for err := r.moveTo(attribute(start, "r")); ; {
		var token xml.Token
		if err == nil {
			token, err = r.decoder.Token()
		}
		if err != nil {
			return data.Value{}, err
		}
		switch element := token.(type) {
		case xml.EndElement:
			return r.value(cell)
		case xml.StartElement:
			switch element.Name.Local {
			case "v":
				cell.hasText, err = true, r.decoder.DecodeElement(&cell.text, &element)
			case "is":
				var inline richText
				err = r.decoder.DecodeElement(&inline, &element)
				cell.kind, cell.text, cell.hasText = "inlineStr", inline.String(), true
			default:
				cell.formula, err = cell.formula || element.Name.Local == "f", r.decoder.Skip()
			}
		}
	}
}

// uncomputed reports whether a cell has a formula but not its result. Libraries
// that cannot compute store nothing, or store 0 and ask for a computation on loading.
func (c storedCell) uncomputed(book *workbook) bool {
	return c.formula && (!c.hasText || c.text == "" && c.kind != "str" || c.text == "0" && book.uncomputed)
}

func (r *sheetReader) value(cell storedCell) (data.Value, error) {
	at := reports.Position{Line: r.line}
	switch {
	case cell.uncomputed(r.book):
		return data.Value{}, reports.Problemf(at, "the formula in cell %s has never been computed", cellName(r.column, r.line)).
			WithHint("open the workbook in a spreadsheet program, recalculate and save it, or write values in place of formulas")
	case cell.text == "":
		return data.Value{}, nil
	}
	switch cell.kind {
	case "e":
		return data.NewText(cell.text), nil // as a CSV export has it
	case "inlineStr":
		return data.NewText(cell.text), nil
	case "str":
		return data.NewText(unescapeCell(cell.text)), nil
	case "s":
		if index, err := strconv.Atoi(cell.text); err == nil && index >= 0 && index < len(r.book.strings) {
			return data.NewText(r.book.strings[index]), nil
		}
	case "b":
		if value, err := strconv.ParseBool(cell.text); err == nil {
			return data.NewBool(value), nil
		}
	case "d":
		if moment, ok := data.ParseISO(cell.text); ok {
			return moment.Value(), nil
		}
		return data.NewText(cell.text), nil
	case "", "n":
		if number, err := strconv.ParseFloat(cell.text, 64); err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return r.number(number, cell), nil
		}
	}
	return data.Value{}, fmt.Errorf("cell %s does not hold what its type says", cellName(r.column, r.line))
}

func (r *sheetReader) number(number float64, cell storedCell) data.Value {
	if style, _ := strconv.Atoi(cmp.Or(cell.style, "0")); style >= 0 && style < len(r.book.styles) {
		if r.book.styles[style].truth && (number == 0 || number == 1) {
			return data.NewBool(number == 1)
		}
		if moment, ok := r.book.moment(number, r.book.styles[style]); ok {
			return moment
		}
	}
	if _, plain := data.ParsePlain(cell.text); plain && !strings.Contains(cell.text, ".") {
		return data.Scalar(data.Number, cell.text) // a long whole number keeps the digits that were written
	}
	return r.float(number, 64)
}
