package tests

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

const (
	onePass = `<testsuite><testcase name="a"/></testsuite>`
	goPass  = `{"Action":"start","Package":"p"}
{"Action":"run","Package":"p","Test":"TestA"}
{"Action":"pass","Package":"p","Test":"TestA"}
`
	goEnd    = `{"Action":"pass","Package":"p"}` + "\n"
	jestPass = `{"numTotalTests":1,"testResults":[` +
		`{"name":"a.js","assertionResults":[{"title":"a","status":"passed"}]}]}`
	cargoPass  = "running 1 test\ntest a ... ok\n"
	cargoTotal = "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out\n"
)

func suiteOf(cases string) string { return "<testsuite>" + cases + "</testsuite>" }

var countCases = []struct {
	name, content string
	want          Counts
}{
	{"totals alone", `<testsuite tests="12"/>`, Counts{}},
	{
		"text around XML",
		"> npm test\n\n<?xml version='1.0' encoding='ISO-8859-1'?>" + onePass + "\n<a & b",
		Counts{1, 0, 0},
	},
	{"XML 1.1", `<?xml version="1.1"?>` + suiteOf(`<testcase name="&#27;[1m&#x0;a"/>`), Counts{1, 0, 0}},
	{
		"raw escapes",
		"\ufeff" + suiteOf("<testcase name='\xe9'><system-out>\x1b[1m</system-out></testcase>"),
		Counts{1, 0, 0},
	},
	{"two documents on a line", onePass + onePass, Counts{2, 0, 0}},
	{
		"failure beside skip",
		suiteOf(`<testcase><skipped/><failure/></testcase><testcase><error/></testcase>`),
		Counts{0, 2, 0},
	},
	{"not run", suiteOf(`<testcase status="notrun"/><testcase status="run" result="skipped"/>`), Counts{0, 0, 2}},
	{"unknown status", suiteOf(`<testcase name="a" status="ignored"/>`), Counts{0, 0, 1}},
	{"declared failure", `<testsuite errors="1"><testcase/></testsuite>`, Counts{1, 1, 0}},
	{"error outside a case", suiteOf(`<testcase/><error/>`), Counts{1, 1, 0}},
	{"quoted cases", suiteOf(`<system-out><![CDATA[<testcase/>]]></system-out><!-- <testcase/> -->`), Counts{}},
	{"namesakes", suiteOf(`<testcase name="a"><failure/></testcase><testcase name="a"/>`), Counts{1, 1, 0}},
	{"todo of jest-junit", `<testsuite tests="0"><testcase name="a"/></testsuite>`, Counts{0, 0, 1}},
	{
		"todo or quick",
		`<testsuite tests="1"><testcase name="a" time="0"/><testcase name="b" time="0"/></testsuite>`,
		Counts{1, 0, 0},
	},
	{
		"Surefire's low total",
		`<testsuite tests="0"><testcase classname="A" name="a" time="0"/></testsuite>`,
		Counts{1, 0, 0},
	},
	{
		"only an empty group",
		`<testsuites><testcase name="a"/><!-- pass 0 --><!-- duration_ms 1 --></testsuites>`,
		Counts{0, 0, 1},
	},
	{
		"failing parent in node",
		`<testsuites><testcase/><!-- pass 1 --><!-- fail 1 --><!-- duration_ms 1 --></testsuites>`,
		Counts{1, 1, 0},
	},

	{"text before events", "go: downloading\n" + goPass + goEnd, Counts{1, 0, 0}},
	{"package never ends", goPass, Counts{1, 1, 0}},
	{"package fails alone", goPass + `{"Action":"fail","Package":"p"}`, Counts{1, 1, 0}},
	{"pass after a failure", `{"Action":"fail","Package":"p","Test":"TestA"}` + "\n" + goPass, Counts{0, 1, 0}},
	{"build fails", `{"ImportPath":"p","Action":"build-fail"}`, Counts{0, 1, 0}},
	{"no test files", `{"Action":"skip","Package":"p"}`, Counts{}},
	{"benchmark", `{"Action":"run","Package":"p","Test":"BenchmarkA"}` + "\n" + goEnd, Counts{}},
	{
		"only skipped subtests",
		goPass + `{"Action":"skip","Package":"p","Test":"TestA/b"}` + "\n" + goEnd,
		Counts{0, 0, 1},
	},

	{"indented JSON", "{\n" + jestPass[1:] + "\ndone\n", Counts{1, 0, 0}},
	{"workspaces", jestPass + "\n> next\n" + jestPass, Counts{2, 0, 0}},
	{"failure of no test", strings.Replace(jestPass, `,`, `,"success":false,`, 1), Counts{1, 1, 0}},
	{"no status", strings.Replace(jestPass, `,"status":"passed"`, ``, 1), Counts{0, 0, 1}},

	{"uncaptured output", "running 1 test\ntest a ... hello\nok\n" + cargoTotal, Counts{1, 0, 0}},
	{"program stops", strings.Replace(cargoPass, "1 test", "2 tests", 1), Counts{1, 1, 0}},
	{"four runners", goPass + goEnd + cargoPass + cargoTotal + onePass + "\n" + jestPass, Counts{4, 0, 0}},
}

func read(content string) ([]Result, error) { return NewReader("").Read(strings.NewReader(content)) }

func TestCounts(t *testing.T) {
	for _, test := range countCases {
		results, err := read(test.content)
		if got := Count(results); got != test.want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", test.name, got, err, test.want)
		}
	}
}

func TestUTF16AndLongLines(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(onePass)
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 3*longestLine)
	longJSON := strings.Replace(jestPass, `,`, `,"padding":"`+long+`",`, 1)
	longXML := suiteOf(`<testcase><system-out>` + long + `</system-out></testcase>`)
	for i, content := range []string{utf16, long + "\n" + goPass + long + "\n" + goEnd, longJSON, longXML} {
		results, err := read(content)
		if got := Count(results); got != (Counts{Passed: 1}) || err != nil {
			t.Errorf("case %d: got %+v, %v", i, got, err)
		}
	}
}

func TestUnreadable(t *testing.T) {
	for content, want := range map[string]string{
		strings.Repeat("<testsuite>", 2000):        "nested",
		onePass[:31]:                               "unexpected EOF",
		jestPass[:40]:                              "cannot be read",
		"running 1 test\n.\n" + cargoTotal:         "does not name each test",
		cargoPass + "test b ... ok\n" + cargoTotal: "does not name each test",
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %q", content, err, want)
		}
	}
	others := []string{"", "all 12 tests passed", "{\n}\n", `{"level":"info"}`, `<?xml version="1.0"?><a/>`}
	for _, content := range others {
		if _, err := read(content); !errors.Is(err, ErrNoResults) {
			t.Errorf("%q: got %v, want no results", content, err)
		}
	}
}

func TestEchoIsForPeople(t *testing.T) {
	var echo strings.Builder
	reader := NewReader("")
	reader.Echo = &echo
	_, err := reader.Read(strings.NewReader("go: downloading\n" +
		`{"Action":"output","Package":"p","Test":"TestA","Output":"    a_test.go:3: chatter\n"}` + "\n" + goPass +
		`{"Action":"output","Package":"p","Test":"TestB","Output":"=== RUN   TestB\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"    a_test.go:7: got "}
{"Action":"output","Package":"p","Test":"TestB","Output":"2\n"}
{"Action":"fail","Package":"p","Test":"TestB"}
{"Action":"output","Package":"p","Output":"FAIL\tp\t0.1s\n"}
` + suiteOf(`<testcase name="c"><failure>too slow</failure></testcase>`) + "\ndone\n"))
	const want = "go: downloading\n--- FAIL: TestB\n    a_test.go:7: got 2\nFAIL\tp\t0.1s\n" +
		"FAIL c\n    too slow\n0 passed, 1 failed, 0 skipped\ndone\n"
	if echo.String() != want || err != nil {
		t.Errorf("got %q, %v", &echo, err)
	}
}

func TestMatches(t *testing.T) {
	cases := []struct {
		result  Result
		yes, no []string
	}{
		{
			newResult("example.com/shop/calc", slash, "TestTable/one_row", Passed),
			[]string{"TestTable", "one_row", "TestTable/one row", "calc.TestTable", "shop/calc.TestTable/one_row"},
			[]string{"", "Table", "TestTab", "row", "calc", "alc.TestTable", "other.TestTable"},
		},
		{
			newResult("tests.test_calc", colons, "TestTable::test_row[a.b]", Passed),
			[]string{"test_row", "test_row[a.b]", "TestTable::test_row", "tests/test_calc.py::TestTable::test_row"},
			[]string{"row", "b]", "test_row[a]", "TestTable", "tests/other.py::TestTable::test_row"},
		},
		{
			newResult("test/a.test.js", arrow, "loader > reads package.json", Passed),
			[]string{"reads package.json", "loader reads package.json", "a.test.js > loader > reads package.json"},
			[]string{"json", "package.json", "loader", "reads"},
		},
		{
			newResult("", space, "table has a row", Passed),
			[]string{"has a row", "table > has a row"},
			[]string{"as a row", "table"},
		},
		{
			newResult("shop.CalcTest", dot, "adds(int, int)[1]", Passed),
			[]string{"adds", "CalcTest.adds", "CalcTest#adds", "shop.CalcTest.adds(int, int)[1]"},
			[]string{"add", "Test.adds", "CalcTest"},
		},
		{
			newResult("shop", colons, "tests::adds::case_1", Passed),
			[]string{"adds", "tests::adds", "shop::tests::adds::case_1"},
			[]string{"tests", "shop"},
		},
		{brokenResult("calc", ""), nil, []string{"calc", ""}},
	}
	var all []Result
	for _, test := range cases {
		all = append(all, test.result)
	}
	index := NewIndex(all)
	for _, test := range cases {
		for _, name := range slices.Concat(test.yes, test.no) {
			want := slices.DeleteFunc(slices.Clone(all), func(result Result) bool { return !result.Matches(name) })
			if got := index.Matching(name); !slices.Equal(got, want) {
				t.Errorf("%q finds %v in the index, want %v", name, got, want)
			}
		}
		for _, name := range test.yes {
			if !test.result.Matches(name) {
				t.Errorf("%q does not match %s", name, test.result.ID)
			}
		}
		for _, name := range test.no {
			if test.result.Matches(name) {
				t.Errorf("%q matches %s", name, test.result.ID)
			}
		}
	}
}

func TestCovers(t *testing.T) {
	test := newResult("tests.unit.test_a", colons, "test_b", Passed)
	for suite, want := range map[string]bool{"": true, "tests.unit": true, test.Suite: true, "tests.u": false} {
		if got := brokenResult(suite, "").Covers(test); got != want {
			t.Errorf("%q: got %v", suite, got)
		}
	}
	if test.Covers(test) {
		t.Error("a test that is not broken covers another")
	}
}

// FuzzRead checks that results do not depend on how the input arrives, and that no pass is invented.
func FuzzRead(f *testing.F) {
	for _, seed := range countCases {
		f.Add(seed.content)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, content string) {
		whole, err := NewReader(dir).Read(strings.NewReader(content))
		trickled, trickledErr := NewReader(dir).Read(iotest.OneByteReader(strings.NewReader(content)))
		if !reflect.DeepEqual(whole, trickled) || (err == nil) != (trickledErr == nil) {
			t.Errorf("whole: %+v, %v; byte by byte: %+v, %v", whole, err, trickled, trickledErr)
		}
		claims := 0
		for _, word := range []string{"testcase", "pass", "ok", "run", "success", "completed"} {
			claims += strings.Count(strings.ToLower(content), word)
		}
		if plain := !strings.ContainsAny(content, "\\\x00\x1b"); plain && Count(whole).Passed > claims {
			t.Errorf("%d passes", Count(whole).Passed)
		}
	})
}
