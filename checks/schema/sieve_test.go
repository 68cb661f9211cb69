package schema_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A batch is sifted by column, and a record that comes alone is not.
func TestABatchHasTheFaultsOfItsRecords(t *testing.T) {
	const rows = 24
	clean, faulty := 0, 0
	for seed := range *seeds {
		g := newGenerator(seed * 4) // shallow
		source, compiled := g.rowSchema(t, seed)
		if compiled == nil {
			continue
		}
		records := g.rows(t, rows, seed%2 == 0)
		together, alone := &reports.Entry{}, &reports.Entry{}
		errTogether := compiled.Judge("d", together, checks.Screen{}).Batch(data.BatchOf(records))
		var errAlone error
		for row := 0; row < rows && errAlone == nil; row++ {
			before := alone.Count
			errAlone = compiled.Judge("d", alone, checks.Screen{}).Batch(data.BatchOf(records[row : row+1]))
			if alone.Count == before {
				clean++
			} else {
				faulty++
			}
		}
		if together.Count != alone.Count || describe(together) != describe(alone) ||
			(errTogether == nil) != (errAlone == nil) {
			t.Errorf("%s\ntogether: %d, %v\n%s\nalone: %d, %v\n%s", source,
				together.Count, errTogether, describe(together), alone.Count, errAlone, describe(alone))
		}
	}
	if min(clean, faulty) < int(*seeds) {
		t.Errorf("%d rows are clean and %d faulty: the test needs many of both", clean, faulty)
	}
}

// rowSchema returns a schema of two fields, in CUE or JSON Schema. It is nil if it contradicts itself.
func (g generator) rowSchema(t *testing.T, seed uint64) (string, *schema.Schema) {
	if seed%3 == 0 {
		source := `{"type":"object","required":[` + g.pick("", `"a"`, `"a","b"`) + `],` +
			`"properties":{"a":` + g.jsonSchema(1) + `,"b":` + g.jsonSchema(0) + `}}`
		return source, compile(t, source)
	}
	imports, _ := g.crossedLines()
	source := imports + "schema: {a" + g.pick("!", "?", "") + ": " + g.scalar() + ", b?: " + g.value(1, nil) + "}"
	compiled, err := schema.FromCUE(schemaField(source), &contracts.Guard{})
	if err != nil {
		return source, nil
	}
	return source, compiled
}

// rows returns records with the fields a and b, whose values are cells or typed.
func (g generator) rows(t *testing.T, count int, areCells bool) []data.Record {
	shape := &data.Shape{Names: []string{"a", "b"}, Columns: areCells}
	records := make([]data.Record, count)
	for row := range records {
		records[row] = data.Record{Shape: shape, Line: row + 1}
		for range shape.Names {
			text := g.data(g.IntN(2))
			value := parse(t, text).At(0, 0)
			switch {
			case areCells:
				value = data.Scalar(data.Cell, g.pick(strings.Trim(text, `"`), value.Text(), "", "01", "1e-05"))
			case g.IntN(4) == 0:
				value = data.Value{}
			}
			records[row].Values = append(records[row].Values, value)
		}
	}
	return records
}
