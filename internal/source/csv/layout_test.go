package csv_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

type storage = reports.Storage

func saved(s storage) source.Options {
	return source.Options{Storage: s, Side: source.Side{Role: reports.RoleSource}}
}

func wanting(names ...string) source.Options { return source.Options{Wanted: names} }

func TestNothingIsLeftOutInSilence(t *testing.T) {
	sourcetest.RunScan(t, "f.csv", []sourcetest.ScanCase{
		{
			Name:    "a record with most cells empty, above the header",
			Text:    "A100,Cup,,,,\nsku,name,note,tag,owner,size\nx-lamp,Lamp,big,t,me,3\n",
			Options: wanting("sku"),
			Fault:   "f.csv:1: this row could be data…header_row: 2",
		},
		{Name: "a word like the keys", Text: "cup,,\nsku,a,b\nlamp,1,2\n", Fault: "f.csv:1: this row could be data"},
		{
			Name: "a blank in the header",
			Text: "a,,c\nx,y,z\nu,v,w\n",
			Want: `{"a":"x","column_2":"y","c":"z"} {"a":"u","column_2":"v","c":"w"}`,
		},
		{
			Name:  "a header of mostly blanks",
			Text:  "a,,,d\nw,x,y,z\nw,x,y,z\n",
			Fault: "f.csv:1: this row could be data",
		},
		{
			Name: "a blank last header",
			Text: "id,a,\n1,x,\n2,,y\n",
			Want: `{"id":"1","a":"x","column_3":""} {"id":"2","a":"","column_3":"y"}`,
		},
		{
			Name: "nulls in one column",
			Text: "v\na\n\n \n\"\"\n\n",
			Want: `{"v":"a"} {"v":""} {"v":" "} {"v":""} {"v":""}`,
		},
		{
			Name:  "one row with an extra cell",
			Text:  "id,a,b\n1,x,\n2,,y,\n3,z,\n",
			Fault: "f.csv:3: this row has 4 cells",
		},
		{Name: "the only row has an extra cell", Text: "id,a,b\n2,,y,\n", Fault: "f.csv:2: this row has 4 cells"},
		{
			Name:  "one row lacks the separator that the others end in",
			Text:  "id,a\n" + strings.Repeat("1,x,\n", 200) + "2,\n",
			Fault: "f.csv:202: this row has 2 cells and the first rows have 3",
		},
		{
			Name:  "no header",
			Text:  "1,a\n2,b\n",
			Fault: "f.csv:1: this row looks like a record…columns: […header_row: 1",
		},
		{Name: "years are names", Text: "land,2020\nFR,7\n", Want: `{"land":"FR","2020":"7"}`},
		{Name: "weeks are names", Text: "team,1,2,3\nA,5,7,9\n", Want: `{"team":"A","1":"5","2":"7","3":"9"}`},
		{Name: "pandas' numbers are names", Text: "0,1\n5,7\n", Want: `{"0":"5","1":"7"}`},
		{Name: "repeated names", Text: "a,a,a_2,a\n1,2,3,4\n", Want: `{"a":"1","a_3":"2","a_2":"3","a_4":"4"}`},
		{Name: "names that differ in case", Text: "id,ID\n1,2\n", Want: `{"id_2":"1","ID":"2"}`},
		{
			Name:    "the contract's spelling is first",
			Text:    "ID,id\n1,2\n",
			Options: wanting("id"),
			Want:    `{"ID_2":"1","id":"2"}`,
		},
		{Name: "a space in the header alone", Text: "a, b,c\n1, 2, 3\n", Want: `{"a":"1","b":" 2","c":" 3"}`},
		{Name: "only one space is the separator's", Text: "a, b\n1,  2\n", Want: `{"a":"1","b":" 2"}`},
	})
	const strayQuotes = "id\tnote\n1\t\"open\nbad\tplain\n3\tpipe 5\"\n"
	sourcetest.RunScan(t, "f.tsv", []sourcetest.ScanCase{
		{Name: "a quote that takes in rows", Text: strayQuotes, Fault: `f.tsv:2: a quote on this line…quoting: "none"`},
		{
			Name:    "with no quoting",
			Text:    strayQuotes,
			Options: saved(storage{Quoting: reports.QuotingNone}),
			Want:    `{"id":"1","note":"\"open"} {"id":"bad","note":"plain"} {"id":"3","note":"pipe 5\""}`,
		},
		{
			Name:    "with double quoting",
			Text:    strayQuotes,
			Options: saved(storage{Quoting: reports.QuotingDouble}),
			Want:    `{"id":"1","note":"open\nbad\tplain\n3\tpipe 5"}`,
		},
		{Name: "a cell of two lines", Text: "id\tnote\n1\t\"a\nb\"\n", Want: `{"id":"1","note":"a\nb"}`},
	})
}

func TestSettings(t *testing.T) {
	const want = `{"id":"1","v":"a"} {"id":"2","v":"b"}`
	names := []string{"id", "v"}
	sourcetest.RunScan(t, "f.csv", []sourcetest.ScanCase{
		{
			Name:    "header_row",
			Text:    "\"Account,12\nx,y\nid,v\n1,a\n2,b\n",
			Options: saved(storage{HeaderRow: 3}),
			Want:    want,
		},
		{
			Name:    "header_row is not second-guessed",
			Text:    "1,2\n3,4\n",
			Options: saved(storage{HeaderRow: 1}),
			Want:    `{"1":"3","2":"4"}`,
		},
		{
			Name:    "header_row past the end",
			Text:    "id,v\n1,a\n",
			Options: saved(storage{HeaderRow: 9}),
			Fault:   "header_row is 9",
		},
		{
			Name:    "header_row on an empty line",
			Text:    "T\n\nid,v\n",
			Options: saved(storage{HeaderRow: 2}),
			Fault:   "header_row is 2",
		},
		{Name: "columns", Text: "1;a\n2;b\n", Options: saved(storage{Columns: names}), Want: want},
		{
			Name:    "columns for a header",
			Text:    "x\n1,a\n2,b\n",
			Options: saved(storage{HeaderRow: 1, Columns: names, Separator: ","}),
			Want:    want,
		},
		{
			Name:    "too few columns",
			Text:    "1,a,x\n2,b,y\n",
			Options: saved(storage{Columns: names}),
			Fault:   "f.csv:1: this row has a value past",
		},
		{
			Name:    "footer_rows",
			Text:    "id,v\n1,a\n2,b\n\nTotal,2\n,\n\"end\n\n",
			Options: saved(storage{FooterRows: 2}),
			Want:    want,
		},
		{
			Name:    "footer_rows with CR",
			Text:    "id,v\r1,a\r2,b\rend\r\n",
			Options: saved(storage{FooterRows: 1}),
			Want:    want,
		},
		{
			Name:    "a footer below one column",
			Text:    "v\na\n\n\n(2 rows)\n",
			Options: saved(storage{FooterRows: 2}),
			Want:    `{"v":"a"} {"v":""}`,
		},
		{
			Name:    "a footer that is not there",
			Text:    "id,v\n1,a\n",
			Options: saved(storage{FooterRows: 2}),
			Fault:   "footer_rows is 2",
		},
		{
			Name:    "backslash",
			Text:    "a,b\r\n" + `"5\" \\",x\,y` + "\r\n" + `\N,"C:\temp"` + "\r\n" + "two\\\nlines,\r\n",
			Options: saved(storage{Quoting: reports.QuotingBackslash}),
			Want:    `{"a":"5\" \\","b":"x,y"} {"a":"\\N","b":"C:\\temp"} {"a":"two\nlines","b":""}`,
		},
	})
}

func TestAFaultNamesItsSetting(t *testing.T) {
	derived := source.Options{Side: source.Side{Role: reports.RoleDerived}}
	lookup := source.Options{Side: source.Side{Role: reports.RoleSource, Lookup: "rates"}}
	sourcetest.RunScan(t, "f.csv", []sourcetest.ScanCase{
		{
			Name:    "footer",
			Text:    "id,v\n1,a\n2,b\n3,c\n\n(3 rows)\ndone",
			Options: derived,
			Fault:   "f.csv:6…derived: footer_rows: 2…--derived-footer-rows 2",
		},
		{Name: "a short row among records", Text: "id,v\n1,a\n2\n3,c\n", Fault: "f.csv:3…a cell for each column"},
		{
			Name:    "escaped quote",
			Text:    "id,v\n1,\"5\\\" nail\"\n",
			Options: lookup,
			Fault:   `lookups: rates: quoting: "backslash"`,
		},
		{Name: "escaped separator", Text: "id,v\n1,a\\,b\n2,c\n", Fault: "--quoting backslash"},
		{Name: "mixed line ends", Text: "id,v\r1,a\r\n2,b\r", Fault: "f.csv:2: this line ends in CRLF"},
		{Name: "a code fence", Text: "```csv\nid,v\n1,a\n```\n", Fault: "Markdown code fence"},
		{Name: "quotes in text", Text: "id,v\n1,\"Big\" deal\n", Fault: "--quoting none"},
		{
			Name:  "a wider preamble",
			Text:  "Made,by,me\nid,v\n1,a\n2,b\n",
			Fault: "f.csv:2: this row and most below…header_row: 2",
		},
		{Name: "preamble", Text: "Bank,Main,Branch\nid,a,b,c\n1,x,y,z\n2,x,y,z\n", Fault: "header_row: 2"},
	})
}

func TestWhatIsSkippedIsCounted(t *testing.T) {
	text := "Title\n\nid,v\n" + strings.Repeat("1,a\n", stream.ChunkBytes) + ",\nTotal,9\n\nend\n"
	for _, settings := range []storage{{FooterRows: 1}, {FooterRows: 1, HeaderRow: 3}} {
		got, err := sourcetest.ScanFile(t, "f.csv", text, saved(settings), nil)
		sourcetest.Must(t, err)
		skipped := got.Facts.Skipped
		if len(got.Records) != stream.ChunkBytes+1 || skipped.Rows != 5 || skipped.TitleRows != 1 ||
			skipped.FooterRows != 1 {
			t.Errorf("%d records, and %+v skipped", len(got.Records), skipped)
		}
		if !strings.Contains(got.Facts.Hint, "--footer-rows 2") {
			t.Errorf("the hint for a row of totals is %q", got.Facts.Hint)
		}
	}
}

// A low limit on records makes chunks end everywhere, so each dialect's cutter must agree with its scanner.
func TestEveryDialectReadsBackWhatItWrote(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, ",", `\,`, "\n", "\\\n")
	writers := map[reports.Quoting]func(string) string{
		reports.QuotingDouble: func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` },
		reports.QuotingBackslash: func(cell string) string {
			if random.IntN(2) == 0 {
				return escape.Replace(cell)
			}
			return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(cell) + `"`
		},
	}
	for round := range 200 {
		quoting := []reports.Quoting{reports.QuotingDouble, reports.QuotingBackslash}[round%2]
		separator := []string{",", ", "}[round/2%2]
		text := "a" + separator + "b\n"
		var want []string
		for range 20 {
			for _, end := range []string{separator, "\n"} {
				cell := ""
				for range 1 + random.IntN(4) {
					cell += string("x\"\\,\n"[random.IntN(5)])
				}
				want = append(want, cell)
				text += writers[quoting](cell) + end
			}
		}
		limits := data.Limits{data.RecordBytes: int64(24 + random.IntN(30))}
		options := saved(storage{Quoting: quoting, HeaderRow: 1, Separator: ",", FooterRows: 1})
		got, err := sourcetest.ScanFile(t, "f.csv", text+"end\n", options, limits)
		var cells []string
		for _, record := range got.Records {
			cells = append(cells, record.Field("a").Text(), record.Field("b").Text())
		}
		if err != nil || !slices.Equal(cells, want) {
			t.Fatalf("%q gives %q, %v", text, cells, err)
		}
	}
}

func TestFilesThatAreNotText(t *testing.T) {
	latin := saved(storage{Encoding: "windows-1252"})
	sourcetest.RunScan(t, "f.csv", []sourcetest.ScanCase{
		{Name: "unassigned bytes", Text: "v\n\x9d\x81\x80\n", Options: latin, Want: "{\"v\":\"\u009d\u0081€\"}"},
		{Name: "Parquet", Text: "PAR1\x15\x04\x15\xff", Options: latin, Fault: "it is a Parquet file…parquet:"},
		{Name: "a workbook", Text: "PK\x03\x04\x14\x00", Fault: "a workbook or a .zip archive"},
		{Name: "a picture", Text: "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", Fault: "the file is not text"},
		{Name: "UTF-16BE", Text: "\x00a\x00\n", Fault: "--encoding utf-16be"},
	})
}
