package reconcile

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

func started(t *testing.T, c *contracts.Contract) *Run {
	t.Helper()
	plan, err := Compile(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := plan.Start(Setup{Memory: 1 << 30})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(run.Close)
	return run
}

func mapping(mappings ...contracts.Mapping) *contracts.Contract {
	key := contracts.Mapping{SourcePath: "id", DerivedPath: "id"}
	return &contracts.Contract{ID: "test", Path: "c.cue", RecordKey: []string{"id"}, Mappings: append(mappings, key)}
}

func TestOnlyColumnsThatChangeNothingAreUnread(t *testing.T) {
	c := mapping(contracts.Mapping{DerivedPath: "total", Formula: "price * 2"})
	c.Dropped = []string{"note", "count", "price", "address.street"}
	run := started(t, c)
	shape := &data.Shape{Names: []string{"id", "PRICE", "note", "count", "address", "stray"}, Columns: true}

	got := run.Unread(reports.RoleSource, shape, []bool{true, false, true, false, true, true})
	if want := []bool{false, false, true, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// A price such as 1.200 is in doubt if the note is 1,5.
	got = run.Unread(reports.RoleSource, shape, []bool{true, true, true, false, true, true})
	if want := []bool{false, false, false, true, false, false}; !slices.Equal(got, want) {
		t.Errorf("with prices as text: got %v, want %v", got, want)
	}
}

// An entry's result is used again within its dictionary, and never for the same entry of another.
func TestDictionariesChangeNoResult(t *testing.T) {
	long := strings.Repeat("L", slotBytes) // which leaves a slot open
	formulas := map[string]func(string) string{
		`concat(v, "!")`: func(text string) string { return text + "!" }, // which runs row by row
		`lower(v)`:       strings.ToLower,
	}
	for formula, apply := range formulas {
		for _, rows := range []int{2, 100} {
			run := started(t, mapping(contracts.Mapping{DerivedPath: "v", Formula: formula}))
			run.End(reports.RoleDerived) // so that the source does not wait for it
			shape := &data.Shape{Names: []string{"id", "v"}, Columns: true}
			sink := run.File(reports.RoleSource, "source", shape).Sink()
			var derived []data.Record
			for _, texts := range [][]string{{"A", "B"}, {long, "B"}, {"C", "A"}} {
				dictionary := &data.Dictionary{Values: data.Column{Texts: textsOf(texts)}}
				for range 2 {
					table := codedTable(shape, dictionary, len(derived), rows)
					if err := sink(table.Batch()); err != nil {
						t.Fatal(err)
					}
					for row, id := range table.Columns[0].Text {
						values := []data.Value{data.NewText(id), data.NewText(apply(texts[row%2]))}
						derived = append(derived, data.Record{Shape: shape, Values: values})
					}
				}
			}
			run.End(reports.RoleSource)
			derived[len(derived)-1].Values[1] = data.NewText(apply("B")) // what its entry meant in the others
			if err := run.File(reports.RoleDerived, "derived", shape).Sink()(data.BatchOf(derived)); err != nil {
				t.Fatal(err)
			}
			requireOneMismatch(t, run, len(derived))
		}
	}
}

// codedTable returns rows with ids from first on, which take the two entries of a dictionary in turn.
func codedTable(shape *data.Shape, dictionary *data.Dictionary, first, rows int) *data.Table {
	table := &data.Table{Shape: shape}
	coded := data.Column{Dictionary: dictionary}
	coded.Resize(rows)
	var ids []string
	for row := range rows {
		ids = append(ids, strconv.Itoa(first+row))
		coded.Entries = append(coded.Entries, int32(row%2))
		table.Lines = append(table.Lines, first+row+1)
	}
	table.Columns = []data.Column{{Texts: textsOf(ids)}, coded}
	return table
}

func textsOf(texts []string) data.Texts {
	return data.Texts{Kinds: slices.Repeat([]data.Kind{data.Text}, len(texts)), Text: texts}
}

func requireOneMismatch(t *testing.T, run *Run, records int) {
	t.Helper()
	part := reports.NewPart("test", "1")
	if err := run.Finish(t.Context(), part); err != nil {
		t.Fatal(err)
	}
	if counts := part.Reconciliation.Counts; counts.Matched != records-1 || counts.Mismatched != 1 {
		t.Errorf("got %+v, want only 1 of %d mismatched", counts, records)
	}
}

// A text's result is used again for the same text of the same kind, and no longer once there are too many.
func TestRepeatedTextsChangeNoResult(t *testing.T) {
	run := started(t, mapping(contracts.Mapping{DerivedPath: "v", Formula: `coalesce(v, "none")`}))
	shape := &data.Shape{Names: []string{"id", "v"}, Columns: true}
	var source, derived []data.Record
	add := func(value, want data.Value) {
		id := data.NewInt(int64(len(source)))
		source = append(source, data.Record{Shape: shape, Values: []data.Value{id, value}})
		derived = append(derived, data.Record{Shape: shape, Values: []data.Value{id, want}})
	}
	for i := range 3 * mostOwnEntries {
		text := data.NewText(strconv.Itoa(i / 2))
		add(text, text)
		if i%1000 == 0 {
			add(data.NewText("true"), data.NewText("true"))
			add(data.NewBool(true), data.NewBool(true))
			add(data.NewText(""), data.NewText("none"))
			add(data.NewNull(), data.NewText("none"))
		}
	}
	add(data.NewText("1"), data.NewText("2"))
	// Neither side may wait for the other.
	run.End(reports.RoleSource)
	run.End(reports.RoleDerived)
	sides := map[reports.Role][]data.Record{reports.RoleSource: source, reports.RoleDerived: derived}
	for role, records := range sides {
		if err := run.File(role, string(role), shape).Sink()(data.BatchOf(records)); err != nil {
			t.Fatal(err)
		}
	}
	requireOneMismatch(t, run, len(source))
}
