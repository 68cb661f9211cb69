package mcp

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/status"
)

type checkArguments struct {
	Paths    []string `json:"paths,omitempty" jsonschema:"files, folders or patterns, from the project root"`
	Contract string   `json:"contract,omitempty" jsonschema:"a contract file or builtin:NAME; else the project's"`
	Schema   string   `json:"schema,omitempty" jsonschema:"a JSON Schema file, in place of a contract"`
	Input    string   `json:"input,omitempty" jsonschema:"a Railyard validator input file, in place of paths"`
	Workflow string   `json:"workflow,omitempty" jsonschema:"check only the state of this workflow"`

	SchemaRefs map[string]string `json:"schema_refs,omitempty" jsonschema:"the folder for each remote address"`
	Encoding   string            `json:"encoding,omitempty" jsonschema:"the files' encoding, such as windows-1252"`
	Table      tableSettings     `json:"table,omitzero" jsonschema:"how the checked tables were saved"`
}

// tableSettings are the settings that a blocked table's hint names.
type tableSettings struct {
	Separator  string   `json:"separator,omitempty" jsonschema:"the character between cells"`
	Quoting    string   `json:"quoting,omitempty" jsonschema:"double, backslash or none"`
	HeaderRow  int      `json:"header_row,omitzero" jsonschema:"the header's line, from 1"`
	FooterRows int      `json:"footer_rows,omitzero" jsonschema:"how many rows at the end are not records"`
	Columns    []string `json:"columns,omitempty" jsonschema:"the names of the columns, if there is no header"`
	Records    string   `json:"records,omitempty" jsonschema:"the field of a document that holds its records"`
}

func (t tableSettings) storage() reports.Storage {
	return reports.Storage{
		Separator:  t.Separator,
		Quoting:    reports.Quoting(t.Quoting),
		HeaderRow:  t.HeaderRow,
		FooterRows: t.FooterRows,
		Columns:    t.Columns,
		Records:    t.Records,
	}
}

func (p *project) check(ctx context.Context, in checkArguments) (*judgement, error) {
	for address, folder := range in.SchemaRefs {
		in.SchemaRefs[address] = p.inRoot(folder)[0]
	}
	return p.run(ctx, reports.Request{
		Paths:      p.inRoot(in.Paths...),
		Contract:   p.inRoot(in.Contract)[0],
		Input:      p.inRoot(in.Input)[0],
		Schema:     p.inRoot(in.Schema)[0],
		Workflow:   in.Workflow,
		SchemaRefs: in.SchemaRefs,
		Encoding:   in.Encoding,
		Storage:    in.Table.storage(),
	})
}

type reconcileArguments struct {
	Source     string   `json:"source" jsonschema:"a data file, book.xlsx#Sheet or app.db#table, from the project root"`
	Derived    string   `json:"derived" jsonschema:"the data that was made from it"`
	Contract   string   `json:"contract,omitempty" jsonschema:"the contract file that maps the fields"`
	Key        []string `json:"key,omitempty" jsonschema:"the key columns, each NAME or SOURCE_NAME=DERIVED_NAME"`
	Keyless    bool     `json:"keyless,omitempty" jsonschema:"compare the rows as a multiset"`
	Map        []string `json:"map,omitempty" jsonschema:"other columns with two names, each SOURCE_NAME=DERIVED_NAME"`
	Ignore     []string `json:"ignore,omitempty" jsonschema:"columns that are not compared"`
	Encoding   string   `json:"encoding,omitempty" jsonschema:"the encoding of the source, such as windows-1252"`
	Decimal    string   `json:"decimal,omitempty" jsonschema:"the source's decimal mark: . or ,"`
	DateFormat string   `json:"date_format,omitempty" jsonschema:"the source's dates, such as DD/MM/YYYY"`
	Zone       string   `json:"zone,omitempty" jsonschema:"the zone of times with no offset, such as UTC"`
	Tolerance  string   `json:"tolerance,omitempty" jsonschema:"how far apart two numbers may be, such as 0.005"`

	Table           tableSettings `json:"table,omitzero" jsonschema:"how the source was saved"`
	DerivedTable    tableSettings `json:"derived_table,omitzero" jsonschema:"how the derived data was saved"`
	DerivedEncoding string        `json:"derived_encoding,omitempty" jsonschema:"the encoding of the derived file"`
}

func (p *project) reconcile(ctx context.Context, in reconcileArguments) (*judgement, error) {
	return p.run(ctx, reports.Request{
		Source:     p.inRoot(in.Source),
		Derived:    p.inRoot(in.Derived),
		Contract:   p.inRoot(in.Contract)[0],
		Key:        in.Key,
		Keyless:    in.Keyless,
		Map:        in.Map,
		Ignore:     in.Ignore,
		Encoding:   in.Encoding,
		Decimal:    in.Decimal,
		DateFormat: in.DateFormat,
		Zone:       in.Zone,
		Tolerance:  in.Tolerance,

		Storage:         in.Table.storage(),
		DerivedStorage:  in.DerivedTable.storage(),
		DerivedEncoding: in.DerivedEncoding,
	})
}

func (p *project) run(ctx context.Context, request reports.Request) (*judgement, error) {
	if err := validator.ValidateRequest(request); err != nil {
		return nil, err
	}
	plan := validator.NewPlan(request, p.Engine)
	if err := p.admit(plan); err != nil {
		return nil, err
	}
	return judgementOf(plan.Run(ctx))
}

// inRoot respells the absolute paths that lie inside the project, as agents often write them. The root refuses
// the others.
func (p *project) inRoot(names ...string) []string {
	for i, name := range names {
		if filepath.IsAbs(name) {
			names[i], _ = status.Within(p.Dir, name)
		}
	}
	return names
}

type explainArguments struct {
	Rule string `json:"rule,omitempty" jsonschema:"a rule_id from a finding"`
}

type explanation struct {
	// Rules is the list of all ids, for a call that names none.
	Rules       []string `json:"rules,omitempty"`
	RuleID      string   `json:"rule_id,omitempty"`
	Explanation string   `json:"explanation,omitempty"`
	WhatToFix   []string `json:"what_to_fix"`
}

func (p *project) explain(_ context.Context, in explainArguments) (*explanation, error) {
	if in.Rule == "" {
		all := &explanation{WhatToFix: []string{}}
		for _, check := range p.checks {
			all.Rules = append(all.Rules, check.ID)
		}
		slices.Sort(all.Rules)
		return all, nil
	}
	check, hint := validator.Explain(clip(in.Rule), p.checks)
	if check == nil {
		const unknown = "no built-in check is named %q; a rule of your own is explained by its contract"
		return nil, reports.Problemf(reports.Position{}, unknown, clip(in.Rule)).WithHint(hint)
	}
	return &explanation{RuleID: check.ID, Explanation: check.Explanation(), WhatToFix: []string{check.Fix}}, nil
}
