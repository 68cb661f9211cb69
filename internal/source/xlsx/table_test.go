package xlsx_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/reports"
)

func TestTables(t *testing.T) {
	type rows = [][]any
	book := func(content rows) string { return excelBook(t, "A1", content, nil) }
	saved := func(s reports.Storage) source.Options { return source.Options{Storage: s} }
	late := rows{{"a", "b"}}
	for range 100 {
		late = append(late, []any{"x", "y"})
	}
	late = append(late, []any{"x", "y", "z"})
	names := []string{"id", "v"}
	const want = `{"id":1,"v":"a"} {"id":2,"v":"b"}`
	sourcetest.RunScan(t, "f.xlsx", []sourcetest.ScanCase{
		{
			Name: "blanks in the header",
			Text: book(rows{{"a", nil, "c"}, {"x", "y", "z"}}),
			Want: `{"a":"x","column_2":"y","c":"z"}`,
		},
		{
			Name: "a blank last header",
			Text: book(rows{{"a", "b"}, {"x", "y", "z"}}),
			Want: `{"a":"x","b":"y","column_3":"z"}`,
		},
		{
			Name:  "a value far below, with no header",
			Text:  book(late),
			Fault: "f.xlsx:102: cell C102…columns: […header_row: 1",
		},
		{Name: "repeated names", Text: book(rows{{"a", "a"}, {1, 2}}), Want: `{"a":1,"a_2":2}`},
		{
			Name: "nulls in one column",
			Text: book(rows{{"v"}, {"a"}, {}, {" "}, {"b"}}),
			Want: `{"v":"a"} {"v":""} {"v":" "} {"v":"b"}`,
		},
		{
			Name:  "a sparse record above the header",
			Text:  book(rows{{"A100", "Cup"}, {"sku", "name", "b", "c", "d"}, {"x", "y", "z", "z", "z"}}),
			Fault: "f.xlsx:1: this row could be data…header_row: 2",
		},
		{Name: "no header", Text: book(rows{{1, "a"}, {2, "b"}}), Fault: "looks like a record"},
		{
			Name:    "columns",
			Text:    book(rows{{1, "a"}, {2, "b"}}),
			Options: saved(reports.Storage{Columns: names}),
			Want:    want,
		},
		{
			Name:    "columns beside a margin",
			Text:    excelBook(t, "C3", rows{{1, "a"}, {2, "b"}}, nil),
			Options: saved(reports.Storage{Columns: names}),
			Want:    want,
		},
		{
			Name:    "header_row and footer_rows",
			Text:    book(rows{{"Account", 7}, {}, {"id", "v"}, {1, "a"}, {2, "b"}, {}, {"Total", 3}, {}, {"end"}}),
			Options: saved(reports.Storage{HeaderRow: 3, FooterRows: 2}),
			Want:    want,
		},
		{
			Name:    "a footer below one column",
			Text:    book(rows{{"v"}, {"a"}, {}, {}, {"end"}}),
			Options: saved(reports.Storage{FooterRows: 2}),
			Want:    `{"v":"a"} {"v":""}`,
		},
		{
			Name:    "an empty header_row",
			Text:    book(rows{{"a"}, {}, {"b"}}),
			Options: saved(reports.Storage{HeaderRow: 2}),
			Fault:   "header_row is 2",
		},
		{
			Name:    "no footer",
			Text:    book(rows{{"a", "b"}}),
			Options: saved(reports.Storage{FooterRows: 1}),
			Fault:   "footer_rows is 1",
		},
		{
			Name:    "a header alone",
			Text:    book(rows{{"a"}}),
			Options: saved(reports.Storage{HeaderRow: 1}),
		},
	})
}

func TestWhatIsSkippedIsCounted(t *testing.T) {
	content := excelBook(t, "A1", [][]any{{"T"}, {}, {"id", "v"}, {1, 2}, {}, {"Total", 2}, {}, {"end"}}, nil)
	got, err := sourcetest.ScanFile(t, "f.xlsx", content, source.Options{Storage: reports.Storage{FooterRows: 1}}, nil)
	sourcetest.Must(t, err)
	if skipped := got.Facts.Skipped; skipped.Rows != 5 || skipped.TitleRows != 1 || skipped.FooterRows != 1 {
		t.Errorf("%+v skipped", skipped)
	}
	if !strings.Contains(got.Facts.Hint, "on line 6, looks like totals") {
		t.Errorf("the hint is %q", got.Facts.Hint)
	}
}
