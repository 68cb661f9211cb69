package json

import (
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// The vector kernel takes at least the steps that plain Go does, and each value is what the scanner reads there.
func FuzzFindPlain(f *testing.F) {
	long := strings.Repeat("1", 31)
	for _, value := range []string{
		`"a"`, `""`, `"a\"b"`, "\"a\tb\"", `"é` + long + long + `"`, `"open`, `0`, `-0.50`, `01`, `-`, `1.`,
		`.5`, `1.5.2`,
		`1e3`, `1.5E3`, `null`, long, long + `1`, long + `.5`, `1.` + long, `"`,
	} {
		f.Add(`{"a":`+value+`,"b":`+value+`}`, `"`)
		f.Add(`{"a":`+value, `1"`)
	}
	steps := []layoutStep{{size: 5}, {size: 5}, {size: 1, slot: endOfRecord}}
	steps[0].learn(`{"a":`)
	steps[1].learn(`,"b":`)
	f.Fuzz(func(t *testing.T, text, slack string) {
		padded := []byte(text + strings.Repeat(slack+" ", stream.ChunkSlack))[:len(text)+stream.ChunkSlack]
		got, want := make([]span, len(steps)), make([]span, len(steps))
		got = got[:findPlain(padded, 0, len(text), steps, got)]
		want = want[:findPlainPortably(padded, 0, len(text), steps, want)]
		if len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
			t.Fatalf("found %v, and %v in plain Go", got, want)
		}
		for _, findDown := range []func([]byte, int, []layoutStep, []span) int{findPlainDown, findPlainDownPortably} {
			column := make([]span, 2) // the same record twice
			found := findDown(padded, len(text), steps, column)
			if found > 0 && (len(got) == 0 || !slices.Equal(column, []span{got[0], got[0]})) ||
				found == 0 && len(want) > 0 {
				t.Fatalf("found %v down a column, and %v along the record", column[:found], got)
			}
		}
		end := 0
		for i, found := range got {
			var scanner jsonScanner
			scanner.start(text, 1, 1)
			scanner.at = found.start
			value := scanner.value()
			follows := text[end:found.start] == []string{`{"a":`, `,"b":`}[i]
			if !follows || value.Kind() == data.Absent || value.At(0, 0) != found.valueIn(text) ||
				scanner.at != found.end {
				t.Fatalf("found %v, where the scanner reads %s up to %d", found, value, scanner.at)
			}
			end = found.end
		}
	})
}
