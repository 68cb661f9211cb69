package status

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/gate"
)

// A Decision answers whether a Runner may do something.
type Decision string

// The decisions.
const (
	Allow Decision = "allow"
	Warn  Decision = "warn"
	Block Decision = "block"
)

// A Ruling is a decision, its reason and, unless it allows, the way on.
type Ruling struct {
	Decision    Decision
	Reason, Fix string
}

// MayRetry rules on one more attempt at a ticket. failed is how many the caller itself knows to have failed.
func MayRetry(ctx context.Context, ticketID string, failed int, options Options) (Ruling, error) {
	return rule(ctx, ticketID, options, func(_ *project, t *ticket) (Ruling, error) {
		failed = max(failed, t.failures())
		count := fmt.Sprintf("%d of %d attempts have failed", failed, maxFailedAttempts)
		switch {
		case failed >= maxFailedAttempts:
			return Ruling{
				Block,
				count,
				"write a blocked result that says what was tried, and " + attemptsLimited.Fix,
			}, nil
		case t.says(railyard.StatusBlocked):
			return Ruling{
				Warn,
				count + ", and the last result says blocked",
				"try again only once its blocker is cleared",
			}, nil
		case failed == maxFailedAttempts-1:
			return Ruling{Warn, count + ", so this is the last", "change the approach first"}, nil
		default:
			return Ruling{Decision: Allow, Reason: count}, nil
		}
	})
}

// MayWrite rules on a ticket's Runner writing or deleting a file.
func MayWrite(ctx context.Context, ticketID, name string, options Options) (Ruling, error) {
	return rule(ctx, ticketID, options, func(p *project, t *ticket) (Ruling, error) {
		name, inside := p.resolve(name)
		if !inside {
			return Ruling{
				Block,
				"the path leads outside the project, or through a link that leads nowhere",
				"keep the work inside the project",
			}, nil
		}
		// The ticket is a term too, so widening it in the working tree allows nothing.
		base, err := openBase(ctx, options)
		if err != nil {
			return Ruling{}, err
		}
		terms := p.termsOf(p.inspector)
		if base != nil {
			defer base.Close()
			if before, err := readDocument(
				tree.New(base, options.Engine.Limits),
				t.Path,
				reports.RoleArtifact,
				railyard.Format,
			); err == nil {
				t.Ticket = railyard.TicketOf(before)
			}
			options.Engine.Files = base
			terms = append(terms, p.termsOf(gate.NewInspector(options.Engine, nil, ""))...)
		}
		return p.ruleOnWrite(t, name, terms), nil
	})
}

func rule(
	ctx context.Context,
	ticketID string,
	options Options,
	decide func(*project, *ticket) (Ruling, error),
) (Ruling, error) {
	p := open(ctx, options)
	defer p.close()
	t := p.ticketOf[ticketID]
	switch {
	case p.databaseErr != nil:
		return Ruling{}, p.databaseErr
	case t == nil || !t.hasFile():
		return Ruling{
			Block,
			"there is no ticket of this id that can be read",
			"work only under a ticket in docs/domain/inbox or docs/system/inbox",
		}, nil
	case t.replacement != nil || t.stage == Superseded:
		return Ruling{Block, "the ticket is superseded", "work under its replacement"}, nil
	case p.closed(t):
		return Ruling{Block, "the ticket is accepted and closed", "have a new ticket drafted for more work"}, nil
	}
	return decide(p, t)
}

// resolve returns the path from the project root of the file that writing to name would change.
func (p *project) resolve(name string) (_ string, inside bool) {
	name, inside = Within(p.Dir, strings.ReplaceAll(name, `\`, "/"))
	if !inside {
		return "", false
	}
	existing, rest := name, ""
	for ; existing != "."; existing, rest = path.Dir(existing), path.Join(path.Base(existing), rest) {
		if _, err := fs.Lstat(p.Engine.Files, existing); err == nil {
			break
		}
	}
	root, _ := filepath.Abs(p.Dir) // the project has been opened by this path
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(existing)))
	if err != nil {
		return "", false
	}
	return Within(p.Dir, filepath.Join(resolved, filepath.FromSlash(rest)))
}

// termsOf returns patterns for the files that the gate lets change only with approval.
func (p *project) termsOf(inspector *gate.Inspector) []string {
	terms := []string{contracts.ProjectFile}
	for _, t := range p.tickets {
		if !t.hasFile() || !gate.NeedsEvidence(&t.Ticket) {
			continue
		}
		// Asking also loads the ticket's contracts, which makes them terms.
		if sources, _ := inspector.Artifacts(&t.Ticket); !p.closed(t) && t.replacement == nil {
			terms = append(terms, filesOf(sources)...)
		}
	}
	return append(terms, inspector.Terms()...)
}

func filesOf(locations []string) (names []string) {
	for _, location := range locations {
		if name := source.ParseLocation(location).File; name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (p *project) ruleOnWrite(t *ticket, name string, terms []string) Ruling {
	const approval = "leave it alone, or have the Architect change it in a change of its own"
	folders, scoped := strings.Split(strings.ToLower(name), "/"), gate.Covered(t.WritePaths, name)
	kind, _ := railyard.Classify(name)
	switch {
	case slices.Contains(folders, ".git") || slices.Contains(folders, workflowFolder) || name == p.database || path.Base(name) == authorityRecord:
		return Ruling{Block, "only git and Railyard's scripts write there", "put scratch files elsewhere"}
	case name == t.ResultPath:
		return Ruling{Decision: Allow, Reason: "it is the ticket's result"}
	case name == t.Path:
		return Ruling{
			Warn,
			"it is the ticket itself, whose gate fields, scope and acceptance checks are terms",
			"only tick its boxes",
		}
	case strings.HasSuffix(name, ".validator-record.json") || strings.HasSuffix(name, ".validator-report.json") || strings.HasSuffix(name, ".receipt.json"):
		return Ruling{
			Block,
			"evidence is never written by hand",
			"leave it to `" + command("gate --ticket", t) + " --run`",
		}
	case kind != railyard.KindNone:
		return Ruling{Block, "it is the " + string(kind) + " of other work", approval}
	case gate.Covered(terms, name) && scoped:
		return Ruling{
			Warn,
			"it is a term that work is judged by, so the gate will ask for approval",
			"say in the result why it had to change",
		}
	case gate.Covered(terms, name):
		return Ruling{
			Block,
			"it is a term that work is judged by: policy, a protected file, a contract or source data",
			approval,
		}
	case len(t.WritePaths) > 0 && !scoped && !gate.IsWorkflowFile(name):
		ruling := Ruling{
			Block,
			"it is outside the ticket's write_paths: " + strings.Join(t.WritePaths, "; "),
			"leave it alone, or have the Architect widen write_paths",
		}
		if !t.Risk.AtLeast(contracts.Medium) { // the gate holds the diff to write_paths from medium risk up
			ruling.Decision = Warn
		}
		return ruling
	}
	if other := p.rival(t, name); other != nil {
		return Ruling{
			Warn,
			"it is also the work of " + other.ID + ", which the gate may then judge too",
			"check with the Architect which ticket owns it",
		}
	}
	if scoped {
		return Ruling{Decision: Allow, Reason: "it is within the ticket's write_paths"}
	}
	return Ruling{Decision: Allow, Reason: "nothing reserves it"}
}

// rival returns another ticket that must produce a file or, while it is open, may write it.
func (p *project) rival(t *ticket, name string) *ticket {
	for _, other := range p.tickets {
		if other == t || !other.hasFile() || other.replacement != nil {
			continue
		}
		var outputs []string
		if gate.NeedsEvidence(&other.Ticket) {
			_, outputs = p.inspector.Artifacts(&other.Ticket)
		}
		if !other.accepted && gate.Covered(other.WritePaths, name) || gate.Covered(filesOf(outputs), name) {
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
		if t.hasFile() && gate.NeedsEvidence(&t.Ticket) {
			sources, outputs := p.inspector.Artifacts(&t.Ticket)
			locations = append(append(locations, sources...), outputs...)
		}
	}
	return locations
}
