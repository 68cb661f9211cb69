package reconcile

import (
	"slices"
	"strconv"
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
	run := started(t, mapping(contracts.Mapping{DerivedPath: "v", Formula: `concat(v, "!")`}))
	run.End(reports.RoleDerived) // so that the source does not wait for it
	shape := &data.Shape{Names: []string{"id", "v"}, Columns: true}
	sink := run.File(reports.RoleSource, "source", shape).Sink()
	var derived []data.Record
	for _, entries := range [][]string{{"a", "b"}, {"c", "a"}} {
		dictionary := &data.Dictionary{
			Values: data.Column{Texts: data.Texts{Kinds: []data.Kind{data.Text, data.Text}, Text: entries}},
		}
		for _, entry := range []int32{0, 1, 1, 0} {
			id, text := strconv.Itoa(len(derived)), entries[entry]
			table := data.Table{Shape: shape, Lines: []int{len(derived) + 1}, Columns: []data.Column{
				{Texts: oneText(id)},
				{Texts: oneText(""), Dictionary: dictionary, Entries: []int32{entry}},
			}}
			if err := sink(table.Batch()); err != nil {
				t.Fatal(err)
			}
			values := []data.Value{data.NewText(id), data.NewText(text + "!")}
			derived = append(derived, data.Record{Shape: shape, Values: values})
		}
	}
	run.End(reports.RoleSource)
	derived[7].Values[1] = data.NewText("a!") // what its entry meant in the first dictionary
	if err := run.File(reports.RoleDerived, "derived", shape).Sink()(data.BatchOf(derived)); err != nil {
		t.Fatal(err)
	}
	part := reports.NewPart("test", "1")
	if err := run.Finish(t.Context(), part); err != nil {
		t.Fatal(err)
	}
	if counts := part.Reconciliation.Counts; counts.Matched != 7 || counts.Mismatched != 1 {
		t.Errorf("got %+v, want 7 matched and 1 mismatched", counts)
	}
}

func oneText(text string) data.Texts {
	return data.Texts{Kinds: []data.Kind{data.Text}, Text: []string{text}}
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
	part := reports.NewPart("test", "1")
	if err := run.Finish(t.Context(), part); err != nil {
		t.Fatal(err)
	}
	if counts := part.Reconciliation.Counts; counts.Matched != len(source)-1 || counts.Mismatched != 1 {
		t.Errorf("got %+v, want only 1 mismatched", counts)
	}
}
