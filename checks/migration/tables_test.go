package migration

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/contracts"
)

// sideOf makes a side of names such as "orders", "sales.orders" and "view:totals".
func sideOf(names string) Side {
	var side Side
	for name := range strings.FieldsSeq(names) {
		var table catalog.Table
		name, table.View = strings.CutPrefix(name, "view:")
		table.Name = name
		if schema, own, qualified := strings.Cut(name, "."); qualified {
			table.Schema, table.Name = schema, own
		}
		table.Locations = []string{name}
		side.Tables = append(side.Tables, table)
	}
	return side
}

func describe(match *Match) string {
	var fates []string
	for _, pair := range match.Pairs {
		fates = append(fates, pair.Name+"="+pair.Derived.QualifiedName())
	}
	for _, table := range match.LeftOut {
		fates = append(fates, string(table.Why)+":"+table.Path)
	}
	return strings.Join(fates, " ")
}

func TestMatchTables(t *testing.T) {
	for _, c := range []struct {
		name, source, derived string
		entries               []*contracts.Table
		want                  string
	}{
		{name: "a schema does not count", source: "OrderLine", derived: "app.order_line",
			want: "OrderLine=app.order_line"},
		{name: "but it tells tables apart", source: "a.t b.t", derived: "b.t a.t", want: "a.t=a.t b.t=b.t"},
		{name: "one of two is lost", source: "a.t b.t", derived: "a.t", want: "a.t=a.t lost:b.t"},
		{name: "either could be it", source: "t", derived: "a.t b.t", want: "lost:t added:a.t added:b.t"},
		{name: "views are left out", source: "t view:v", derived: "t view:v", want: "t=t view:v"},
		{name: "a view stands for a table", source: "t view:u", derived: "view:t u", want: "t=t u=u"},
		{name: "a table comes before a view", source: "t", derived: "view:t T", want: "t=T view:t"},
		{name: "a view with an entry", source: "view:v view:w", derived: "view:v",
			entries: []*contracts.Table{{Name: "v"}, {Name: "w"}}, want: "v=v lost:w"},
		{name: "to comes before the name", source: "a", derived: "a b",
			entries: []*contracts.Table{{Name: "a", To: "b"}}, want: "a=b added:a"},
		{name: "to names nothing", source: "a", derived: "a",
			entries: []*contracts.Table{{Name: "a", To: "b"}}, want: "lost:a added:a"},
		{name: "to takes another's table", source: "a b", derived: "b",
			entries: []*contracts.Table{{Name: "a", To: "b"}}, want: "a=b lost:b"},
		{name: "skip covers both sides", source: "a b", derived: "a B",
			entries: []*contracts.Table{{Name: "b", Skip: "why"}}, want: "a=a skipped:b"},
	} {
		t.Run(c.name, func(t *testing.T) {
			match, err := MatchTables(&contracts.Contract{Tables: c.entries}, sideOf(c.source), sideOf(c.derived))
			if err != nil {
				t.Fatal(err)
			}
			if got := describe(match); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
