package source_test

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// filesOf makes a project of names and their contents, given in turn.
func filesOf(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

// zipOf makes an archive of names and their contents, given in turn. They are stored uncompressed.
func zipOf(t *testing.T, pairs ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for pair := range slices.Chunk(pairs, 2) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: pair[0]})
		sourcetest.Must(t, err)
		_, err = member.Write([]byte(pair[1]))
		sourcetest.Must(t, err)
	}
	sourcetest.Must(t, archive.Close())
	return out.String()
}

// bookOf makes a workbook with an empty first sheet, and one record in each of the named sheets.
func bookOf(t *testing.T, sheets ...string) string {
	t.Helper()
	book := excelize.NewFile()
	for _, sheet := range sheets {
		_, err := book.NewSheet(sheet)
		sourcetest.Must(t, err)
		sourcetest.Must(t, book.SetSheetCol(sheet, "A1", &[]string{"sheet", sheet}))
	}
	content, err := book.WriteToBuffer()
	sourcetest.Must(t, err)
	return content.String()
}

func TestArchives(t *testing.T) {
	sourcetest.WatchTemporaryFiles(t)
	const table, want = "id,v\n1,a\n", `{"id":"1","v":"a"}`
	one := zipOf(t, "export/", "", "export/a.csv", table, "__MACOSX/export/._a.csv", "x", "README.md", "# Data")
	two := zipOf(t, "a.csv", table, "b.jsonl", `{"id":2}`, "book.xlsx", bookOf(t, "S"))
	sourcetest.RunScan(t, "f.zip", []sourcetest.ScanCase{
		{Name: "one table", Text: one, Want: want},
		{Name: "several", Text: two, Fault: "f.zip: the file has 3 files: a.csv, b.jsonl, book.xlsx…#a.csv"},
		{Name: "none", Text: zipOf(t), Fault: "the file has no files"},
		{
			Name:  "an unknown format",
			Text:  zipOf(t, "a.dat", table),
			Fault: "the format of a.dat is not known…csv:f.zip",
		},
		{Name: "a format setting", Text: zipOf(t, "a.dat", table), Options: source.As("csv"), Want: want},
		{Name: "name=value folders", Text: zipOf(t, "r=EU/a.csv", table), Want: `{"id":"1","v":"a","r":"EU"}`},
		{Name: "one name twice", Text: zipOf(t, "a.csv", table, "a.csv", "id\n2\n"), Fault: "two files named a.csv"},
		{Name: "a changed byte", Text: strings.Replace(one, "1,a", "1,b", 1), Fault: "checksum error"},
		{Name: "cut short", Text: one[:len(one)-9], Fault: "not a readable .zip"},
		{Name: "an archive in it", Text: zipOf(t, "a.zip", one), Fault: "unpack it first"},
	})
	for location, want := range map[string]string{
		"f.zip#a.csv":       want,
		"f.zip#b":           `{"id":2}`,
		"f.zip#book.xlsx#S": `{"sheet":"S"}`,
	} {
		sourcetest.RunScan(t, location, []sourcetest.ScanCase{{Name: location, Text: two, Want: want}})
	}
	got, err := sourcetest.ScanFile(t, "f.zip", one, source.Options{}, nil)
	if err != nil || !slices.Equal(got.Facts.Skipped.Files, []string{"README.md"}) {
		t.Errorf("skipped %v, error %v", got.Facts.Skipped, err)
	}
}

func TestTables(t *testing.T) {
	files := filesOf(
		"one.csv", "",
		"book.xlsx", bookOf(t, "A", "B"),
		"hive/_SUCCESS", "", "hive/r=EU/x.csv", "", "hive/r=US/x.csv", "",
		"all/README.md", "", "all/a.csv.gz", "", "all/b.csv", "", "all/b.json", "", "all/c.dat", "",
		"all/d.xlsx", bookOf(t, "S"), "all/e/part-00000.csv", "", "all/f/g.csv", "",
		"all.zip", zipOf(t, "x/a.csv", "", "x/t/r=1/p.csv", "", "x/t/r=2/p.csv", "", "x/b.xlsx", bookOf(t, "A", "B")),
		"delta/part-0.parquet", "", "delta/_delta_log/0.json", "",
	)
	for location, want := range map[string]string{
		"one.csv":     "{[{one [one.csv]}] false []}",
		"book.xlsx#A": "{[{book [book.xlsx#A]}] false []}",
		"book.xlsx":   "{[{A [book.xlsx#A]} {B [book.xlsx#B]}] true []}",
		"hive":        "{[{hive [hive]}] false []}",
		"all": "{[{a [all/a.csv.gz]} {b.csv [all/b.csv]} {b.json [all/b.json]} {c [all/c.dat]} " +
			"{d [all/d.xlsx#S]} {e [all/e]} {f/g [all/f/g.csv]}] true [all/README.md]}",
		"all.zip": "{[{a [all.zip#x/a.csv]} {b#A [all.zip#x/b.xlsx#A]} {b#B [all.zip#x/b.xlsx#B]} " +
			"{t [all.zip#x/t/r=1/p.csv all.zip#x/t/r=2/p.csv]}] true []}",
	} {
		listing, err := source.Tables(tree.New(files, nil), tree.Ref{Path: location}, source.Options{})
		if got := fmt.Sprint(listing); err != nil || got != want {
			t.Errorf("%s holds %s, error %v\nwant %s", location, got, err, want)
		}
	}
	_, err := source.Tables(tree.New(files, nil), tree.Ref{Path: "delta"}, source.Options{})
	sourcetest.WantError(t, err, "the log of a Delta")
}

func TestPartitions(t *testing.T) {
	const table = "id\n1\n"
	for _, c := range []sourcetest.ScanCase{
		{Name: "t/a=1/b=x%2Fy/f.csv", Text: table, Want: `{"id":"1","a":"1","b":"x/y"}`},
		{Name: "t/a=100%/f.csv", Text: table, Want: `{"id":"1","a":"100%"}`},
		{Name: "t/a=__HIVE_DEFAULT_PARTITION__/f.csv", Text: table, Want: `{"id":"1","a":""}`},
		{Name: "run=7/a=1/f.csv", Text: table, Options: source.Options{Folder: "run=7"}, Want: `{"id":"1","a":"1"}`},
		{
			Name:    "RUN=7/f.csv",
			Text:    table,
			Options: source.Options{Folder: "RUN=7", Wanted: []string{"id", "run"}},
			Want:    `{"id":"1","run":"7"}`,
		},
		{Name: "t/month=03/f.csv", Text: "id,month\n1,3\n", Want: `{"id":"1","month":"3"}`},
		{Name: "t/month=04/f.csv", Text: "id,month\n1,3\n", Fault: `f.csv:2: this record's "month" is not the one`},
		{Name: "t/a=1/f.jsonl", Text: `{"a":1}` + "\n" + `{"b":2}`, Want: `{"a":1} {"a":"1","b":2}`},
		{Name: "t/a=2/f.jsonl", Text: "5\n", Fault: "not an object"},
	} {
		sourcetest.RunScan(t, c.Name, []sourcetest.ScanCase{c})
	}
}

func TestAPointerIsRefusedInEveryFormat(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0", 64) + "\nsize 9\n"
	for name := range strings.FieldsSeq("f.csv f.csv.gz f.json f.jsonl f.yaml f.toml f.md " +
		"f.xlsx f.parquet f.db f.zip") {
		_, err := sourcetest.ScanFile(t, name, pointer, source.Options{}, nil)
		sourcetest.WantError(t, err, "Git LFS pointer…git lfs pull")
	}
	_, err := source.Parse("f.md", []byte(pointer), source.Options{}, nil)
	sourcetest.WantError(t, err, "Git LFS pointer")
	_, err = sourcetest.ScanFile(t, "f.zip", zipOf(t, "a.csv", pointer), source.Options{}, nil)
	sourcetest.WantError(t, err, "Git LFS pointer")
}

func TestASettingWithNoEffectIsRefused(t *testing.T) {
	for location, storage := range map[string]reports.Storage{
		"f.jsonl":   {HeaderRow: 2},
		"f.yaml":    {Columns: []string{"a"}},
		"f.xlsx":    {Quoting: reports.QuotingNone},
		"f.parquet": {Encoding: "windows-1252"},
		"f.db#t":    {FooterRows: 1},
	} {
		_, err := sourcetest.ScanFile(t, location, "", source.Options{Storage: storage}, nil)
		sourcetest.WantError(t, err, "the setting "+storage.Given()[0]+" has no effect")
	}
}
