package gate

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A subject is what the steps judge: a change, its terms and its tickets. No step alters it.
type subject struct {
	request Request
	options Options
	change  *change.Change
	// base and now know the contracts and policy of the base, and of the project as the change has it.
	base, now *evidence.Catalog
	// policy is the change's. An edit of it needs approval, and the work is judged under the new one.
	policy  contracts.Policy
	judge   *evidence.Judge
	format  ticket.Format
	tickets *roster
}

func openSubject(ctx context.Context, request Request, options Options) (*subject, error) {
	c, err := change.Open(ctx, change.Options{
		Dir:         options.Dir,
		Base:        request.Base,
		Outputs:     options.Outputs,
		Limits:      options.Engine.Limits,
		WithoutBase: !request.Decision.Accepts(),
	})
	if err != nil {
		return nil, err
	}
	c.Base.Name = cmp.Or(request.BaseName, c.Base.Name)
	s := &subject{request: request, options: options, change: c}
	s.openCatalogs(ctx)
	s.policy = s.now.Policy()
	if err := s.leaveOutCommandOutputs(); err != nil {
		c.Close()
		return nil, err
	}
	s.judge = evidence.NewJudge(c, s.now)
	s.format = newFormat(ctx, options.Dir, s.now.Options())
	s.tickets = findTickets(s)
	return s, nil
}

func (s *subject) openCatalogs(ctx context.Context) {
	now := s.options.Engine
	now.Files, now.Base = s.change.After, nil
	if !s.change.InGit() {
		s.now = evidence.NewCatalog(now, nil)
		s.base = s.now
		return
	}
	now.History = engine.OpenHistory(ctx, s.options.Dir, s.change.Base.Tip)
	base := now
	base.Files, base.History = s.change.Before, now.History.AtBase()
	s.base = evidence.NewCatalog(base, nil)
	s.now = evidence.NewCatalog(now, s.base)
}

// leaveOutCommandOutputs takes the test results and coverage of an earlier run out of the change.
func (s *subject) leaveOutCommandOutputs() error {
	if !s.change.Touches(outputsOf(s.policy)...) {
		return nil
	}
	untracked, err := s.change.Repo.Untracked()
	s.change.LeaveOut(func(name string) bool {
		return glob.MatchAny(outputsOf(s.policy), name) && slices.Contains(untracked, name)
	})
	return err
}

// outputsOf returns patterns for the files that a policy says its commands write.
func outputsOf(policy contracts.Policy) []string {
	var patterns []string
	for _, command := range policy.Commands {
		patterns = append(patterns, command.Outputs()...)
	}
	return patterns
}

// runsCommands reports whether commands are run, and not looked up in receipts.
func (s *subject) runsCommands() bool { return s.request.Run && s.options.Runner != nil }

// names reports whether the request names a ticket.
func (s *subject) names(t *entry) bool { return slices.Contains(s.request.Tickets, t.ID) }

// risk returns the highest risk of the open tickets in play, or "" if there are none.
func (s *subject) risk() contracts.Risk {
	var highest contracts.Risk
	for _, t := range s.tickets.inPlay {
		if t.open && t.Risk.AtLeast(highest) {
			highest = t.Risk
		}
	}
	return highest
}

// baseName is what messages call the base.
func (s *subject) baseName() string { return "the base (" + s.change.Base.Name + ")" }

// filesOf returns an opener whose reading binds nothing to the report.
func (s *subject) filesOf(files fs.FS) *tree.Tree { return tree.New(files, s.options.Engine.Limits) }

func at(path string) reports.Position { return reports.Position{Path: path} }
