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
	file, err := Open(in)
	if err != nil {
		return nil, err
	}
	rows, err := file.Sheet(in)
	if err != nil {
		file.Close()
		return nil, err
	}
	rows.Release = file.Close
	return rows, nil
}

// A File is an open workbook. Several of its sheets may be read at once.
type File struct {
	private *stream.PrivateCopy
	book    *workbook
}

// Open copies a workbook, and reads what its sheets share. The caller must Close it.
func Open(in stream.Input) (*File, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	book, err := openWorkbook(private, in.Size, in.Limits)
	if err != nil {
		private.Remove()
		return nil, workbookFault(err)
	}
	return &File{private: private, book: book}, nil
}

// Close removes the workbook's copy.
func (f *File) Close() { f.private.Remove() }

// Sheet starts reading the sheet that in names, with its options. It reads no byte of in.
func (f *File) Sheet(in stream.Input) (*stream.Rows, error) {
	t, err := f.book.openTable(in)
	if err != nil {
		return nil, workbookFault(err)
	}
	return &stream.Rows{Shape: t.shape, Next: t.next, End: t.end}, nil
}

func (b *workbook) openTable(in stream.Input) (*table, error) {
	sheet, err := stream.ChoosePart(in.Part, "sheet", b.sheetNames)
	if err != nil {
		return nil, err
	}
	reader, err := b.openSheet(sheet, in.Size)
	if err != nil {
		return nil, err
	}
	t := &table{reader: reader, options: in.Options}
	return t, t.readHeader(in.Limits)
}

// Sheets lists the sheets of a workbook that have a cell with something in it, hidden ones too.
func Sheets(in stream.Input) ([]string, error) {
	file, err := Open(in)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var names []string
	for sheet, name := range file.book.sheetNames {
		reader, err := file.book.openSheet(sheet, in.Size)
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
