package json_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

func TestJSONDocuments(t *testing.T) {
	sourcetest.RunParse(t, "f.json", source.Options{}, []sourcetest.ParseCase{
		{
			Name: "values",
			Text: "\ufeff" + `{"a": [1.50, -0, 1E+2, "\u00e9\n", true, null, {}]}`,
			Want: `{"a":[1.50,-0,1E+2,"é\n",true,null,{}]}`,
		},
		{Name: "UTF-16", Text: "\xff\xfe1\x00", Want: `1`},
		{Name: "white space", Text: "\xff\xfe \x00", Fault: "f.json:1: the file is empty"},
		{Name: "cut short", Text: "{\n\"a\": [1,\n", Fault: "f.json:2…invalid JSON"},
		{
			Name:  "repeated key",
			Text:  "{\"a\": 1,\n\"\\u0061\": 2}",
			Fault: `f.json:2:1: the key "a" is repeated…line 1, column 2`,
		},
		{Name: "repeated inner key", Text: `{"a":"a","b":{"c":"a", "a":1,"a":2}}`, Fault: "1:30…line 1, column 24"},
		{Name: "not a number", Text: "[-Infinity]", Fault: "f.json:1:3: invalid JSON: JSON has no Infinity"},
		{Name: "code fence", Text: "```json\n{}\n```", Fault: "f.json:1:1…code fence"},
		{Name: "comment", Text: "{// a\n}", Fault: "f.json:1:2: invalid JSON…jsonc"},
		{Name: "last comma", Text: "[1,\n]", Fault: "invalid JSON…jsonc"},
		{Name: "two values", Text: "{}\n{}", Fault: "f.json:2:1…unexpected text….jsonl"},
		{Name: "invalid UTF-8", Text: "\n\"\xff\"", Fault: "f.json:2:2: byte 0xFF"},
		{Name: "lone surrogate", Text: `"\ud800"`, Fault: "invalid JSON"},
		{Name: "huge exponent", Text: "[1e999999999]", Fault: "f.json:1:2…limit of 10000 digits"},
		{Name: "deep", Text: strings.Repeat("[", 1<<20), Fault: "f.json:1:1001…limit depth"},
	})
	sourcetest.WantPlace(
		t,
		sourcetest.MustParse(t, "f.json", "{\r\n \"é\": [0, 1]}", source.Options{}).Field("é").Items()[1],
		2,
		12,
	)
}

func TestJSONRecords(t *testing.T) {
	derived := source.Options{Side: source.Side{Role: reports.RoleDerived}}
	sourcetest.RunScan(t, "f.json", []sourcetest.ScanCase{
		{
			Name: "array",
			Text: `[{"a":1,"b":2}, {"b":3,"c":[{"a":4}]}, {}, 5]`,
			Want: `{"a":1,"b":2} {"b":3,"c":[{"a":4}]} {} 5`,
		},
		{
			Name:    "records",
			Text:    `{"x":{"records":[0]},"records":[{"a":"],"}],"y":1}`,
			Options: named("records"),
			Want:    `{"a":"],"}`,
		},
		{
			Name:  "a field beside them",
			Text:  "{\"records\":[\n1],\n\"y\":1}",
			Fault: `f.json:3:5: the field "y" lies beside`,
		},
		{Name: "another field", Text: `{"records":[1],"b":[2]}`, Options: named("b"), Want: `2`},
		{Name: "no such field", Text: `[1]`, Options: named("b"), Fault: "no such field"},
		{Name: "the whole", Text: `{"records":[1]}`, Options: named("."), Want: `{"records":[1]}`},
		{Name: "empty array", Text: `[]`},
		{Name: "empty array with a space", Text: `{"records":[ ]}`},
		{Name: "bare object", Text: `{"a":1}`},
		{Name: "data", Text: `{"data":{"a":1}}`, Want: `{"a":1}`},
		{
			Name:    "declared encoding",
			Text:    "{\"data\":{\"a\":\"\xe9\"}}",
			Options: source.Options{Storage: reports.Storage{Encoding: "latin1"}},
			Want:    `{"a":"é"}`,
		},
		{Name: "decoded once", Text: "\ufeff\xff\xfe1\x00", Fault: "byte 0xFF"},
		{
			Name:    "expectation as output",
			Text:    `{"expected_output":{"a":1}}`,
			Options: derived,
			Fault:   "not what the work produced",
		},
		{Name: "empty", Text: "\n", Fault: "the file is empty"},
		{Name: "cut after a record", Text: "[{},\n{}", Fault: "f.json:2…invalid JSON"},
		{Name: "cut after the records", Text: "{\"records\":[\n{}\n]", Fault: "f.json:3…invalid JSON"},
		{Name: "trailing comma", Text: `[1,]`, Fault: "no value follows the comma"},
		{Name: "leading comma", Text: `[ ,1]`, Fault: "invalid JSON"},
		{Name: "wrong bracket", Text: `[1}`, Fault: "invalid JSON"},
		{Name: "repeated key", Text: "[\n{\"a\":1,\"a\":1}]", Fault: "f.json:2:8…repeated…line 2, column 2"},
		{Name: "two lists of records", Text: `{"records":[1],"records":[2]}`, Fault: "f.json:1:16…repeated"},
		{
			Name:   "long record",
			Text:   `[1,"` + strings.Repeat("x", 99) + `"]`,
			Limits: data.Limits{data.RecordBytes: 50},
			Fault:  "record-bytes",
		},
		{
			Name:   "large document",
			Text:   `{"a":"0123456789"}`,
			Limits: data.Limits{data.DocumentBytes: 10},
			Fault:  "document-bytes",
		},
	})
}

// named returns options with the setting records.
func named(field string) (options source.Options) {
	options.Records = field
	return options
}

func TestJSONAroundTheRecords(t *testing.T) {
	got, err := sourcetest.ScanFile(t, "f.json", "{\"records\":[\n1,\n2], \"n\": 2}", named("records"), nil)
	sourcetest.Must(t, err)
	if got.Facts.Document.Field("records").Len() != 2 {
		t.Errorf("document %v", got.Facts.Document)
	}
	sourcetest.WantPlace(t, got.Facts.Document.Field("n"), 3, 10)
}

func TestJSONLines(t *testing.T) {
	const want = `{"a":1} {"a":2}`
	sourcetest.RunScan(t, "f.jsonl", []sourcetest.ScanCase{
		{Name: "CRLF and empty lines", Text: "\ufeff{\"a\":1}\r\n\r\n{\"a\":2}", Want: want},
		{Name: "CR", Text: "{\"a\":1}\r{\"a\":2}\r", Want: want},
		{Name: "empty", Fault: "the file is empty"},
		{Name: "cut short", Text: "{}\n{\"a\":", Fault: "f.jsonl:2…invalid JSON…cut short"},
		{Name: "two on a line", Text: "{}\n{} {}\n", Fault: "f.jsonl:2:4"},
		{Name: "over two lines", Text: "{\n}\n", Fault: "f.jsonl:1…one whole JSON value on each line"},
		{Name: "repeated key", Text: "{\"a\":1}\n{\"a\":1,\"a\":1}", Fault: "f.jsonl:2:8"},
		{Name: "invalid UTF-8", Text: "{}\n\"\xc3\"", Fault: "f.jsonl:2:2: byte 0xC3"},
		{Name: "many fields", Text: `{"a":1,"b":2}`, Limits: data.Limits{data.Columns: 1}, Fault: "limit columns"},
		{Name: "deep", Text: `{"a":[[1]]}`, Limits: data.Limits{data.Depth: 2}, Fault: "limit depth"},
	})
}

func TestJSONAcrossChunks(t *testing.T) {
	records := make([]string, 20_000)
	for i := range records {
		records[i] = fmt.Sprintf(
			`{"k%d":%d,"text":"%s","list":[{"a":"\n%d"}]}`,
			i%211,
			i,
			strings.Repeat(`\"],\\`, i%23),
			i,
		)
	}
	files := map[string]string{
		"f.json":  "[" + strings.Join(records, ",\n") + "]",
		"f.jsonl": strings.Join(records, "\n"),
	}
	for file, text := range files {
		got, err := sourcetest.ScanFile(t, file, text, source.Options{}, nil)
		sourcetest.WantJSON(t, got.Records, err, strings.Join(records, " "))
		sourcetest.WantPlace(t, got.Records[len(records)-1], len(records), 1)
	}
}

// reference returns JSON as jsontext respells it, or false if it is invalid.
func reference(text string) (string, bool) {
	value := jsontext.Value(text)
	err := value.Format()
	return string(value), err == nil
}

// hasMark reports whether text starts with a byte order mark, which jsontext does not read.
func hasMark(text string) bool {
	return strings.HasPrefix(text, "\ufeff") || strings.HasPrefix(text, "\xff\xfe") ||
		strings.HasPrefix(text, "\xfe\xff")
}

func FuzzJSON(f *testing.F) {
	seeds := []string{
		`[{"a":1,"b":[2,{"c":"\u00e9"}]},{"b":-1.5e3,"a":null}, 1]`,
		`{"x":1,"records":[{"a":"]\""} ,{"a":1,"a":2}],"y":[]}`,
		`[ ,1]`, `[1,]`, `[]x`, `{"data":{}}`,
	}
	for _, seed := range seeds {
		f.Add(seed, uint8(40))
	}
	f.Add("["+strings.Repeat(repeatedRecord+",", 3)+repeatedRecord+"]", uint8(255))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		want, valid := reference(text)
		parsed, err := source.ParseOne("f.json", []byte(text), source.Options{}, nil)
		if hasMark(text) || sourcetest.PastLimit(err) {
			return
		}
		if valid != (err == nil) || valid && sourcetest.AsJSON(parsed) != want {
			t.Fatalf("got %v, %v; want %s, valid %t", parsed, err, want, valid)
		}
		options := source.Options{Beside: stream.BesideJudged}
		records, _, _ := document.FindRecords(parsed, options)
		for _, limits := range []data.Limits{nil, {data.RecordBytes: int64(limit) + 1}} {
			got, err := sourcetest.ScanFile(t, "f.json", text, options, limits)
			if !sourcetest.PastLimit(err) &&
				(valid != (err == nil) || valid && sourcetest.AsJSON(got.Records...) != sourcetest.AsJSON(records...)) {
				t.Fatalf("streamed %v, %v; want %v, valid %t", got.Records, err, records, valid)
			}
			for i := 0; err == nil && i < len(records); i++ {
				sourcetest.WantPlace(t, got.Records[i], records[i].Position("").Line, records[i].Position("").Column)
			}
		}
	})
}

// repeatedRecord is read by the quick path once its layout has been seen twice.
const repeatedRecord = `{"id":"ORD-000000001 é","n":-1234567,"a long name of a field":0,` +
	`"price": 12345678.1234567,"e":"","z":0.5}`

func FuzzJSONLines(f *testing.F) {
	f.Add("{\"a\":1,\"b\":\"\\n\"}\r\n\n{\"b\":[{}],\"a\" : 2}\n3\n", uint8(30))
	f.Add("{\"a\":1}\n{\"a\":1,\"a\":2}\n", uint8(200))
	f.Add(strings.Repeat("{\"a\":-1.5,\"b\":\"text of words\"}\n", 5), uint8(255))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		wantLinesAsReference(t, text+"\n", data.Limits{data.RecordBytes: int64(limit) + 1})
	})
}

func TestAnyDamageToARepeatedLayoutReadsAsTheReferenceReadsIt(t *testing.T) {
	before := strings.Repeat(repeatedRecord+"\n", 3)
	for at := range len(repeatedRecord) {
		head := before + repeatedRecord[:at]
		tail := repeatedRecord[at:]
		wantLinesAsReference(t, head+"\n", nil)
		wantLinesAsReference(t, head+tail[1:]+"\n", nil)
		for _, damage := range []string{"0", "9", "-", ".", "e", "E1", `"`, `\`, " ", ",", "\x01", "\n"} {
			wantLinesAsReference(t, head+damage+tail+"\n", nil)
		}
	}
}

func wantLinesAsReference(t *testing.T, text string, limits data.Limits) {
	t.Helper()
	got, err := sourcetest.ScanFile(t, "f.jsonl", text, source.Options{}, limits)
	if hasMark(text) || sourcetest.PastLimit(err) {
		return
	}
	var want []string
	allValid := true
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\r\n") != "" {
			record, valid := reference(line)
			want = append(want, record)
			allValid = allValid && valid
		}
	}
	if allValid != (err == nil) || allValid && sourcetest.AsJSON(got.Records...) != strings.Join(want, " ") {
		t.Fatalf("%q: got %v, %v; want %v, valid %t", text, got.Records, err, want, allValid)
	}
}

func TestJSONWithComments(t *testing.T) {
	for _, name := range []string{"f.jsonc", "a/tsconfig.json", "tsconfig.app.json", "/a/.vscode/tasks.json"} {
		sourcetest.RunParse(t, name, source.Options{}, []sourcetest.ParseCase{
			{Name: "comments", Text: "// a\n{\"a\": /* b */ [\"//\", 1,],}", Want: `{"a":["//",1]}`},
			{Name: "CR", Text: "{// a\r\"a\": 1}\r", Want: `{"a":1}`},
			{Name: "a comment that never ends", Text: "{}\n/* a", Fault: ":2:1: invalid JSON"},
			{Name: "only comments", Text: "// a\n", Fault: "empty, but for comments"},
		})
	}
	parsed := sourcetest.MustParse(t, "f.jsonc", "/* a\n b */ [/**/1]", source.Options{})
	sourcetest.WantPlace(t, parsed.Items()[0], 2, 12)
}

func TestALargeDocument(t *testing.T) {
	const records = 200_000
	text := `{"a":[0],"list":[` + strings.Repeat(`{"b":[1,2],"c":"x,y"},{"d":2},`, records) + `3],"e":{"d":4}}`
	parsed := sourcetest.MustParse(t, "f.json", text, source.Options{})
	if sourcetest.AsJSON(parsed) != text {
		t.Error("it is not read as it was written")
	}
	limits := data.Limits{data.DocumentMemory: 32 << 20}
	_, err := source.Parse("f.json", []byte(text), source.Options{}, limits)
	sourcetest.WantError(t, err, "limit document-memory")
	_, err = sourcetest.ScanFile(t, "f.jsonl", text, source.Options{}, limits)
	sourcetest.WantError(t, err, "f.jsonl:1…limit document-memory")
}
