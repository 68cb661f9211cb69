package migration

import (
	"slices"
	"testing"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/contracts"
)

func TestKey(t *testing.T) {
	source := catalog.Table{
		Columns: []catalog.Column{{Name: "Id", NotNull: true}, {Name: "Email"}, {Name: "TaxNo", NotNull: true}},
		Key:     []string{"Id"},
		Unique:  [][]string{{"Email"}, {"TaxNo"}},
	}
	derived := catalog.Table{}.WithColumns([]string{"serial", "id", "email", "tax_no"})
	keyedBy := func(table catalog.Table, column string) catalog.Table {
		table.Key = []string{column}
		return table
	}
	file := catalog.Table{}.WithColumns(source.ColumnNames())
	renamed := []contracts.Mapping{{SourcePath: "Id", DerivedPath: "serial"}}
	for _, c := range []struct {
		name            string
		contract        contracts.Contract
		source, derived catalog.Table
		want            []string
	}{
		{"the source's", contracts.Contract{}, source, keyedBy(derived, "email"), []string{"id"}},
		{"by its mapping", contracts.Contract{Mappings: renamed}, source, derived, []string{"serial"}},
		{"never an ignored or nullable one", contracts.Contract{Ignore: []string{"id"}}, source, derived,
			[]string{"tax_no"}},
		{"the contract's", contracts.Contract{RecordKey: []string{"TaxNo"}}, source, derived, []string{"tax_no"}},
		{"the derived table's", contracts.Contract{}, file, keyedBy(derived, "email"), []string{"email"}},
		{"not one that the source lacks", contracts.Contract{}, file, keyedBy(derived, "serial"), nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := PairColumns(&c.contract, c.source, c.derived).Contract()
			if !slices.Equal(got.RecordKey, c.want) || got.Keyless != (c.want == nil) {
				t.Errorf("the key is %v and keyless %v, want %v", got.RecordKey, got.Keyless, c.want)
			}
		})
	}
}
