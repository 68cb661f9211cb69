package railyard

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
)

// A Decision answers whether a Runner may do something.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Warn  Decision = "warn"
	Block Decision = "block"
)

// A Ruling is a decision, its reason and, unless it allows, what to do instead.
type Ruling struct {
	Decision    Decision
	Reason, Fix string
}

// MayRetry rules on one more attempt at a ticket. failed is how many the caller itself knows to have failed.
func MayRetry(ctx context.Context, ticketID string, failed int, options Options) (Ruling, error) {
	return ruleUnderTicket(ctx, ticketID, options, func(_ *project, t *workItem) (Ruling, error) {
		failed = max(failed, t.failures())
		count := fmt.Sprintf("%d of %d attempts have failed", failed, maxFailedAttempts)
		switch {
		case failed >= maxFailedAttempts:
			return Ruling{
				Decision: Block,
				Reason:   count,
				Fix:      "write a blocked result that says what was tried, and " + attemptsLimited.Fix,
			}, nil
		case t.says(model.StatusBlocked):
			return Ruling{
				Decision: Warn,
				Reason:   count + ", and the last result says blocked",
				Fix:      "try again only once its blocker is cleared",
			}, nil
		case failed == maxFailedAttempts-1:
			return Ruling{
				Decision: Warn,
				Reason:   count + ", so this is the last",
				Fix:      "change the approach first",
			}, nil
		default:
			return Ruling{Decision: Allow, Reason: count}, nil
		}
	})
}

// MayWrite rules on writing or deleting a file under a ticket or, if ticketID is "", under none.
func MayWrite(ctx context.Context, ticketID, name string, options Options) (Ruling, error) {
	if ticketID != "" {
		return ruleUnderTicket(ctx, ticketID, options, func(p *project, t *workItem) (Ruling, error) {
			return p.mayWrite(ctx, t, name)
		})
	}
	p := open(ctx, options)
	defer p.close()
	return p.mayWrite(ctx, &workItem{}, name)
}

func (p *project) mayWrite(ctx context.Context, t *workItem, name string) (Ruling, error) {
	name, inside := p.resolve(name)
	if !inside {
		const reason = "the path leads outside the project, or through a link that leads nowhere"
		return Ruling{Decision: Block, Reason: reason, Fix: "keep the work inside the project"}, nil
	}
	base, err := openBase(ctx, p.Options)
	if err != nil {
		return Ruling{}, err
	}
	terms := p.termsOf(p.judge)
	policy := p.judge.Catalog.Policy()
	if base != nil {
		defer base.Close()
		// The ticket is a term too, so widening it in the working tree allows nothing.
		before, err := readDocument(tree.New(base, p.Engine.Limits), t.Path, reports.RoleArtifact, model.Format)
		if err == nil {
			t.Ticket = model.TicketOf(before)
		}
		options := p.Engine
		options.Files = base
		judge := newJudge(options)
		terms = append(terms, p.termsOf(judge)...)
		policy = judge.Catalog.Policy()
	}
	ruling := p.ruleOnWrite(t, name, terms)
	switch {
	case ruling.Decision != Allow:
		return ruling, nil
	case t.ID == "" && glob.CoversAny(policy.TicketRequired, name):
		return Ruling{
			Decision: Block,
			Reason:   "policy lets it change only under an open ticket",
			Fix:      "name the ticket",
		}, nil
	case base != nil && change.IsFile(base, name) && change.IsTestOf(policy, name):
		const reason = "it is a test of the base, which the gate runs on the new code as the base wrote it"
		return Ruling{
			Decision: Warn,
			Reason:   reason,
			Fix:      "add tests freely; removing, skipping or weakening one needs approval",
		}, nil
	}
	return ruling, nil
}

// ruleUnderTicket blocks unless the ticket exists and is open to work. If it is, decide gives the ruling.
func ruleUnderTicket(
	ctx context.Context,
	ticketID string,
	options Options,
	decide func(*project, *workItem) (Ruling, error),
) (Ruling, error) {
	p := open(ctx, options)
	defer p.close()
	t := p.ticketOf[ticketID]
	switch {
	case p.databaseErr != nil:
		return Ruling{}, p.databaseErr
	case t == nil || !t.hasFile():
		return Ruling{
			Decision: Block,
			Reason:   "there is no ticket of this id that can be read",
			Fix:      "work only under a ticket in docs/domain/inbox or docs/system/inbox",
		}, nil
	case t.replacement != nil || t.stage == Superseded:
		return Ruling{Decision: Block, Reason: "the ticket is superseded", Fix: "work under its replacement"}, nil
	case p.closed(t):
		return Ruling{
			Decision: Block,
			Reason:   "the ticket is accepted and closed",
			Fix:      "have a new ticket drafted for more work",
		}, nil
	}
	return decide(p, t)
}

// resolve returns the path from the project root of the file that writing to name would change.
func (p *project) resolve(name string) (_ string, inside bool) {
	name, inside = Within(p.Dir, strings.ReplaceAll(name, `\`, "/"))
	if !inside {
		return "", false
	}
	// The file and its folders may not exist yet, so only the part of the path that does can have links.
	existing := name
	rest := ""
	for existing != "." {
		if _, err := fs.Lstat(p.Engine.Files, existing); err == nil {
			break
		}
		rest = path.Join(path.Base(existing), rest)
		existing = path.Dir(existing)
	}
	root, _ := filepath.Abs(p.Dir) // the project has been opened by this path
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(existing)))
	if err != nil {
		return "", false
	}
	return Within(p.Dir, filepath.Join(resolved, filepath.FromSlash(rest)))
}

// termsOf returns patterns for the files that the gate lets change only with approval.
func (p *project) termsOf(judge *evidence.Judge) []string {
	terms := []string{contracts.ProjectFile}
	for _, t := range p.tickets {
		if !t.hasFile() {
			continue
		}
		// Asking also loads the ticket's contracts, which makes them terms.
		neutral := t.neutral()
		sources := judge.Catalog.SourcesOf(neutral.Criteria)
		if neutral.NeedsEvidence() {
			sources = append(sources, judge.Catalog.OrderOf(neutral).Sources()...)
		}
		if !p.closed(t) && t.replacement == nil {
			terms = append(terms, filesOf(sources)...)
		}
	}
	for _, binding := range judge.Catalog.Terms() {
		terms = append(terms, binding.Path)
	}
	return slices.Concat(terms, judge.Catalog.Accepted(), judge.Change.Protected(judge.Catalog.Policy()))
}

func filesOf(locations []string) (names []string) {
	for _, location := range locations {
		if name := source.ParseLocation(location).File; name != "" {
			names = append(names, name)
		}
	}
	return names
}

// isToolState reports whether a file belongs to git or to Railyard's scripts.
func (p *project) isToolState(name string) bool {
	folders := strings.Split(strings.ToLower(name), "/")
	return slices.Contains(folders, ".git") || slices.Contains(folders, workflowFolder) ||
		name == p.database || path.Base(name) == authorityRecord
}

// ruleOnWrite rules on a file by what it is, and by whose it is.
func (p *project) ruleOnWrite(t *workItem, name string, terms []string) Ruling {
	const approval = "leave it alone, or have the Architect change it in a change of its own"
	scoped := glob.CoversAny(t.WritePaths, name)
	kind, _ := model.Classify(name)
	switch {
	case p.isToolState(name):
		return Ruling{
			Decision: Block,
			Reason:   "only git and Railyard's scripts write there",
			Fix:      "put scratch files elsewhere",
		}
	case name == t.ResultPath:
		return Ruling{Decision: Allow, Reason: "it is the ticket's result"}
	case name == t.Path:
		return Ruling{
			Decision: Warn,
			Reason:   "it is the ticket itself, whose gate fields, scope and acceptance checks are terms",
			Fix:      "only tick its boxes",
		}
	case evidence.IsOwnFile(name):
		return Ruling{
			Decision: Block,
			Reason:   "evidence is never written by hand",
			Fix:      "leave it to `validator gate --run`",
		}
	case kind != model.KindNone:
		return Ruling{Decision: Block, Reason: "it is the " + string(kind) + " of other work", Fix: approval}
	case glob.CoversAny(terms, name) && scoped:
		return Ruling{
			Decision: Warn,
			Reason:   "it is a term that work is judged by, so the gate will ask for approval",
			Fix:      "say in the result why it had to change",
		}
	case glob.CoversAny(terms, name):
		return Ruling{
			Decision: Block,
			Reason:   "it is a term that work is judged by: policy, a protected file, a contract or source data",
			Fix:      approval,
		}
	case len(t.WritePaths) > 0 && !scoped && !IsStateFile(name) && !evidence.IsFile(name):
		ruling := Ruling{
			Decision: Block,
			Reason:   "it is outside the ticket's write_paths: " + strings.Join(t.WritePaths, "; "),
			Fix:      "leave it alone, or have the Architect widen write_paths",
		}
		if !t.Risk.AtLeast(contracts.Medium) { // the gate holds the diff to write_paths from medium risk up
			ruling.Decision = Warn
		}
		return ruling
	}
	if other := p.otherOwner(t, name); other != nil {
		return Ruling{
			Decision: Warn,
			Reason:   "it is also the work of " + other.ID + ", which the gate may then judge too",
			Fix:      "check with the Architect which ticket owns it",
		}
	}
	if scoped {
		return Ruling{Decision: Allow, Reason: "it is within the ticket's write_paths"}
	}
	return Ruling{Decision: Allow, Reason: "nothing reserves it"}
}

// otherOwner returns another ticket that must produce a file or, while it is open, may write it.
func (p *project) otherOwner(t *workItem, name string) *workItem {
	for _, other := range p.tickets {
		if other == t || !other.hasFile() || other.replacement != nil {
			continue
		}
		var outputs []string
		if other.neutral().NeedsEvidence() {
			outputs = p.judge.Catalog.OrderOf(other.neutral()).Outputs()
		}
		mayWrite := !other.accepted && glob.CoversAny(other.WritePaths, name)
		if mayWrite || glob.CoversAny(filesOf(outputs), name) {
			return other
		}
	}
	return nil
}

// Locations returns the data that tickets and their contracts name.
func Locations(ctx context.Context, options Options) (locations []string) {
	p := open(ctx, options)
	defer p.close()
	for _, t := range p.tickets {
		if t.hasFile() && t.neutral().NeedsEvidence() {
			order := p.judge.Catalog.OrderOf(t.neutral())
			locations = slices.Concat(locations, order.Sources(), order.Outputs())
		}
	}
	return locations
}
