package expr

import (
	"strconv"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
)

func TestATableGivesBackWhatItWasGiven(t *testing.T) {
	entryOf := func(i int) data.Value {
		nested := data.NewObject([]string{"none", "flag"}, []data.Value{data.NewNull(), data.NewBool(true)})
		return data.NewObject([]string{"long", "list", "field" + strconv.Itoa(i)}, []data.Value{
			data.NewText(strings.Repeat("x", i)),
			data.NewList(data.NewInt(int64(i)), nested, data.NewList()),
			data.Scalar(data.Cell, ""),
		})
	}
	const entries = 300 // past the lengths and the numbers of names that fit one byte
	table := NewTable()
	for i := range entries {
		table.Add(data.NewInt(int64(i)), entryOf(i))
	}
	for i := range entries {
		found, count := table.find(data.NewText(strconv.Itoa(i)), strconv.Itoa(i))
		if count != 1 {
			t.Fatalf("%d has %d entries", i, count)
		}
		for _, text := range []string{"", "long", "list[1].flag", "field" + strconv.Itoa(i), "lacking"} {
			path, _ := data.ParsePath(text)
			got, want := table.follow(found, path), path.Get(entryOf(i))
			if got.Kind() != want.Kind() || !data.Equal(got, want) {
				t.Fatalf("%d at %q: got %s, want %s", i, text, got, want)
			}
		}
	}
}

func TestATableKeepsTheFirstOfARepeatedKeyInAnyOrder(t *testing.T) {
	for _, lines := range [][2]int{{2, 9}, {9, 2}} {
		table, key := NewTable(), data.NewText("k")
		table.Add(key, data.NewInt(int64(lines[0])).At(lines[0], 0))
		first, repeat, isRepeated := table.Add(key, data.NewInt(int64(lines[1])).At(lines[1], 0))
		found, _ := table.find(key, "k")
		if kept := table.follow(found, nil); !isRepeated || first.Line != 2 || repeat.Line != 9 || kept.Text() != "2" {
			t.Errorf("%v: kept %s, with the first at %s and the repeat at %s", lines, kept, first, repeat)
		}
	}
}
