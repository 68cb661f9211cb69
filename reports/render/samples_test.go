package render

import (
	"strings"
	"testing"

	"github.com/validator/validator/reports"
)

func at(path string, line int) reports.Position {
	return reports.Position{Path: path, Line: line}
}

func rule(id, title, fix string) reports.Rule {
	return reports.Rule{ID: id, Severity: reports.Error, Title: title, Fix: fix}
}

func bind(path string, role reports.Role) reports.Binding {
	return reports.Binding{Path: path, Role: role, SHA256: reports.Digest([]byte(path))}
}

func assemble(kind reports.Kind, gate *reports.Gate, part *reports.Part, bindings ...reports.Binding) *reports.Report {
	report := reports.Assemble(reports.Draft{Kind: kind, Gate: gate, Parts: []*reports.Part{part}, Bindings: bindings})
	report.ValidatorVersion = "v1.0.0"
	return report
}

func written(t *testing.T, format string, report *reports.Report) string {
	t.Helper()
	var out strings.Builder
	if err := Write(&out, format, report, Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const source, derived = "data/orders.csv", "out/orders.jsonl"

var values = rule(
	reports.RuleValues,
	"each derived value follows from its source",
	"correct the transform and write the derived data again",
)

func migration(counts reports.Counts, fields ...reports.FieldCount) *reports.Part {
	part := reports.NewPart("orders-migration", "1.0.0")
	part.Read(source, reports.Summary{Kind: "csv", Skipped: reports.Skipped{Rows: 2, TitleRows: 1}})
	part.Read(derived, reports.Summary{Kind: "jsonl"})
	part.Reconciliation = &reports.Reconciliation{
		ContractID: part.ContractID, Source: []string{source}, Derived: []string{derived}, Key: []string{"id"},
		Counts: counts, Fields: fields, Ignored: []string{"loaded_at"},
	}
	part.Tally.Checked(rule("schema", "each record fits the schema", ""), derived)
	part.Tally.Checked(rule("unique_keys", "no key is repeated", ""), derived)
	return part
}

func failingMigration() *reports.Report {
	part := migration(
		reports.Counts{
			SourceRecords:  1250,
			DerivedRecords: 1207,
			Matched:        1199,
			Mismatched:     7,
			Missing:        2,
			Orphaned:       1,
			Filtered:       42,
		},
		reports.FieldCount{Field: "country"},
		reports.FieldCount{Field: "zip", Mismatches: 2},
		reports.FieldCount{Field: "total", Mismatches: 4},
		reports.FieldCount{Field: "customer", Mismatches: 1},
	)
	part.Reconciliation.Totals = []reports.Total{{Name: "revenue", Source: "184302.75", Derived: "184168.26"}}
	const zeros = "write zip as text"
	for _, v := range []reports.Violation{
		{
			Position: at(derived, 18), Key: "ORD-1018", Field: "total",
			Expected: "-42.50", Observed: "42.50", Message: "the sign is lost",
		},
		{
			Position: at(derived, 77), Key: "ORD-1079", Field: "zip",
			Expected: `"02134"`, Observed: `"2134"`, Message: "a leading zero is lost", Hint: zeros,
		},
		{
			Position: at(derived, 203), Key: "ORD-1211", Field: "customer",
			Expected: `"Zoë Müller"`, Observed: `"ZoÃ« Müller"`,
		},
		{
			Position: at(derived, 340), Key: "ORD-1352", Field: "zip",
			Expected: `"07030"`, Observed: `"7030"`, Message: "a leading zero is lost", Hint: zeros,
		},
		{Position: at(derived, 512), Key: "ORD-1530", Field: "total", Expected: "1299.99", Observed: "1299.00"},
		{
			Position: at(derived, 688), Key: "ORD-1713", Field: "total",
			Expected: "-18.00", Observed: "18.00", Message: "the sign is lost",
		},
		{Position: at(derived, 941), Key: "ORD-1975", Field: "total", Expected: "64.35", Observed: "64.53"},
	} {
		v.Related = at(source, v.Line+3+v.Line/30)
		part.Tally.Add(values, reports.Failed, v)
	}
	carried := rule(
		"record_completeness",
		"each source record has one derived record",
		"carry over the missing records and drop the invented ones",
	)
	part.Tally.Add(carried, reports.Failed, reports.Violation{
		Position: at(source, 1252),
		Key:      "ORD-2249",
		Message:  "missing from " + derived,
	})
	part.Tally.Add(carried, reports.Failed, reports.Violation{
		Position: at(source, 1253),
		Key:      "ORD-2250",
		Message:  "missing from " + derived,
	})
	part.Tally.Add(carried, reports.Failed, reports.Violation{
		Position: at(derived, 1207),
		Key:      "ORD-TEST",
		Message:  "no source record has this key",
	})
	return assemble(
		reports.KindContract,
		nil,
		part,
		bind("orders.cue", reports.RoleContract),
		bind(source, reports.RoleSource),
		bind(derived, reports.RoleDerived),
	)
}

// toleratedMigration passes with a mismatch within its budget, and a warning.
func toleratedMigration() *reports.Report {
	part := migration(
		reports.Counts{SourceRecords: 1000000, DerivedRecords: 1000000, Matched: 999999, Mismatched: 1},
		reports.FieldCount{Field: "total", Mismatches: 1},
	)
	part.Reconciliation.AllowedMismatches = 5
	part.Tally.Add(values, reports.Failed, reports.Violation{
		Position: at(derived, 9),
		Key:      "ORD-9",
		Field:    "total",
		Expected: "1.10",
		Observed: "1.11",
	})
	part.Tally.Add(
		reports.Rule{ID: "has_email", Severity: reports.Warn, Title: "each order has an email address"},
		reports.Failed,
		reports.Violation{
			Position: reports.Position{Path: derived, Line: 4, Column: 31},
			Field:    "email",
			Message:  "is empty",
		},
	)
	part.Tally.Entry(rule("preserve_sign", "signs are kept", ""), derived, reports.NotApplicable)
	part.Notef("%s is separated by semicolons.", source)
	return assemble(reports.KindContract, nil, part)
}

func gateReport(outcome reports.Outcome) *reports.Report {
	part := reports.NewPart("", "")
	unchanged := rule(
		"terms_unchanged",
		"the change leaves its terms alone",
		"ask an approver to review it, then pass `--approved-by NAME`",
	)
	ticket := reports.GateTicket{
		ID:          "DATA-12",
		Open:        true,
		Requirement: "required",
		Risk:        "high",
		Assurance:   reports.Replayed,
		Verdict:     reports.Pass,
		Unchecked:   "totals look plausible",
	}
	gate := &reports.Gate{
		Base:       strings.Repeat("3f9a", 10),
		Decision:   "accept",
		ApprovedBy: "maintainer",
		Next:       []string{`git commit -m "Accept DATA-12" -- evidence/`},
	}
	part.Tally.Checked(unchanged, "orders.cue")
	if outcome != reports.Passed {
		part.Tally.Add(unchanged, outcome, reports.Violation{
			Position: at("orders.cue", 14),
			Message:  "the contract differs from the base",
		})
		gate.Decision = "hold"
		gate.ApprovedBy = ""
		ticket.Verdict = part.Verdict()
	}
	gate.Tickets = []reports.GateTicket{ticket}
	return assemble(reports.KindGate, gate, part, bind("orders.cue", reports.RoleContract))
}

func samples() map[string]*reports.Report {
	return map[string]*reports.Report{
		"tables":    wholeMigration(),
		"fail":      failingMigration(),
		"tolerated": toleratedMigration(),
		"accepted":  gateReport(reports.Passed),
		"review":    gateReport(reports.Review),
		"blocked":   assemble(reports.KindContract, nil, reports.NewPart("orders-migration", "1.0.0")),
	}
}

// wholeMigration has several tables, and in one of them a rare cause beside a frequent one.
func wholeMigration() *reports.Report {
	table := func(name string, counts reports.Counts) *reports.Part {
		part := reports.NewPart("shop", "1")
		part.Reconciliation = &reports.Reconciliation{
			ContractID: "shop", Table: name, Key: []string{"id"}, Counts: counts, Tolerance: "0.001",
			Source: []string{"old/" + name + ".csv"}, Derived: []string{"new/" + name + ".csv"},
		}
		part.Tally.Checked(values, "new/"+name+".csv")
		return part
	}
	customers := table("customers", reports.Counts{SourceRecords: 59, DerivedRecords: 59, Matched: 59})
	customers.TablesLeftOut = []reports.TableLeftOut{
		{Table: "refunds", Why: reports.TableLost},
		{Table: "schema_migrations", Why: reports.TableSkipped, Reason: "belongs to the migration tool"},
	}
	orders := table("orders", reports.Counts{
		SourceRecords: 130000, DerivedRecords: 130000, Matched: 996, Mismatched: 129003, Accepted: 1,
	})
	example := func(line int, field, expected, observed string) []reports.Violation {
		v := reports.Violation{Position: at("new/orders.csv", line), Key: "7", Field: field}
		v.Expected, v.Observed = expected, observed
		orders.Tally.Add(values, reports.Failed, v)
		return []reports.Violation{v}
	}
	r := orders.Reconciliation
	r.Fields = []reports.FieldCount{{Field: "placed", Mismatches: 129000}, {Field: "price", Mismatches: 4203}}
	r.Causes = []reports.Cause{
		{
			Field: "placed", Cause: "shifted by +1 hour", Count: 129000, Smallest: "3600", Largest: "3600",
			Unit: reports.Seconds, Examples: example(2, "placed", "2026-03-04T10:00:00", "2026-03-04T11:00:00"),
		},
		{
			Field: "price", Cause: "rounded", Count: 4200, Smallest: "0.002", Largest: "0.005",
			Examples: example(9, "price", "7.125", "7.13"),
			Accept:   "tables: orders: compare: price: tolerance: absolute: 0.005",
		},
		{
			Field: "price", Cause: "scaled by 10", Count: 3, Smallest: "45", Largest: "171",
			Examples: example(88012, "price", "19", "190"),
		},
	}
	r.Allowances = []reports.Allowance{{Field: "price", Tolerance: "0.001", Absorbed: 12, Largest: "0.0009"}}
	r.Accepted = []reports.AcceptedDifference{{
		Position: at("known.csv", 2), Key: "41", Field: "price", Expected: "5", Observed: "0", Reason: "a gift",
		Occurs: true,
	}}
	orders.References = []reports.Reference{{Table: "orders", Fields: []string{"customer_id"}, Checked: 130000}}
	report := reports.Assemble(reports.Draft{Kind: reports.KindContract, Parts: []*reports.Part{customers, orders}})
	report.ValidatorVersion = "v1.0.0"
	return report
}
