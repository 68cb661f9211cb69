package reconcile

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// rowsOf reads one JSON object a line.
func rowsOf(t *testing.T, lines string) []data.Record {
	t.Helper()
	var batch []data.Record
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		value, ok := expr.ParseJSON(line)
		if !ok {
			t.Fatalf("not JSON: %s", line)
		}
		batch = append(batch, data.RecordOf(value.At(len(batch)+1, 1)))
	}
	return batch
}

func byID() *contracts.Contract {
	return &contracts.Contract{ID: "test", Path: "c.cue", RecordKey: []string{"id"}, MapSameNames: true}
}

func withoutKey() *contracts.Contract {
	return &contracts.Contract{ID: "test", Path: "c.cue", Keyless: true, MapSameNames: true}
}

// reconciled runs a contract on two batches.
func reconciled(t *testing.T, c *contracts.Contract, setup Setup, source, derived []data.Record) *reports.Part {
	t.Helper()
	plan, err := Compile(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	setup.SourceNames = Names{List: source[0].Shape.Names}
	setup.DerivedNames = Names{List: derived[0].Shape.Names}
	setup.Memory = 1 << 30
	run, err := plan.Start(setup)
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	run.End(reports.RoleDerived) // so that the source does not wait for it
	for _, side := range []struct {
		role  reports.Role
		batch []data.Record
	}{{reports.RoleSource, source}, {reports.RoleDerived, derived}} {
		file := run.File(side.role, string(side.role), nil)
		if err := file.Sink()(data.BatchOf(side.batch)); err != nil {
			t.Fatal(err)
		}
		run.End(side.role)
	}
	part := reports.NewPart(c.ID, "1")
	if err := run.Finish(t.Context(), part); err != nil {
		t.Fatal(err)
	}
	return part
}

// comparedValues reconciles one record whose field v has two JSON values.
func comparedValues(t *testing.T, c *contracts.Contract, expected, observed string) *reports.Reconciliation {
	t.Helper()
	source := rowsOf(t, `{"id": 1, "v": `+expected+`}`)
	derived := rowsOf(t, `{"id": 1, "v": `+observed+`}`)
	return reconciled(t, c, Setup{}, source, derived).Reconciliation
}

func absolute(size string) *contracts.Tolerance {
	number, _ := data.ParseNumber(size)
	return &contracts.Tolerance{Absolute: contracts.Number{Decimal: number}}
}
