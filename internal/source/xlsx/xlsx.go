// Package xlsx reads the sheets of Excel workbooks.
package xlsx

import (
	"context"
	"io"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// Format reads one sheet of a workbook.
func Format() stream.Format {
	return stream.Format{
		Name:       "xlsx",
		Extensions: []string{".xlsx", ".xlsm"},
		Records:    open,
		HasParts:   true,
		HasCells:   true,
		IsBinary:   true,
		Settings:   []string{"header_row", "footer_rows", "columns"},
	}
}

func open(_ context.Context, in stream.Input) (stream.Stream, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	t, err := openTable(private, in)
	if err != nil {
		private.Remove()
		return nil, workbookFault(err)
	}
	return &stream.Rows{Shape: t.shape, Next: t.next, End: t.end, Release: private.Remove}, nil
}

func openTable(file *stream.PrivateCopy, in stream.Input) (*table, error) {
	book, err := openWorkbook(file, in.Size, in.Limits)
	if err != nil {
		return nil, err
	}
	sheet, err := stream.ChoosePart(in.Part, "sheet", book.sheetNames)
	if err != nil {
		return nil, err
	}
	reader, err := book.openSheet(sheet, in.Size)
	if err != nil {
		return nil, err
	}
	t := &table{reader: reader, options: in.Options}
	return t, t.readHeader(in.Limits)
}

// Sheets lists the sheets of a workbook that have a cell with something in it, hidden ones too.
func Sheets(in stream.Input) ([]string, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	defer private.Remove()
	book, err := openWorkbook(private, in.Size, in.Limits)
	if err != nil {
		return nil, workbookFault(err)
	}
	var names []string
	for sheet, name := range book.sheetNames {
		reader, err := book.openSheet(sheet, in.Size)
		if err == nil {
			_, err = reader.next()
		}
		// A sheet that cannot be read is listed, and says why when it is opened.
		if err != io.EOF { //nolint:errorlint // only a bare EOF is the end
			names = append(names, name)
		}
	}
	return names, nil
}

func (b *workbook) openSheet(sheet int, stored int64) (*sheetReader, error) {
	decoder, err := b.open(b.sheetParts[sheet], false)
	return &sheetReader{
		book:    b,
		decoder: decoder,
		longest: b.limits.Of(data.RecordBytes),
		texts:   stream.Expansion{Stored: stored, Limits: b.limits},
	}, err
}

func workbookFault(err error) error {
	return stream.Damaged(err, "the file is not a readable .xlsx workbook",
		"check that it was not cut short, and save it as .xlsx with no password")
}
