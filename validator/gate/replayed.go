package gate

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	read "github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// replayOrder runs what a ticket names, and holds its evidence to that run.
func (g *gate) replayOrder(ctx context.Context, t *ticket, o order) error {
	// A closed ticket's evidence is history, unless the change rewrites it.
	examined := t.open || g.touches(t.recordPath, reportPath(t.ID))
	if !t.open && g.editOf(RecordPath(t.ID)) == deleted {
		g.move(RecordPath(t.ID), "the record of a closed ticket")
		examined = false
	}
	var e *evidence
	if examined &&
		(!g.Run || g.KeepsEvidence && g.touches(t.recordPath, reportPath(t.ID)) && g.files.Has(t.recordPath)) {
		e = g.evidenceOf(ctx, t, true)
	}
	request, placed := g.requestFor(t, o, g.sidesEvidence(ctx, t, o, e))
	if !placed {
		return nil
	}
	r, err := g.runFor(ctx, t, request, t.open && t.Risk == contracts.High)
	if err != nil {
		return err
	}
	g.requireTermsInBase(t, r.report.Bindings)
	if !t.open && r.report.Verdict != reports.Pass {
		t.part.Notef(
			"%s is closed, and its contract still holds of its output. To change that on purpose, edit the "+
				"contract or land a ticket that supersedes it; both need approval.",
			t.ID,
		)
	}
	for _, binding := range r.report.Bindings {
		if binding.Role == reports.RoleDerived && g.editOf(binding.Path) == added && !g.changed[binding.Path] {
			t.part.Notef("Git ignores %s, so a fresh checkout must build it before the gate runs.", binding.Path)
		}
	}
	sound := r.report.Verdict == reports.Pass && g.coversExpected(t, o, r.report.Bindings)
	switch {
	case g.Run && (examined || slices.Contains(g.Tickets, t.ID)):
		// An honest report that is out of date gets a fresh verdict.
		if e != nil && (e.own == nil || !movedOn(e.own, r.report)) {
			_, err = g.bearsOut(ctx, t, e, r.report)
		}
		err = cmp.Or(err, g.makeEvidence(t, r.report))
	case examined && e == nil:
		sound = false
	case examined:
		var same bool
		same, err = g.bearsOut(ctx, t, e, r.report)
		sound = sound && same
	}
	if sound {
		t.assurance = reports.Replayed
		t.part.Tally.Checked(assured.Rule(), t.Path)
	}
	return err
}

// sidesEvidence returns the evidence that may say which side of an order is which; its faults do not
// count here. For a closed ticket that is the base's, or a later change could swap the two.
func (g *gate) sidesEvidence(ctx context.Context, t *ticket, o order, examined *evidence) *evidence {
	files, record := g.view, t.recordPath
	switch {
	case !o.all.NeedsSource && !o.all.NeedsDerived:
		return nil
	case !t.open:
		files, record = g.base, RecordPath(t.ID)
	case examined != nil || !g.Run:
		return examined
	}
	return examine(ctx, tree.Ref{Path: record}, tree.New(files, g.Engine.Limits), g.engine(files), &reports.Part{})
}

// requestFor turns an order into a request. It reports false if it cannot tell the source from the derived data.
func (g *gate) requestFor(t *ticket, o order, e *evidence) (reports.Request, bool) {
	source, derived := g.sidesOf(t, o, e)
	var requests []reports.Request
	for _, s := range o.steps {
		request := reports.Request{Contract: s.name}
		switch {
		case s.input:
			request = reports.Request{Input: s.name}
		case s.NeedsSource && len(source) == 0 || s.NeedsDerived && len(derived) == 0:
			g.add(t.part, evidenceCovers, reports.Unjudged, reports.Violation{
				Position: t.FieldAt("validator_expected_artifacts"),
				Key:      t.ID,
				Message:  "nothing says which artifact is the source of " + s.name + " and which is derived",
				Hint: "add source: path: and derived: path: to the contract, or list the " +
					"source and then the derived file here",
			})
			return request, false
		case s.NeedsFiles:
			request.Paths = o.unplaced(slices.Concat(o.sources(), source))
		}
		if s.NeedsSource {
			request.Source = source
		}
		if s.NeedsDerived {
			request.Derived = derived
		}
		requests = append(requests, request)
	}
	if len(requests) > 1 {
		requests[0].Also = requests[1:]
	}
	return requests[0], true
}

// sidesOf returns the sides that an order's contracts leave open: as a report says, among
// the artifacts that the ticket names, or else by the order of the expected artifacts.
func (g *gate) sidesOf(t *ticket, o order, e *evidence) (source, derived []string) {
	if !o.all.NeedsSource && !o.all.NeedsDerived {
		return nil, nil
	}
	unplaced := o.unplaced(slices.Concat(o.sources(), o.all.Derived, o.all.Files))
	source, derived = g.reportedSides(t, o, e)
	if len(source) > 0 && len(derived) > 0 {
		g.doubtSwap(t, unplaced, source, derived)
		return source, derived
	}
	inBase := func(location string) bool {
		file := read.ParseLocation(location).File
		return file == "" || exists(g.base, file)
	}
	old := slices.DeleteFunc(slices.Clone(unplaced), func(name string) bool { return !inBase(name) })
	switch {
	case !o.all.NeedsSource:
		return nil, unplaced
	case !o.all.NeedsDerived:
		return unplaced, nil
	case len(old) > 0 && len(old) < len(unplaced) && !slices.ContainsFunc(unplaced, isDatabase):
		return old, slices.DeleteFunc(unplaced, inBase)
	case len(unplaced) == 2:
		return unplaced[:1], unplaced[1:]
	default:
		return nil, nil
	}
}

// reportedSides believes a report only as far as the ticket names the same artifacts.
func (g *gate) reportedSides(t *ticket, o order, e *evidence) (source, derived []string) {
	if e == nil || e.own == nil || len(e.own.Reconciliations) == 0 {
		return nil, nil
	}
	source, derived = e.own.Reconciliations[0].Source, e.own.Reconciliations[0].Derived
	named := slices.Concat(o.expected, o.sources(), o.all.Derived, t.EvidencePack)
	for _, name := range slices.Concat(source, derived) {
		if slices.ContainsFunc(named, func(location string) bool { return sameArtifact(location, name) }) {
			continue
		}
		if len(o.expected) > 1 || slices.Contains(derived, name) {
			return nil, nil
		}
		if t.open { // a file that was planted in an earlier change would do as well
			g.add(t.part, termsKept, reports.Review, reports.Violation{
				Position: at(name),
				Key:      t.ID,
				Message:  "only the report says that this is the source",
				Hint: "name it in the contract (source: path:) or in the " +
					"ticket's expected artifacts, or " + approve,
			})
		}
	}
	return source, derived
}

// doubtSwap asks for approval where the side that a report calls derived could be a source that was edited to fit.
func (g *gate) doubtSwap(t *ticket, listed, source, derived []string) {
	for _, name := range derived {
		file := read.ParseLocation(name).File
		place := slices.Index(listed, name)
		if t.open && place >= 0 && place < slices.Index(listed, source[0]) && g.editOf(file) == edited {
			g.add(t.part, termsKept, reports.Review, reports.Violation{Position: at(file), Key: t.ID,
				Message: "the ticket lists this first, as a source is, and the report takes it for the derived data",
				Hint:    "say which is which in the contract (source: path: and derived: path:), or " + approve})
		}
	}
}

// requireTermsInBase asks for approval of each term of a run that the base lacks. A closed ticket runs on
// whatever source is there now.
func (g *gate) requireTermsInBase(t *ticket, bindings []reports.Binding) {
	for _, binding := range bindings {
		file := read.ParseLocation(binding.Path).File
		switch binding.Role {
		case reports.RoleContract, reports.RoleImport, reports.RoleInput:
			g.move(binding.Path, termName(binding.Role))
		case reports.RoleSource:
			if t.open && file != "" {
				g.move(file, sourceTerm)
			}
		}
	}
}

// coversExpected reports whether every expected artifact is among those that were read: all files of a folder
// or a pattern.
func (g *gate) coversExpected(t *ticket, o order, bindings []reports.Binding) bool {
	t.part.Tally.Checked(evidenceCovers.Rule(), t.Path)
	covered := true
	for _, expected := range o.expected {
		for _, name := range g.filesAt(expected) {
			if !slices.ContainsFunc(bindings, func(b reports.Binding) bool {
				return b.Path == name ||
					read.ParseLocation(b.Path).IsDatabase() && strings.HasPrefix(b.Path, name+"#") ||
					strings.HasPrefix(name, b.Path+"#")
			}) {
				covered = false
				g.add(t.part, evidenceCovers, reports.Failed, reports.Violation{
					Position: t.FieldAt("validator_expected_artifacts"),
					Key:      t.ID,
					Related:  at(name),
					Message:  "the expected artifact " + name + " was not validated",
					Hint:     "have the ticket's contract or input name it, or have its Architect take it off the list",
				})
			}
		}
	}
	return covered
}

// filesAt returns the files of a folder or a pattern. Anything else, and one with no files, stands for itself.
func (g *gate) filesAt(location string) []string {
	var names []string
	if info, err := g.files.Stat(tree.Ref{Path: location}); err == nil && info.IsDir() {
		names, _ = g.files.Below(tree.Ref{Path: location}, "**") // with none, the folder itself is not covered
	} else if err != nil && glob.IsPattern(location) {
		names, _ = g.files.Glob(tree.Ref{Path: location})
	}
	if len(names) == 0 {
		return []string{location}
	}
	return names
}

// bearsOut reports whether stored evidence is an honest report of the ticket's own run.
func (g *gate) bearsOut(ctx context.Context, t *ticket, e *evidence, own *reports.Report) (bool, error) {
	if e.own == nil {
		g.add(t.part, evidenceReplays, reports.Failed, reports.Violation{
			Position: at(e.report.Path),
			Key:      t.ID,
			Message:  "the ticket names a contract to run, and this report was not written by running it",
			Hint:     "run " + remake(t.ID),
		})
		return false, nil
	}
	r := replayer{e, g.engine(g.view), t.part}
	for _, binding := range own.Bindings {
		if !slices.ContainsFunc(e.own.Bindings, func(b reports.Binding) bool {
			return b.Path == binding.Path && b.Role == binding.Role
		}) {
			g.add(t.part, evidenceCovers, reports.Failed, reports.Violation{
				Position: at(e.report.Path),
				Key:      t.ID,
				Message: "the ticket's run reads " + binding.Path + " as " + string(
					binding.Role,
				) + ", and the report does not",
				Hint: "run " + remake(t.ID),
			})
			return false, nil
		}
	}
	today := own
	if !reflect.DeepEqual(e.own.Request, own.Request) {
		if own.Verdict != reports.Pass { // nothing that the author chose to run can make up for it
			r.fresh(own.Bindings)
			return false, nil
		}
		var err error
		today, err = r.replay(ctx)
		if err != nil {
			return false, err
		}
	}
	return r.matches(today), nil
}

// makeEvidence queues a report and its record, whatever the verdict, so that no old pass is left in their place.
func (g *gate) makeEvidence(t *ticket, report *reports.Report) error {
	content, err := reports.Encode(report)
	if err != nil {
		return err
	}
	t.reportPath = reportPath(t.ID)
	record, err := reports.Encode(
		reports.NewRecord(t.ID, cmp.Or(g.Producer, "validator-gate"), t.reportPath, content, g.Now),
	)
	if g.Producer != "" && g.isRunner(t, g.Producer) {
		g.add(t.part, evidenceSound, reports.Failed, reports.Violation{
			Position: at(t.recordPath),
			Field:    "producer_identity",
			Expected: "someone other than the Runner",
			Observed: g.Producer,
		})
	}
	g.keep(t.reportPath, reports.RoleReport, content)
	g.keep(t.recordPath, reports.RoleRecord, record)
	return err
}

func (g *gate) keep(name string, role reports.Role, content []byte) {
	g.evidence = append(g.evidence, file{name, content})
	g.bindings = append(g.bindings, reports.Binding{Path: name, Role: role, SHA256: reports.Digest(content)})
}

func isDatabase(location string) bool { return read.ParseLocation(location).IsDatabase() }
