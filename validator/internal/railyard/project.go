// Package railyard holds all that the gate's side of the program knows of Railyard: its layout, tickets and results
// as a ticket.Format, its workflow database, and what status and ready make of them. It never writes that state.
package railyard

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/validator/validator/checks"
	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
)

// Options holds what a run is handed. Dir and Engine.Files are required.
type Options struct {
	// Dir is the project root, and Engine.Files is that folder.
	Dir    string
	Engine engine.Options
	// Database names the workflow database, in place of finding it. It may lie anywhere.
	Database string
	// Base is the git ref whose results count as accepted where there is no database. By default it is the
	// default branch.
	Base string
	// ApprovedBy accepts recorded evidence that policy does not.
	ApprovedBy string
}

// A project is the workflow's state, from its files and its database.
type project struct {
	Options
	place
	files *tree.Tree
	db    *Database
	base  *git.Snapshot // nil outside git, and where a database says what is accepted
	judge *evidence.Judge
	// These say why db or base is nil although the project has one.
	databaseErr, baseErr error

	tickets  []*workItem // by lane and id
	ticketOf map[string]*workItem
	epics    []*epic
	epicOf   map[string]*epic

	// own holds the findings that belong to no single ticket or epic.
	own      *reports.Part
	bindings []reports.Binding
}

// open reads the project. If the database or the base cannot be read, own says so and no ticket is accepted.
func open(ctx context.Context, options Options) *project {
	judge := newJudge(options.Engine)
	options.Engine = judge.Catalog.Options()
	p := &project{
		Options:  options,
		files:    tree.New(options.Engine.Files, options.Engine.Limits),
		judge:    judge,
		ticketOf: map[string]*workItem{},
		epicOf:   map[string]*epic{},
		own:      reports.NewPart("", ""),
	}
	p.place, p.databaseErr = locate(options)
	if p.database != "" {
		p.db, p.databaseErr = readDatabase(ctx, options.Engine, p.database)
	}
	switch {
	case p.databaseErr != nil:
		p.own.Tally.AddError(databaseUsable.Rule(), reports.OutcomeBlocked, "", p.databaseErr)
	case p.db != nil:
		p.own.Tally.Checked(databaseUsable.Rule(), p.db.name)
		p.own.Read(p.db.name, reports.Summary{Kind: "database"})
		p.bindings = p.db.bindings
	default:
		p.base, p.baseErr = openBase(ctx, options)
		if p.baseErr != nil {
			p.own.Tally.AddError(ticketAccepted.Rule(), reports.OutcomeBlocked, "", p.baseErr)
		}
	}
	p.readTickets()
	p.findReplacements()
	p.readEpics()
	return p
}

// openBase returns nil outside git.
func openBase(ctx context.Context, options Options) (*git.Snapshot, error) {
	repository, err := git.Open(ctx, options.Dir)
	if errors.Is(err, git.ErrNoRepository) && options.Base == "" {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	base, err := repository.FindBase(options.Base)
	if err != nil {
		return nil, err
	}
	return repository.Commit(base.Tip)
}

func (p *project) close() {
	if p.base != nil {
		_ = p.base.Close() // it was only read
	}
}

// basis says what counts as accepted. Notes are sorted, and this one comes first.
func (p *project) basis() string {
	switch {
	case p.db != nil:
		return "Acceptance was read from " + p.db.name + "."
	case p.baseErr != nil:
		return "Acceptance is unknown: there is no workflow database, and the base cannot be read."
	case p.base != nil:
		return "Acceptance: with no workflow database, a done result that " + p.baseName() + " holds stood in for it."
	default:
		return "Acceptance: with no workflow database and no git history, a done result stood in for it. " +
			"Nothing shows that it was reviewed."
	}
}

// knowsAcceptance reports whether the database or the base, which say what is accepted, could be read.
func (p *project) knowsAcceptance() bool { return p.databaseErr == nil && p.baseErr == nil }

func (p *project) baseName() string { return cmp.Or(p.Base, "the default branch") }

// A file is a ticket's or an epic's. It has no path if only the database knows of it.
type file struct {
	checks.Document
	err error
}

// readFiles reads one folder of each lane. It also returns the keys of all files and rows, in order.
func readFiles[R any](p *project, folder string, rows map[key]R) (map[key]file, []key) {
	found := map[key]file{}
	for k := range rows {
		found[k] = file{}
	}
	for _, lane := range Lanes() {
		names, err := p.files.Glob(tree.Ref{Path: "docs/" + lane + "/" + folder + "/*.md"})
		if err != nil {
			p.own.Tally.AddError(scopeKnown.Rule(), reports.OutcomeBlocked, "", err)
		}
		for _, name := range names {
			// The id comes from the file's name, so that an edit to the file cannot change it.
			_, id := model.Classify(name)
			document, err := readDocument(p.files, name, reports.RoleArtifact, model.Format)
			found[key{lane, id}] = file{Document: document, err: err}
		}
	}
	return found, slices.SortedFunc(maps.Keys(found), key.compare)
}

// rowAt is where a finding on a row lies: in its file, so that it can be shown beside it, or else in the database.
func (p *project) rowAt(name string) reports.Position {
	if name == "" {
		return at(p.db.name)
	}
	return at(name)
}

func fail(part *reports.Part, check *checks.Check, v reports.Violation) {
	part.Tally.Add(check.Rule(), reports.Failed, v)
}

// report assembles the findings on the project and on some of its tickets and epics.
func (p *project) report(tickets []*workItem, epics []*epic) *reports.Report {
	parts := []*reports.Part{p.own}
	added := map[*reports.Part]bool{} // tickets that name one contract share its parts
	var criteria []reports.Criterion
	for _, t := range tickets {
		criteria = append(criteria, t.criteria...)
		for _, part := range t.parts() {
			if !added[part] {
				added[part] = true
				parts = append(parts, part)
			}
		}
	}
	for _, e := range epics {
		parts = append(parts, e.part)
	}
	return reports.Assemble(reports.Draft{
		Kind:     reports.KindReadiness,
		Parts:    parts,
		Bindings: slices.Concat(p.bindings, p.files.Bindings(), p.evidenceBindings()),
		Criteria: criteria,
	})
}
