package mcp

import (
	"context"
	"slices"
	"sync"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/status"
)

// guardDatabases lets a run see only the environment variables that the project's own contracts name:
// those that validator.cue binds, and those of its tickets. Any other contract may be the caller's scratch file.
func (p *project) guardDatabases(ctx context.Context, getenv func(string) string) {
	options := p.Options
	p.own = sync.OnceValue(func() []string {
		bound := validator.NewPlan(reports.Request{}, options.Engine).Locations()
		return append(status.Locations(ctx, options), bound...)
	})
	p.Engine.Getenv = func(name string) string {
		namesIt := func(location string) bool { return source.ParseLocation(location).Variable == name }
		if !slices.ContainsFunc(p.own(), namesIt) {
			return ""
		}
		return getenv(name)
	}
}

var tableName = lazyregexp.New(`^\w*$`)

// admit refuses a plan that would send a server anything, or a SQLite file any SQL, that the project's own
// contracts do not.
func (p *project) admit(plan *validator.Plan) error {
	plan.HideValues()
	for _, location := range plan.Locations() {
		parsed := source.ParseLocation(location)
		isTableOfAFile := parsed.File != "" && tableName().MatchString(parsed.Part)
		if parsed.IsDatabase() && !isTableOfAFile && !slices.Contains(p.own(), location) {
			at := reports.Position{Path: parsed.String()}
			problem := reports.Problemf(at, "no contract of the project names this query or database")
			const hint = "name it in a contract that validator.cue or a ticket binds, or use the command line"
			return problem.WithHint(hint)
		}
	}
	return nil
}
