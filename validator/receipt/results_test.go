package receipt

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"
)

var junitCases = map[string]Tests{
	``:                        {},
	`all 12 tests passed`:     {},
	`<testsuite tests="12"/>`: {},
	"> npm test\n\n<?xml version='1.0' encoding='ISO-8859-1'?>" + onePass + "\ndone": {
		Passed: 1,
	},
	"\ufeff<testsuite><testcase name='\xe9'><system-out>\x1b[1m</system-out></testcase></testsuite>": {
		Passed: 1,
	},
	`<testsuites><testsuite><testcase><skipped/></testcase><testcase/></testsuite>` + onePass + `</testsuites>`: {
		Passed:  2,
		Skipped: 1,
	},
	`<testsuite><testcase><failure/><skipped/></testcase><testcase><error/></testcase></testsuite>`: {
		Failed: 2,
	},
	`<testsuite><testcase status="notrun"/><testcase status="run" result="skipped"/></testsuite>`: {
		Skipped: 2,
	},
	`<testsuite errors="1"><testcase/></testsuite>`: {
		Passed: 1,
		Failed: 1,
	},
	`<testsuite><testcase/><error/></testsuite>`: {
		Passed: 1,
		Failed: 1,
	},
	`<testsuite><system-out><![CDATA[<testcase/>]]></system-out><!-- <testcase/> --></testsuite>`: {},
}

const goPass = `{"Action":"start","Package":"p"}
{"Action":"run","Package":"p","Test":"TestA"}
{"Action":"pass","Package":"p","Test":"TestA"}
`

var goCases = map[string]Tests{
	"go: downloading\n" + goPass + `{"Action":"pass","Package":"p"}`: {Passed: 1},
	goPass: {Passed: 1, Failed: 1},
	goPass + `{"Action":"fail","Package":"p"}`:                       {Passed: 1, Failed: 1},
	`{"Action":"fail","Package":"p","Test":"TestA"}` + "\n" + goPass: {Failed: 1},
	`{"ImportPath":"p","Action":"build-fail"}`:                       {Failed: 1},
	`{"Action":"skip","Package":"p"}`:                                {},
}

func TestCountTests(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(onePass)
	check(t, err)
	long := strings.Repeat("x", 3*longestEvent) + "\n"
	unusual := map[string]Tests{
		utf16: {Passed: 1},
		long + goPass + long + `{"Action":"pass","Package":"p"}`: {Passed: 1},
	}
	for _, cases := range []map[string]Tests{junitCases, goCases, unusual} {
		for content, want := range cases {
			if got, err := countTests(strings.NewReader(content)); got != want || err != nil {
				t.Errorf("%.200q: got %+v, %v; want %+v", content, got, err, want)
			}
		}
	}
	if _, err := countTests(
		strings.NewReader(strings.Repeat("<testsuite>", 2000)),
	); err == nil ||
		!strings.Contains(err.Error(), "nested") {
		t.Errorf("got %v", err)
	}
}

func TestCountRealGoTestOutput(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module p\n"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "p_test.go"), []byte(`package p
import "testing"
func TestPass(t *testing.T) { t.Run("a/b", func(*testing.T) {}); t.Run("c", func(*testing.T) {}) }
func TestHollow(t *testing.T) { t.Run("a", func(t *testing.T) { t.Skip() }) }
func TestFail(t *testing.T) { t.Run("a", func(t *testing.T) { t.Fail() }) }
func BenchmarkA(b *testing.B) {}
`), 0o666))
	for flag, want := range map[string]Tests{
		"-count=2": {Passed: 2, Failed: 1, Skipped: 1}, "-run=Hollow": {Skipped: 1}, "-run=None": {},
	} {
		test := exec.Command("go", "test", "-json", "-vet=off", "-bench=.", "-benchtime=1x", flag)
		test.Dir = dir
		out, _ := test.Output() // a test fails on purpose
		got, err := countTests(bytes.NewReader(out))
		check(t, err)
		same(t, got, want)
	}
}

func FuzzJUnit(f *testing.F)  { fuzzCount(f, junitCases) }
func FuzzGoTest(f *testing.F) { fuzzCount(f, goCases) }

// fuzzCount checks that counts do not depend on how the input arrives, and that no pass is invented.
func fuzzCount(f *testing.F, seeds map[string]Tests) {
	for seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		whole, err := countTests(strings.NewReader(content))
		trickled, trickledErr := countTests(iotest.OneByteReader(strings.NewReader(content)))
		if whole != trickled || (err == nil) != (trickledErr == nil) {
			t.Errorf("whole: %+v, %v; byte by byte: %+v, %v", whole, err, trickled, trickledErr)
		}
		plain := !strings.ContainsAny(content, "\\\x00")
		if plain && whole.Passed > strings.Count(content, "testcase")+strings.Count(content, `"pass"`) {
			t.Errorf("%d passes", whole.Passed)
		}
	})
}
