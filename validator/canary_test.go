package validator_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/validator"
)

// The canary is in every value of the redacted field, and in nothing else. Its letters are in no digest.
const canary = "zqzq"

const redactingContract = `record_key: ["id"]
field_mappings: [{source_path: "id"}, {source_path: "note"}, {source_path: "secret", redact: true}]
schema: close({id!: int, note!: string, secret!: =~"^[a-z0-9]+$"})`

var filesWithACanary = map[string]string{
	"csv":   "id,note,secret\n1,a,zqzq1\n2,b,\"zqzq2\"\n",
	"tsv":   "secret\tid\tnote\nzqzq1\t1\ta\nzqzq2\t2\tb\n",
	"jsonl": `{"id":1,"note":"a","secret":"zqzq1"}` + "\n" + `{"secret":"zqzq2","id":2,"note":"b"}` + "\n",
	"json":  `{"records":[{"id":1,"note":"a","secret":"zqzq1"},{"secret":"zqzq2","id":2,"note":"b"}]}`,
	"yaml":  "- id: 1\n  note: a\n  secret: zqzq1\n- {secret: zqzq2, id: 2, note: b}\n",
	"toml":  "[[records]]\nid = 1\nnote = 'a'\nsecret = \"zqzq1\"\n[[records]]\nsecret = 'zqzq2'\nid = 2\nnote = 'b'\n",
}

// breakages returns a file broken in many ways that leave the canary in its field, or in no field.
func breakages(text string) []string {
	var broken []string
	for at := range len(text) {
		if at%3 == 0 {
			broken = append(broken, text[:at], text[at:])
		}
		// Joining two cells would make the canary part of another field's value.
		if text[at] != ',' && text[at] != '\t' {
			broken = append(broken, text[:at]+text[at+1:])
		}
	}
	for at := range len(text) {
		if !strings.HasPrefix(text[at:], canary) {
			continue
		}
		end := at + len(canary) + 1
		strays := []string{`"`, "'", `\`, "*", "&", "!", "!!", "[", "{", ":", ": ", "=", "%", "\xff", "\n"}
		for _, stray := range strays {
			broken = append(broken, text[:at]+stray+text[at:], text[:end]+stray+text[end:])
		}
		value := text[at:end]
		// The value stands where a name should, once and twice.
		broken = append(broken,
			strings.Replace(text, "secret", value, 1),
			strings.ReplaceAll(text, "secret", value),
			strings.NewReplacer("secret", value, "note", value).Replace(text),
		)
	}
	return broken
}

// judgeBeside reconciles a file with the clean table, and returns the report as JSON. Every other format is
// made from that.
func judgeBeside(t *testing.T, name, content string, isSource bool) (reports.Verdict, string) {
	t.Helper()
	files := fstest.MapFS{
		"c.cue":     {Data: []byte(redactingContract)},
		"clean.csv": {Data: []byte(filesWithACanary["csv"])},
		name:        {Data: []byte(content)},
	}
	request := reports.Request{Contract: "c.cue", Source: []string{"clean.csv"}, Derived: []string{name}}
	if isSource {
		request.Source, request.Derived = request.Derived, request.Source
	}
	report, err := validator.Run(t.Context(), request, validator.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	var shown strings.Builder
	if err := render.Write(&shown, "json", report, render.Options{}); err != nil {
		t.Fatal(err)
	}
	return report.Verdict, shown.String()
}

func wantNoCanary(t *testing.T, name, whole string, broken []string) {
	t.Helper()
	if verdict, shown := judgeBeside(t, name, whole, false); verdict != reports.Pass {
		t.Fatalf("the whole file gives %s", shown)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, content := range broken {
		_, shown := judgeBeside(t, name, content, random.IntN(3) == 0)
		for line := range strings.Lines(shown) {
			if strings.Contains(strings.ToLower(line), canary[1:]) {
				t.Errorf("%.200q shows %s", content, strings.TrimSpace(line))
				break
			}
		}
	}
}

func TestARedactedValueIsNeverShownFromText(t *testing.T) {
	for extension, text := range filesWithACanary {
		t.Run(extension, func(t *testing.T) {
			t.Parallel()
			wantNoCanary(t, "f."+extension, text, breakages(text))
		})
	}
}

// damaged returns a binary file with one byte changed, in each of forty places.
func damaged(content string) []string {
	var broken []string
	for at := 0; at < len(content); at += len(content) / 40 {
		changed := []byte(content)
		changed[at] ^= 0x15
		broken = append(broken, string(changed))
	}
	return broken
}

func TestARedactedValueIsNeverShownFromAWorkbook(t *testing.T) {
	bookOf := func(rows ...[]any) string {
		book := excelize.NewFile()
		for i, row := range rows {
			if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
				t.Fatal(err)
			}
		}
		content, err := book.WriteToBuffer()
		if err != nil {
			t.Fatal(err)
		}
		return content.String()
	}
	names := []any{"id", "note", "secret"}
	first := []any{1, "a", "zqzq1"}
	second := []any{2, "b", "zqzq2"}
	whole := bookOf(names, first, second)
	wantNoCanary(t, "f.xlsx", whole, append(damaged(whole),
		bookOf(first, second),
		bookOf(first, names, second),
		bookOf([]any{"id", "note", "zqzq1"}, second),
		bookOf([]any{"zqzq1"}, names, []any{2, "b", nil, "zqzq2"}),
	))
}

func TestARedactedValueIsNeverShownFromParquet(t *testing.T) {
	type row struct {
		ID     int64  `parquet:"id"`
		Note   string `parquet:"note"`
		Secret string `parquet:"secret"`
	}
	var out strings.Builder
	if err := parquet.Write(&out, []row{{1, "a", "zqzq1"}, {2, "b", "zqzq2"}}); err != nil {
		t.Fatal(err)
	}
	whole := out.String()
	wantNoCanary(t, "f.parquet", whole, append(damaged(whole),
		strings.ReplaceAll(whole, "secret", "zqzq12"),
		strings.ReplaceAll(whole, "zqzq1", "zqzq\xff"),
	))
}
