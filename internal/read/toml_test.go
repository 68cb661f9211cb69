package read

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
)

func TestTOML(t *testing.T) {
	testParse(t, "f.toml", Options{}, []parseCase{
		{name: "scalars", text: `a = ["x\n", true, +1_000, 0xff, 0o17, 0b11, 0.10000000000000000001, -1e+3]`, want: `{"a":["x\n",true,1000,255,15,3,0.10000000000000000001,-1e+3]}`},
		{name: "times", text: "a = [2026-01-02, 2026-01-02 03:04:05, 2026-01-02T03:04:05+01:00, 03:04:05]", want: `{"a":["2026-01-02","2026-01-02T03:04:05","2026-01-02T02:04:05Z","03:04:05"]}`},
		{name: "tables", text: "a.b = 1\n[c.d]\ne = {f.g = 2, f.h = []}\n[c]\ni = 3", want: `{"a":{"b":1},"c":{"d":{"e":{"f":{"g":2,"h":[]}}},"i":3}}`},
		{name: "arrays of tables", text: "[[a]]\nx = 1\n[a.b]\ny = 2\n[[a]]\n[a.b]\ny = 3\n[[a.c]]", want: `{"a":[{"x":1,"b":{"y":2}},{"b":{"y":3},"c":[{}]}]}`},
		{name: "only comments", text: "# nothing", fault: "the file is empty"},
		{name: "repeated key", text: "a = 1\na = 2", fault: "f.toml:2:1: invalid TOML"},
		{name: "repeated table", text: "[a]\n[a]", fault: "f.toml:2…invalid TOML"},
		{name: "syntax", text: "a = 1\nb = ", fault: "f.toml:2…invalid TOML"},
		{name: "not a number", text: "a = nan", fault: "f.toml:1:5: nan is not a finite number"},
		{name: "deep", text: "a = " + strings.Repeat("[", 1001) + strings.Repeat("]", 1001), fault: "limit depth"},
		{name: "deep key", text: strings.Repeat("a.", 1001) + "a = 1", fault: "limit depth"},
		{name: "very deep", text: "a = " + strings.Repeat("[", 20<<20), fault: "f.toml:1"},
	})
}

func TestTOMLPositions(t *testing.T) {
	table := mustParse(t, "f.toml", "\n[t]\n\"[\" = [ # [\n  ['['], [2],\n]\nday = 2026-01-02", Options{}).Field("t")
	wantPlace(t, table, 2, 2)
	wantPlace(t, table.Field("["), 3, 7)
	wantPlace(t, table.Field("[").Items()[1], 4, 10)
	if kind := table.Field("day").Kind(); kind != data.Time {
		t.Errorf("a date has kind %d", kind)
	}
}
