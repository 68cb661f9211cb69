package xlsx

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
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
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
	typed.Speller
	book         *workbook
	decoder      xmlPart
	ended        bool             // whether the last token was the end of an element
	line, column int              // of the last cell
	longest      int              // the limit on a row
	texts        stream.Expansion // a shared string is repeated at almost no cost

	stored []storedCell
	cells  []sheetCell // of the row so far
	size   int         // of their text
}

// next returns the next row that holds something, or io.EOF. Its list of cells is valid until the next call.
func (r *sheetReader) next() (sheetRow, error) {
	r.cells = r.cells[:0]
	r.size = 0
	for !r.ended || len(r.cells) == 0 {
		plain, err := r.plainRow()
		if !plain {
			err = r.token()
		}
		if err == io.EOF { //nolint:errorlint // XML that is cut short gives another error
			return sheetRow{}, err
		}
		if err != nil {
			return sheetRow{}, workbookFault(err)
		}
	}
	return sheetRow{r.line, r.cells}, r.texts.Add(uint64(r.size))
}

// plainRow reads a whole row, if one is next and has nothing unusual in it.
func (r *sheetReader) plainRow() (bool, error) {
	if !r.ended {
		return false, nil
	}
	ahead := r.decoder.ahead()
	var number string
	number, r.stored = ahead.row(r.stored[:0])
	if !r.decoder.pass(&ahead) {
		return false, nil
	}
	err := r.startRow(number)
	for i := 0; i < len(r.stored) && err == nil; i++ {
		cell := &r.stored[i]
		cell.text = r.Keep(data.Text, append(r.Room(), cell.text...)).Text()
		err = r.add(cell)
	}
	return true, err
}

// token reads one token, or one whole cell.
func (r *sheetReader) token() error {
	token, err := r.decoder.Token()
	_, r.ended = token.(xml.EndElement)
	element, starts := token.(xml.StartElement)
	if !starts {
		return err
	}
	switch element.Name.Local {
	case "row":
		return r.startRow(attribute(element, "r"))
	case "c":
		return r.cell(element)
	case "worksheet", "sheetData":
		return nil
	default:
		return r.decoder.Skip()
	}
}

func (r *sheetReader) add(cell *storedCell) error {
	if err := r.moveTo(cell.reference); err != nil {
		return err
	}
	value, err := r.value(cell)
	if !value.IsEmpty() {
		r.cells = append(r.cells, sheetCell{r.column, value})
	}
	r.size += len(value.Text())
	if r.size > r.longest {
		return stream.ErrLongRow(r.book.limits, r.line)
	}
	return err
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
	r.line = line
	r.column = -1
	return nil
}

// moveTo goes to the column of a reference such as AB12, or to the next one if there is none.
func (r *sheetReader) moveTo(reference string) error {
	column := r.column + 1
	if reference != "" {
		column = -1
		for reference != "" && isDigit(reference[len(reference)-1]) {
			reference = reference[:len(reference)-1]
		}
		for _, letter := range reference {
			column = (column+1)*26 + int(letter-'A')
			if letter < 'A' || letter > 'Z' || column >= sheetColumns {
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

func isDigit(char byte) bool { return '0' <= char && char <= '9' }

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
	reference, kind, style, text string
	hasText, formula             bool
}

func (r *sheetReader) cell(start xml.StartElement) (err error) {
	cell := storedCell{reference: attribute(start, "r"), kind: attribute(start, "t"), style: attribute(start, "s")}
	for err == nil {
		var token xml.Token
		token, err = r.decoder.Token()
		switch element := token.(type) {
		case xml.EndElement:
			return r.add(&cell)
		case xml.StartElement:
			switch element.Name.Local {
			case "v":
				cell.hasText = true
				err = r.decoder.DecodeElement(&cell.text, &element)
			case "is":
				var inline richText
				err = r.decoder.DecodeElement(&inline, &element)
				cell.kind = "inlineStr"
				cell.text = inline.String()
				cell.hasText = true
			case "f":
				cell.formula = true
				err = r.decoder.Skip()
			default:
				err = r.decoder.Skip()
			}
		}
	}
	return err
}

// uncomputed reports whether a cell has a formula but not its result. Libraries
// that cannot compute store nothing, or store 0 and ask for a computation on loading.
func (c *storedCell) uncomputed(book *workbook) bool {
	if !c.formula {
		return false
	}
	hasNoResult := !c.hasText || c.text == "" && c.kind != "str" // empty text is a result
	return hasNoResult || c.text == "0" && book.uncomputed
}

func (r *sheetReader) value(cell *storedCell) (data.Value, error) {
	switch {
	case cell.uncomputed(r.book):
		name := reports.Plain(cellName(r.column, r.line))
		problem := reports.Problemf(reports.Position{Line: r.line}, "the formula in cell %s has never been computed",
			name)
		return data.Value{}, problem.WithHint(
			"open the workbook in a spreadsheet program, recalculate and save it, or write values in place of formulas")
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
		number, err := strconv.ParseFloat(cell.text, 64)
		if err == nil && !math.IsInf(number, 0) && !math.IsNaN(number) {
			return r.number(number, cell), nil
		}
	}
	return data.Value{}, fmt.Errorf("cell %s does not hold what its type says", cellName(r.column, r.line))
}

func (r *sheetReader) number(number float64, cell *storedCell) data.Value {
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
	return r.Float(number, 64)
}
