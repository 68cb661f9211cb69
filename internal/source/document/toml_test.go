package document_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	sourcedocument "github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/sourcetest"
)

func TestTOML(t *testing.T) {
	sourcetest.RunParse(t, "f.toml", source.Options{}, []sourcetest.ParseCase{
		{
			Name: "scalars",
			Text: `a = ["x\n", true, +1_000, 0xff, 0o17, 0b11, 0.10000000000000000001, -1e+3]`,
			Want: `{"a":["x\n",true,1000,255,15,3,0.10000000000000000001,-1e+3]}`,
		},
		{
			Name: "times",
			Text: "a = [2026-01-02, 2026-01-02 03:04:05, 2026-01-02T03:04:05+01:00, 03:04:05]",
			Want: `{"a":["2026-01-02","2026-01-02T03:04:05","2026-01-02T02:04:05Z","03:04:05"]}`,
		},
		{
			Name: "tables",
			Text: "a.b = 1\n[c.d]\ne = {f.g = 2, f.h = []}\n[c]\ni = 3",
			Want: `{"a":{"b":1},"c":{"d":{"e":{"f":{"g":2,"h":[]}}},"i":3}}`,
		},
		{
			Name: "arrays of tables",
			Text: "[[a]]\nx = 1\n[a.b]\ny = 2\n[[a]]\n[a.b]\ny = 3\n[[a.c]]",
			Want: `{"a":[{"x":1,"b":{"y":2}},{"b":{"y":3},"c":[{}]}]}`,
		},
		{Name: "CR", Text: "a = 1\rb = 2\r", Want: `{"a":1,"b":2}`},
		{Name: "code fence", Text: "```toml\na = 1\n```", Fault: "code fence"},
		{Name: "only comments", Text: "# nothing", Want: "{}"},
		{Name: "repeated key", Text: "a = 1\na = 2", Fault: `f.toml:2:1: the key "a" is repeated…line 1`},
		{Name: "repeated table", Text: "[a]\n[a]", Fault: "f.toml:2:2…repeated"},
		{Name: "impossible date", Text: "a = 2026-02-30", Fault: "f.toml:1:5: invalid TOML"},
		{Name: "syntax", Text: "a = 1\nb = ", Fault: "f.toml:2…invalid TOML"},
		{Name: "not a number", Text: "a = nan", Fault: "f.toml:1:5: nan is not a finite number"},
		{Name: "deep", Text: "a = " + strings.Repeat("[", 1001) + strings.Repeat("]", 1001), Fault: "limit depth"},
		{Name: "deep key", Text: strings.Repeat("a.", 1001) + "a = 1", Fault: "limit depth"},
		{Name: "very deep", Text: "a = " + strings.Repeat("[", 2<<20), Fault: "f.toml:1"},
		{Name: "too many values", Text: "a = [" + strings.Repeat("0,", 8<<20) + "]", Fault: "limit document-memory"},
	})
}

func TestTOMLPositions(t *testing.T) {
	const bracketed = "\n[t]\n\"[\" = [ # [\n  ['['], [2],\n]\nday = 2026-01-02"
	table := sourcetest.MustParse(t, "f.toml", bracketed, source.Options{}).Field("t")
	sourcetest.WantPlace(t, table, 2, 2)
	sourcetest.WantPlace(t, table.Field("["), 3, 7)
	sourcetest.WantPlace(t, table.Field("[").Items()[1], 4, 10)
	if kind := table.Field("day").Kind(); kind != data.Time {
		t.Errorf("a date has kind %d", kind)
	}
}

// agreeWithDecoder checks that a file is valid only if the library's decoder takes it, and that it loses no key.
func agreeWithDecoder(t *testing.T, text string) {
	t.Helper()
	var want map[string]any
	wantErr := toml.Unmarshal([]byte(text), &want)
	documents, err := sourcedocument.ParseTOML(text, nil)
	if sourcetest.PastLimit(err) || err != nil && strings.Contains(err.Error(), "finite") ||
		wantErr != nil && pastMachineWord.MatchString(wantErr.Error()) {
		return
	}
	if (err == nil) != (wantErr == nil) || len(documents) > 0 && documents[0].Len() != len(want) {
		t.Errorf("%q gives %v, %v; want %v, %v", text, documents, err, want, wantErr)
	}
}

var pastMachineWord = regexp.MustCompile(`out of range|too large|too small`)

func TestTOMLRedefinitions(t *testing.T) {
	lines := []string{
		"", "[a]", "[a.b]", "[a.b.c]", "[[a]]", "[[a.b]]", "a = {}", "a.b = 1", "a.b.c = 1", "b = []", "b.d = 1",
		"b = {c.d = 1, c.e = 2}",
	}
	for i := range 12 * 12 * 12 * 12 {
		agreeWithDecoder(t, strings.Join([]string{lines[i%12], lines[i/12%12], lines[i/144%12], lines[i/1728]}, "\n"))
	}
}

func FuzzTOML(f *testing.F) {
	f.Add("a = [1_0, 0x1f, -0.5e3, 2026-01-02T03:04:05Z, 03:04:05, [ # [\n]]\n[[b.c]]\nd.'e' = {f = \"\\n\"}")
	f.Add("a = 00\nb = 1.e1")
	f.Fuzz(agreeWithDecoder)
}
