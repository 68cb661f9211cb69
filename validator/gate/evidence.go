package gate

import (
	"context"
	"errors"
	"io/fs"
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

// An evidence is a record and its report. Each was read once: what is hashed is what is judged.
type evidence struct {
	record, report checks.Document
	content        []byte
	// own is the report, if this program wrote it.
	own *reports.Report
}

// An examiner applies Railyard's checks of a record, and ours.
type examiner struct {
	files   *tree.Tree
	options engine.Options
	part    *reports.Part
	sound   bool
}

func (x *examiner) fail(v reports.Violation) {
	x.sound = false
	x.part.Tally.Add(evidenceSound.Rule(), reports.Failed, v)
}

// examine reads the evidence at a record. It returns nil if that cannot be trusted to say pass, and part then says why.
func examine(
	ctx context.Context,
	record tree.Ref,
	files *tree.Tree,
	options engine.Options,
	part *reports.Part,
) *evidence {
	x, e := &examiner{files: files, options: options, part: part, sound: true}, &evidence{}
	record.Role = reports.RoleRecord
	e.record, _ = x.read(ctx, record, "record")
	if !x.sound {
		return nil
	}
	name := strings.ReplaceAll(e.field("report_path"), `\`, "/")
	if slices.Contains(strings.Split(name, "/"), "..") || path.IsAbs(name) {
		x.fail(reports.Violation{Position: e.record.At(e.record.Value.Field("report_path")), Field: "report_path",
			Expected: "a path from the project root, with no ..", Observed: name})
		return nil
	}
	e.report, e.content = x.read(ctx, tree.Ref{Path: name, Role: reports.RoleReport}, "report")
	if e.content == nil {
		return nil
	}
	if digest := reports.Digest(e.content); !strings.EqualFold(digest, e.field("report_sha256")) {
		x.fail(reports.Violation{
			Position: at(e.report.Path),
			Field:    "report_sha256",
			Expected: e.field("report_sha256"),
			Observed: digest,
			Message: "the report is not the one that the record was written for" + lineEndingsNote(
				e.content,
				e.field("report_sha256"),
			),
			Related: e.record.At(e.record.Value.Field("report_sha256")),
		})
	}
	if x.sound {
		x.checkReport(e)
	}
	if !x.sound {
		return nil
	}
	return e
}

func (e *evidence) field(name string) string {
	return strings.TrimSpace(e.record.Value.Field(name).Text())
}

// read reads a file and holds it to a built-in contract. The content is nil if it could not be read.
func (x *examiner) read(ctx context.Context, ref tree.Ref, contract string) (checks.Document, []byte) {
	name := x.files.Name(ref.Path)
	x.part.Tally.Checked(evidenceSound.Rule(), name)
	content, err := x.files.ReadFile(ref)
	if link := x.linkOn(name); err == nil && link != "" {
		err = reports.Problemf(
			at(name),
			"the evidence is reached through the link %s",
			link,
		).WithHint(
			"keep evidence as plain files in the project",
		)
	}
	var value data.Value
	if err == nil {
		value, err = source.ParseOne(name, content, source.As("json"), x.options.Limits)
	}
	if err != nil {
		for _, v := range reports.Violations(name, err) {
			x.fail(v)
		}
		return checks.Document{}, nil
	}
	x.part.Read(name, reports.Summary{Kind: contract})
	const copied = "evidence.json"
	options := x.options
	options.Files = fstest.MapFS{copied: {Data: content}}
	shape, err := engine.Run(
		ctx,
		reports.Request{Contract: contracts.BuiltinPrefix + contract, Paths: []string{copied}},
		options,
	)
	x.sound = x.sound && err == nil
	if err == nil {
		for _, finding := range shape.Findings {
			for _, v := range finding.Violations {
				v.Path, v.Related = name, (reports.Position{})
				if finding.Verdict() != reports.Pass {
					x.fail(v)
				}
			}
		}
	}
	return checks.Document{Path: name, Value: value}, content
}

// linkOn returns the first link on the way to a file inside the project, or "".
func (x *examiner) linkOn(name string) string {
	for ; name != "." && fs.ValidPath(name); name = path.Dir(name) {
		if info, err := fs.Lstat(x.options.Files, name); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return name
		}
	}
	return ""
}

func (x *examiner) checkReport(e *evidence) {
	report := e.report.Value
	refuse := func(field, message string) {
		x.fail(reports.Violation{Position: e.report.At(report.Field(field)), Field: field, Message: message})
	}
	passed := slices.ContainsFunc(report.Field("findings").Items(), func(finding data.Value) bool {
		return finding.Field("status").Text() == string(reports.StatusPass)
	})
	switch verdict := report.Field("overall_verdict"); {
	case report.Field("validator_role").Text() != "validator" || report.Field("findings").Kind() != data.List:
		refuse("validator_role", "this is no protocol report")
	case report.Field("independent_validator_evidence").Text() == "false" || report.Field("validation_kind").Text() == string(reports.KindShape):
		refuse(
			"independent_validator_evidence",
			"a shape report, a shard or the report of another command is no independent evidence",
		)
	case verdict.Text() != string(reports.Pass):
		x.fail(reports.Violation{
			Position: e.report.At(verdict),
			Field:    "overall_verdict",
			Expected: "pass",
			Observed: verdict.String(),
		})
	case !passed:
		refuse("findings", "the report says pass, and no rule passed")
	case report.Field("missing_evidence").Len() > 0:
		refuse("missing_evidence", "the report says pass, and that evidence is missing")
	case report.Field("report_format").Kind() != data.Absent:
		var err error
		e.own, err = reports.Decode(e.content)
		if err == nil && e.own.Request == nil {
			err = errors.New("the report does not say what was run, so it cannot be replayed")
		}
		if err != nil {
			x.fail(reports.Violations(e.report.Path, err)[0])
		}
	}
}

// evidenceOf examines a ticket's record. It returns nil if there is none, or none that is sound.
func (g *gate) evidenceOf(ctx context.Context, t *ticket, runnable bool) *evidence {
	t.part.Tally.Checked(evidencePresent.Rule(), t.recordPath)
	if !g.files.Has(t.recordPath) {
		hint := "run " + remake(t.ID) + ", and commit what it writes under " + evidenceFolder
		if !runnable {
			hint = "the ticket names no contract file to run, so have its validator write a " +
				"report, then run `validator record --ticket " + Quote(
				t.ID,
			) + " --report FILE --producer NAME`"
		}
		g.add(t.part, evidencePresent, reports.Unjudged, reports.Violation{
			Position: at(t.recordPath),
			Key:      t.ID,
			Message:  "the ticket needs a record, and has none",
			Hint:     hint,
		})
		return nil
	}
	e := examine(ctx, tree.Ref{Path: t.recordPath}, g.files, g.engine(g.view), t.part)
	if e == nil {
		return nil
	}
	t.reportPath = e.report.Path
	field := func(name string) reports.Violation {
		return reports.Violation{Position: e.record.At(e.record.Value.Field(name)), Field: name}
	}
	if v := field("ticket_id"); e.record.Value.Field("ticket_id").Text() != t.ID {
		v.Expected, v.Observed, v.Message = t.ID, e.field("ticket_id"), "the record is of another ticket"
		g.add(t.part, evidenceSound, reports.Failed, v)
		return nil
	}
	if v := field("producer_identity"); g.isRunner(t, e.field("producer_identity")) {
		v.Expected, v.Observed, v.Hint = "someone other than the Runner", e.field(
			"producer_identity",
		), "have the Architect run "+remake(
			t.ID,
		)
		g.add(t.part, evidenceSound, reports.Failed, v)
		return nil
	}
	return e
}

// isRunner reports whether a name is one by which a ticket's Runner is known.
func (g *gate) isRunner(t *ticket, name string) bool {
	names := []string{"runner"}
	if t.result != nil {
		names = append(names, t.result.Runners...)
	}
	if g.Runners != nil {
		names = append(names, g.Runners(t.ID)...)
	}
	return slices.ContainsFunc(names, func(runner string) bool { return sameName(runner, name) })
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.TrimLeft(strings.TrimSpace(a), "@"), strings.TrimLeft(strings.TrimSpace(b), "@"))
}
