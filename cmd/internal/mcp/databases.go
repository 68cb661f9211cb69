package mcp

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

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
		locations := status.Locations(ctx, options)
		for _, job := range validator.NewPlan(reports.Request{}, options.Engine).Jobs {
			for _, artifact := range job.Artifacts() {
				locations = append(locations, artifact.Path)
			}
		}
		return locations
	})
	p.Engine.Getenv = func(name string) string {
		if !slices.ContainsFunc(p.own(), func(location string) bool {
			return strings.HasPrefix(location, "pg:"+name+"#")
		}) {
			return ""
		}
		return getenv(name)
	}
}

var tableName = regexp.MustCompile(`^\w*$`)

// admit refuses a job that would send a server anything, or a SQLite file any SQL, that the project's own
// contracts do not.
func (p *project) admit(job *validator.Job) error {
	job.Contract.ShowValues = false
	for _, member := range job.Members {
		if err := p.admit(member); err != nil {
			return err
		}
	}
	for _, artifact := range job.Artifacts() {
		location := source.ParseLocation(artifact.Path)
		if location.IsDatabase() && (location.File == "" || !tableName.MatchString(location.Part)) &&
			!slices.Contains(p.own(), artifact.Path) {
			return reports.Problemf(
				reports.Position{Path: artifact.Path},
				"no contract of the project names this query or database",
			).
				WithHint(
					"name it in a contract that validator.cue or a ticket binds, or use the command line",
				)
		}
	}
	return nil
}
