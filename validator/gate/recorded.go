package gate

import (
	"context"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// weighRecorded judges the evidence of a ticket that names nothing to run.
func (g *gate) weighRecorded(ctx context.Context, t *ticket, o order) error {
	if !t.open && !g.touches(t.recordPath, reportPath(t.ID)) {
		if g.touches(o.expected...) {
			g.add(t.part, assured, reports.Review, reports.Violation{
				Position: at(t.Path),
				Key:      t.ID,
				Message:  "the output of a closed ticket changed, and the ticket names no contract to check it by",
				Hint:     "add a new report and record to this change, or " + approve,
			})
		}
		t.assurance = reports.Recorded
		return nil
	}
	e := g.evidenceOf(ctx, t, false)
	if e == nil {
		return nil
	}
	var validated []reports.Binding
	for _, artifact := range e.report.Value.Field("validated_artifacts").Items() {
		name := source.Name(g.files, artifact.Text())
		if file := source.ParseLocation(name).File; file == "" || g.files.Has(file) {
			validated = append(validated, reports.Binding{Path: name})
		}
	}
	sound := true
	if e.own != nil {
		r := replayer{e, g.engine(g.view), t.part}
		today, err := r.replay(ctx)
		if err != nil {
			return err
		}
		sound, validated = r.matches(today), slices.Clone(e.own.Bindings)
	}
	if !g.coversExpected(t, o, validated) || !sound {
		return nil
	}
	t.assurance = reports.Recorded
	v := reports.Violation{
		Position: at(e.report.Path),
		Key:      t.ID,
		Message:  "the ticket names no contract file to run, so its evidence is only recorded",
	}
	if e.report.Value.Field("confidence").Text() == "low" {
		v.Message, v.Hint = "the report passes with low confidence", approve
		g.add(t.part, assured, reports.Review, v)
		return nil
	}
	g.doubt(t.part, t.Risk, v)
	return nil
}

// doubt asks for approval of recorded evidence, unless policy accepts that at this risk.
func (g *gate) doubt(part *reports.Part, risk contracts.Risk, v reports.Violation) {
	part.Tally.Checked(assured.Rule(), v.Path)
	if g.policy.Assurance[risk] != reports.Recorded {
		g.add(part, assured, reports.Review, v)
	}
}
