package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
)

func TestJSONDocuments(t *testing.T) {
	testParse(t, "f.json", Options{}, []parseCase{
		{
			name: "values",
			text: "\ufeff" + `{"a": [1.50, -0, 1E+2, "\u00e9\n", true, null, {}]}`,
			want: `{"a":[1.50,-0,1E+2,"é\n",true,null,{}]}`,
		},
		{name: "UTF-16", text: "\xff\xfe1\x00", want: `1`},
		{name: "white space", text: "\xff\xfe \x00", fault: "f.json:1: the file is empty"},
		{name: "cut short", text: "{\n\"a\": [1,\n", fault: "f.json:2…invalid JSON"},
		{name: "repeated key", text: "{\"a\": 1,\n\"\\u0061\": 2}", fault: "f.json:2:1: invalid JSON"},
		{name: "two values", text: "{}\n{}", fault: "f.json:2:1…unexpected text….jsonl"},
		{name: "invalid UTF-8", text: "\n\"\xff\"", fault: "f.json:2:2: byte 0xFF"},
		{name: "lone surrogate", text: `"\ud800"`, fault: "invalid JSON"},
		{name: "huge exponent", text: "[1e999999999]", fault: "f.json:1:2…limit of 10000 digits"},
		{name: "deep", text: strings.Repeat("[", 1<<20), fault: "f.json:1:1001…limit depth"},
	})
	wantPlace(t, mustParse(t, "f.json", "{\r\n \"é\": [0, 1]}", Options{}).Field("é").Items()[1], 2, 12)
}

func TestJSONRecords(t *testing.T) {
	derived := Options{Derived: true}
	testScan(t, "f.json", []scanCase{
		{
			name: "array",
			text: `[{"a":1,"b":2}, {"b":3,"c":[{"a":4}]}, {}, 5]`,
			want: `{"a":1,"b":2} {"b":3,"c":[{"a":4}]} {} 5`,
		},
		{name: "records", text: `{"x":{"records":[0]},"records":[{"a":"],"}],"y":1}`, want: `{"a":"],"}`},
		{name: "empty array", text: `[]`},
		{name: "empty array with a space", text: `{"records":[ ]}`},
		{name: "bare object", text: `{"a":1}`},
		{name: "data", text: `{"data":{"a":1}}`, want: `{"a":1}`},
		{
			name:    "declared encoding",
			text:    "{\"data\":{\"a\":\"\xe9\"}}",
			options: Options{Encoding: "latin1"},
			want:    `{"a":"é"}`,
		},
		{name: "decoded once", text: "\ufeff\xff\xfe1\x00", fault: "byte 0xFF"},
		{
			name:    "expectation as output",
			text:    `{"expected_output":{"a":1}}`,
			options: derived,
			fault:   "not what the work produced",
		},
		{name: "empty", text: "\n", fault: "the file is empty"},
		{name: "cut after a record", text: "[{},\n{}", fault: "f.json:2…invalid JSON"},
		{name: "cut after the records", text: "{\"records\":[\n{}\n]", fault: "f.json:3…invalid JSON"},
		{name: "trailing comma", text: `[1,]`, fault: "no value follows the comma"},
		{name: "leading comma", text: `[ ,1]`, fault: "invalid JSON"},
		{name: "wrong bracket", text: `[1}`, fault: "invalid JSON"},
		{name: "repeated key", text: "[\n{\"a\":1,\"a\":1}]", fault: "f.json:2:8: invalid JSON"},
		{name: "two lists of records", text: `{"records":[1],"records":[2]}`, fault: "invalid JSON"},
		{
			name:   "long record",
			text:   `[1,"` + strings.Repeat("x", 99) + `"]`,
			limits: data.Limits{data.RecordBytes: 50},
			fault:  "record-bytes",
		},
		{
			name:   "large document",
			text:   `{"a":"0123456789"}`,
			limits: data.Limits{data.DocumentBytes: 10},
			fault:  "document-bytes",
		},
	})
}

func TestJSONAroundTheRecords(t *testing.T) {
	got, err := scanFile(t, "f.json", "{\"records\":[\n1,\n2], \"n\": 2}", Options{}, nil)
	must(t, err)
	if got.facts.Document.Field("records").Len() != 2 {
		t.Errorf("document %v", got.facts.Document)
	}
	wantPlace(t, got.facts.Document.Field("n"), 3, 10)
}

func TestJSONLines(t *testing.T) {
	const want = `{"a":1} {"a":2}`
	testScan(t, "f.jsonl", []scanCase{
		{name: "CRLF and empty lines", text: "\ufeff{\"a\":1}\r\n\r\n{\"a\":2}", want: want},
		{name: "CR", text: "{\"a\":1}\r{\"a\":2}\r", want: want},
		{name: "empty", fault: "the file is empty"},
		{name: "cut short", text: "{}\n{\"a\":", fault: "f.jsonl:2…invalid JSON…cut short"},
		{name: "two on a line", text: "{}\n{} {}\n", fault: "f.jsonl:2:4"},
		{name: "over two lines", text: "{\n}\n", fault: "f.jsonl:1…one whole JSON value on each line"},
		{name: "repeated key", text: "{\"a\":1}\n{\"a\":1,\"a\":1}", fault: "f.jsonl:2:8"},
		{name: "invalid UTF-8", text: "{}\n\"\xc3\"", fault: "f.jsonl:2:2: byte 0xC3"},
		{name: "many fields", text: `{"a":1,"b":2}`, limits: data.Limits{data.Columns: 1}, fault: "limit columns"},
		{name: "deep", text: `{"a":[[1]]}`, limits: data.Limits{data.Depth: 2}, fault: "limit depth"},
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
	for file, text := range map[string]string{"f.json": "[" + strings.Join(records, ",\n") + "]", "f.jsonl": strings.Join(records, "\n")} {
		got, err := scanFile(t, file, text, Options{}, nil)
		wantJSON(t, got.records, err, strings.Join(records, " "))
		wantPlace(t, got.records[len(records)-1], len(records), 1)
	}
}

// reference returns JSON as jsontext respells it, or false if it is invalid.
func reference(text string) (string, bool) {
	value := jsontext.Value(text)
	err := value.Format()
	return string(value), err == nil
}

// pastLimit reports whether an error is one that valid JSON may get.
func pastLimit(err error) bool { return err != nil && strings.Contains(err.Error(), "limit") }

// hasMark reports whether text starts with a byte order mark, which jsontext does not read.
func hasMark(text string) bool {
	mark, _, _ := decoder([]byte(text), "")
	return mark > 0
}

func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`[{"a":1,"b":[2,{"c":"\u00e9"}]},{"b":-1.5e3,"a":null}, 1]`, `{"x":1,"records":[{"a":"]\""} ,{"a":1,"a":2}],"y":[]}`, `[ ,1]`, `[1,]`, `[]x`, `{"data":{}}`} {
		f.Add(seed, uint8(40))
	}
	f.Add("["+strings.Repeat(repeatedRecord+",", 3)+repeatedRecord+"]", uint8(255))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		want, valid := reference(text)
		document, err := ParseOne("f.json", []byte(text), Options{}, nil)
		if hasMark(text) || pastLimit(err) {
			return
		}
		if valid != (err == nil) || valid && asJSON(document) != want {
			t.Fatalf("got %v, %v; want %s, valid %t", document, err, want, valid)
		}
		records, _ := findRecords(document, false)
		for _, limits := range []data.Limits{nil, {data.RecordBytes: int64(limit) + 1}} {
			got, err := scanFile(t, "f.json", text, Options{}, limits)
			if !pastLimit(err) && (valid != (err == nil) || valid && asJSON(got.records...) != asJSON(records...)) {
				t.Fatalf("streamed %v, %v; want %v, valid %t", got.records, err, records, valid)
			}
			for i := 0; err == nil && i < len(records); i++ {
				wantPlace(t, got.records[i], records[i].Position("").Line, records[i].Position("").Column)
			}
		}
	})
}

// repeatedRecord is read by the quick path once its layout has been seen twice.
const repeatedRecord = `{"id":"ORD-000000001 é","n":-1234567,"a long name of a field":0,"price": 12345678.1234567,"e":"","z":0.5}`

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
		head, tail := before+repeatedRecord[:at], repeatedRecord[at:]
		wantLinesAsReference(t, head+"\n", nil)
		wantLinesAsReference(t, head+tail[1:]+"\n", nil)
		for _, damage := range []string{"0", "9", "-", ".", "e", "E1", `"`, `\`, " ", ",", "\x01", "\n"} {
			wantLinesAsReference(t, head+damage+tail+"\n", nil)
		}
	}
}

func wantLinesAsReference(t *testing.T, text string, limits data.Limits) {
	t.Helper()
	got, err := scanFile(t, "f.jsonl", text, Options{}, limits)
	if hasMark(text) || pastLimit(err) {
		return
	}
	var want []string
	allValid := true
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\r\n") != "" {
			record, valid := reference(line)
			want, allValid = append(want, record), allValid && valid
		}
	}
	if allValid != (err == nil) || allValid && asJSON(got.records...) != strings.Join(want, " ") {
		t.Fatalf("%q: got %v, %v; want %v, valid %t", text, got.records, err, want, allValid)
	}
}
