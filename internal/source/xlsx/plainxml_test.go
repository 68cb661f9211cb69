package xlsx

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
)

// As Excel, LibreOffice, openpyxl and Excelize write them.
var (
	plainRows = []string{
		`<row r="2" spans="1:3" x14ac:dyDescent="0.25"><c r="A2" t="s"><v>0</v></c><c r="B2" s="1"><v>46024</v>` +
			`</c><c r="C2" s="1"/></row>`,
		"\n" + `<row r="3" customFormat="false" ht="12.8"><c r="A3" s="0" t="n"><f aca="false">B1&amp;B2</f>` +
			`<v>1.5</v></c><c r="B3"><f t="shared" si="0"/><v>2</v></c></row>`,
		`<row r="4"><c r="A4" t="inlineStr"><is><t xml:space="preserve"> Zoë "]] _x000D_ 😀</t></is></c>` +
			`<c r="B4" t="n" /><c t="b"><v>1</v></c></row>`,
		`<row r="5"/>`,
	}
	plainStrings = []string{
		`<si><t>Zoë &amp;amp; O&#39;Neil&lt;&gt;&quot;&#34;&apos;&#10;&#xA;</t></si>`,
		`<si><t xml:space="preserve"> a_x000D_` + "\n" + `</t></si>`,
		`<si><t/></si>`,
	}
)

func TestUsualMarkupIsPlain(t *testing.T) {
	for _, text := range slices.Concat(plainRows, plainStrings) {
		x := plainXML{rest: text + "<next"}
		if strings.HasPrefix(text, "<si") {
			x.sharedString()
		} else {
			x.row(nil)
		}
		if x.unusual || x.rest != "<next" {
			t.Errorf("%s is left at %s", text, x.rest)
		}
	}
}

func xmlPartOf(text string, bufferBytes int) xmlPart {
	return newXMLPart(bufio.NewReaderSize(strings.NewReader(text), bufferBytes), nil)
}

// sheetRows returns the rows of a sheet, and whether it ended with no fault.
func sheetRows(part xmlPart) (rows []sheetRow, ended bool) {
	reader := &sheetReader{
		book:    &workbook{strings: []string{"shared"}, styles: []numberStyle{{}, {date: true}}},
		decoder: part, longest: data.Limits{}.Of(data.RecordBytes),
	}
	row, err := reader.next()
	for ; err == nil; row, err = reader.next() {
		rows = append(rows, sheetRow{row.line, slices.Clone(row.cells)})
	}
	return rows, err == io.EOF //nolint:errorlint // only a bare EOF is the end
}

// sheetAndStrings describes what markup gives as the rows of a sheet, and as shared strings.
func sheetAndStrings(markup string, bufferBytes int) string {
	rows, ended := sheetRows(xmlPartOf("<worksheet><sheetData><row/>"+markup+"</sheetData></worksheet>", bufferBytes))
	texts, err := sharedStrings(xmlPartOf("<sst><si/>"+markup+"</sst>", bufferBytes))
	return fmt.Sprintf("%#v %t %q %t", rows, ended, texts, err == nil)
}

// A buffer that holds no whole row or string with a value leaves them all to encoding/xml.
func wantSameAsLibrary(t *testing.T, markup string) {
	t.Helper()
	const tooSmall = 16
	want := sheetAndStrings(markup, tooSmall)
	for _, size := range []int{200, 4096} {
		if got := sheetAndStrings(markup, size); got != want {
			t.Fatalf("%q with a buffer of %d\n got %s\nwant %s", markup, size, got, want)
		}
	}
}

var damages = []string{
	"", " ", "<", ">", "/", `"`, "'", "&", "&amp;", ":", "x:", "1", "r", "\r", "\x01", "\xc3", "\uffff",
	` r="9"`, ` t=""`, ` x:t="b"`, ` r:x="9"`, ` xmlns:r="9"`, "<!---->",
}

func TestDamagedMarkupReadsAsInTheLibrary(t *testing.T) {
	for _, text := range slices.Concat(plainRows, plainStrings) {
		for at := range len(text) {
			for _, damage := range damages {
				wantSameAsLibrary(t, text[:at]+damage+text[at:])
				wantSameAsLibrary(t, text[:at]+damage+text[at+1:])
			}
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(strings.Join(plainRows, ""))
	f.Add(strings.Join(plainStrings, "") + "<si><r><t>a&lt;</t></r></si>" + plainStrings[0])
	f.Add(`<row><c t="str"><v>a&amp;b</v></c></row>` + plainRows[1] + `<extLst><row/></extLst>`)
	f.Fuzz(wantSameAsLibrary)
}

func TestASheetThatIsCutShortIsAnError(t *testing.T) {
	whole := "<worksheet><sheetData><row/>" + strings.Join(plainRows, "") + "</sheetData></worksheet>"
	for size := 1; size <= len(whole); size++ {
		if _, ended := sheetRows(xmlPartOf(whole[:size], 4096)); ended != (size == len(whole)) {
			t.Errorf("%s ends well: %t", whole[:size], ended)
		}
	}
}
