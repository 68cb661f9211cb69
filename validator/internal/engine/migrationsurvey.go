package engine

import (
	"context"
	"errors"

	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/reports"
)

// SurveyTables pairs the tables and columns of a request's sides. It returns nil if they are single tables.
func SurveyTables(ctx context.Context, request reports.Request, options Options) (*migration.Survey, error) {
	p := emptyPlan(options)
	contract := &compiled{Contract: sameNames(request)}
	if !p.isMigration(contract.Contract, request, byCaller) {
		return nil, nil
	}
	job, err := p.newMigrationJob(contract, request, byCaller)
	if err != nil {
		return nil, err
	}
	feed := p.cachingFeed()
	defer feed.cache.Close()
	r := job.start(feed)
	defer r.close()
	if err := r.openSides(ctx); err != nil {
		return nil, err
	}
	if err := r.matchTables(); err != nil {
		return nil, err
	}
	survey := &migration.Survey{Match: r.match}
	var problems []error
	for _, pair := range r.match.Pairs {
		columns, err := r.columnsOf(ctx, pair)
		survey.Columns = append(survey.Columns, columns)
		problems = append(problems, err)
	}
	return survey, errors.Join(problems...)
}
