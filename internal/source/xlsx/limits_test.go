package xlsx_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/xlsx"
)

func TestXLSXLimits(t *testing.T) {
	text := func(size int) string { return `<c t="str"><v>` + strings.Repeat("x", size) + `</v></c>` }
	small := data.Limits{data.RecordBytes: 10}
	repeated := [][]any{{"a"}}
	for range 2100 {
		repeated = append(repeated, []any{strings.Repeat("x", 32_000)})
	}
	sourcetest.RunScan(t, "f.xlsx", []sourcetest.ScanCase{
		{Name: "a row at the limit", Text: rawBook(t, "", text(10)), Limits: small, Want: `{"a":"xxxxxxxxxx"}`},
		{
			Name:   "a long row",
			Text:   rawBook(t, "", text(6)+text(5)),
			Limits: small,
			Fault:  "f.xlsx:2: a row is too long…--limit record-bytes",
		},
		{
			Name:   "a long text",
			Text:   rawBook(t, "", text(3*xlsx.XMLTagBytes)),
			Limits: small,
			Fault:  "a text in the workbook is too long…--limit record-bytes",
		},
		{
			Name:   "a plain row under a low depth",
			Text:   rawBook(t, "", `<c><is><t>x</t></is></c>`),
			Limits: data.Limits{data.Depth: 5},
			Fault:  "--limit depth",
		},
		{Name: "deep", Text: rawBook(t, "", strings.Repeat("<a>", 1000)), Fault: "--limit depth"},
		{Name: "a shared string", Text: excelBook(t, "A1", repeated, nil), Fault: "--limit expansion"},
	})
}
