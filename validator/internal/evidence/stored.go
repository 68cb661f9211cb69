package evidence

import (
	"context"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// stored is a record and its report. Each was read once, so what was hashed is what is judged.
type stored struct {
	record, report checks.Document
	content        []byte // of the report
	// own is the report, if this program wrote it.
	own *reports.Report
}

// field returns a text of the record.
func (s *stored) field(name string) string {
	return strings.TrimSpace(s.record.Value.Field(name).Text())
}

// fieldAt returns the position of a field of the record.
func (s *stored) fieldAt(name string) reports.Position {
	return s.record.At(s.record.Value.Field(name))
}

// replayable reports whether the report says what was run.
func (s *stored) replayable() bool { return s.own != nil && s.own.Request != nil }

// An examiner reads stored evidence, and says in part what is wrong with it.
type examiner struct {
	files   *tree.Tree
	options engine.Options
	part    *reports.Part
}

// examine reads the evidence at a record. It returns nil if that cannot be trusted to say pass.
func (x examiner) examine(ctx context.Context, record tree.Ref) *stored {
	evidence, faults := x.load(ctx, record)
	for _, fault := range faults {
		x.part.Tally.Add(soundCheck.Rule(), reports.Failed, fault)
	}
	if len(faults) > 0 {
		return nil
	}
	return evidence
}

func (x examiner) load(ctx context.Context, record tree.Ref) (*stored, []reports.Violation) {
	s := &stored{}
	var faults []reports.Violation
	record.Role = reports.RoleRecord
	s.record, _, faults = x.read(ctx, record, "record")
	isReport := !s.record.Value.Field("overall_verdict").IsEmpty() && s.field("report_path") == ""
	if len(faults) > 0 && isReport {
		return nil, []reports.Violation{
			{
				Position: at(s.record.Path),
				Message:  "this is a report, and not the record of one",
				Hint: "write its record with `validator record --report FILE --ticket ID " +
					"--producer NAME --output RECORD`",
			},
		}
	}
	if len(faults) > 0 {
		return nil, faults
	}
	name := strings.ReplaceAll(s.field("report_path"), `\`, "/")
	if slices.Contains(strings.Split(name, "/"), "..") || path.IsAbs(name) {
		return nil, []reports.Violation{{
			Position: s.fieldAt("report_path"),
			Field:    "report_path",
			Expected: "a path from the project root, with no ..",
			Observed: name,
		}}
	}
	s.report, s.content, faults = x.read(ctx, tree.Ref{Path: name, Role: reports.RoleReport}, "report")
	if s.content != nil {
		faults = append(faults, s.digestFaults()...)
	}
	if len(faults) == 0 {
		faults = s.reportFaults()
	}
	return s, faults
}

// read reads a file and holds it to a built-in contract. The content is nil if it could not be read.
func (x examiner) read(
	ctx context.Context,
	ref tree.Ref,
	contract string,
) (checks.Document, []byte, []reports.Violation) {
	name := x.files.Name(ref.Path)
	x.part.Tally.Checked(soundCheck.Rule(), name)
	content, err := x.files.ReadFile(ref)
	if link := tree.LinkOn(x.options.Files, name); err == nil && link != "" {
		err = reports.Problemf(at(name), "the evidence is reached through the link %s", link).
			WithHint("keep evidence as plain files in the project")
	}
	var value data.Value
	if err == nil {
		value, err = source.ParseOne(name, content, source.As("json"), x.options.Limits)
	}
	if err != nil {
		return checks.Document{}, nil, reports.Violations(name, err)
	}
	x.part.Read(name, reports.Summary{Kind: contract})
	return checks.Document{Path: name, Value: value}, content, x.shapeFaults(ctx, name, content, contract)
}

// shapeFaults has the engine judge the very bytes that were read.
func (x examiner) shapeFaults(ctx context.Context, name string, content []byte, contract string) []reports.Violation {
	const copied = "evidence.json"
	options := x.options
	options.Files = fstest.MapFS{copied: {Data: content}}
	request := reports.Request{Contract: contracts.BuiltinPrefix + contract, Paths: []string{copied}}
	report, err := engine.Run(ctx, request, options)
	if err != nil {
		return reports.Violations(name, err)
	}
	var faults []reports.Violation
	for _, finding := range report.Findings {
		if finding.Verdict() == reports.Pass {
			continue
		}
		for _, v := range finding.Violations {
			v.Path = name
			v.Related = reports.Position{}
			faults = append(faults, v)
		}
	}
	return faults
}

func (s *stored) digestFaults() []reports.Violation {
	recorded, actual := s.field("report_sha256"), reports.Digest(s.content)
	if strings.EqualFold(recorded, actual) {
		return nil
	}
	return []reports.Violation{{
		Position: at(s.report.Path),
		Related:  s.fieldAt("report_sha256"),
		Field:    "report_sha256",
		Expected: recorded,
		Observed: actual,
		Message:  "the report is not the one that the record was written for" + lineEndingsNote(s.content, recorded),
	}}
}

// reportFaults says why the report is no independent pass. It decodes one that this program wrote.
func (s *stored) reportFaults() []reports.Violation {
	report := s.report.Value
	fault := func(field, message string) []reports.Violation {
		return []reports.Violation{{Position: s.report.At(report.Field(field)), Field: field, Message: message}}
	}
	verdict, findings := report.Field("overall_verdict"), report.Field("findings")
	independent := report.Field("independent_validator_evidence").Text() != "false" &&
		report.Field("validation_kind").Text() != string(reports.KindShape)
	anyPassed := slices.ContainsFunc(findings.Items(), func(finding data.Value) bool {
		return finding.Field("status").Text() == string(reports.StatusPass)
	})
	switch {
	case report.Field("validator_role").Text() != "validator" || findings.Kind() != data.List:
		return fault("validator_role", "this is no protocol report")
	case !independent:
		return fault("independent_validator_evidence",
			"a shape report, a shard or the report of another command is no independent evidence")
	case verdict.Text() != string(reports.Pass):
		return []reports.Violation{{
			Position: s.report.At(verdict), Field: "overall_verdict", Expected: "pass", Observed: verdict.String(),
		}}
	case !anyPassed:
		return fault("findings", "the report says pass, and no rule passed")
	case report.Field("missing_evidence").Len() > 0:
		return fault("missing_evidence", "the report says pass, and that evidence is missing")
	case report.Field("report_format").Kind() == data.Absent:
		return nil // another program wrote it
	}
	var err error
	if s.own, err = reports.Decode(s.content); err != nil {
		return reports.Violations(s.report.Path, err)
	}
	if slices.ContainsFunc(s.own.Bindings, func(b reports.Binding) bool { return b.Piped }) {
		return fault("bindings", "the report read standard input or a pipe, so it cannot be replayed")
	}
	if s.own.Request == nil && s.own.Kind != reports.KindCriteria {
		return fault("request", "the report does not say what was run, so it cannot be replayed")
	}
	return nil
}
