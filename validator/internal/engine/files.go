package engine

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/reports"
)

// A fileJudge judges files one by one.
type fileJudge struct {
	*jobRun
	rules      []*rules.Rule
	assertions *rules.Assertions
}

// judged is what became of one file.
type judged struct {
	summary   reports.Summary
	documents []data.Value // kept only for a set
	err       error
}

// judgeFiles judges each file on its own, on all cores. Without withRules, the job's rules apply elsewhere.
func (r *jobRun) judgeFiles(ctx context.Context, files []Artifact, withRules bool) []judged {
	judge := &fileJudge{jobRun: r, assertions: rules.NewAssertions(r.Contract, reports.RoleDerived, r.tables, r.once)}
	if withRules {
		judge.rules = r.rules
	}
	results, tallies := make([]judged, len(files)), make([]reports.Tally, min(runtime.GOMAXPROCS(0), len(files)))
	var next atomic.Int64
	var workers sync.WaitGroup
	var relay crash.Relay
	for i := range tallies {
		workers.Go(func() {
			defer relay.Catch()
			for n := int(next.Add(1)) - 1; n < len(files) && ctx.Err() == nil; n = int(next.Add(1)) - 1 {
				results[n] = judge.file(ctx, files[n], &tallies[i])
			}
		})
	}
	workers.Wait()
	relay.Raise()
	for i := range tallies {
		r.part.Tally.Absorb(&tallies[i])
	}
	judge.assertions.End(&r.part.Tally)
	for i, result := range results {
		if result.err != nil {
			r.unreadable(files[i], result.err)
		} else {
			r.part.Read(files[i].Path, result.summary)
		}
	}
	return results
}

// file reads and binds a file in every shard, and judges it in the one that owns it.
func (f *fileJudge) file(ctx context.Context, a Artifact, tally *reports.Tally) judged {
	owned := f.plan.request.Shard.Owns(xxh3.HashString(a.Path))
	if !a.HoldsDocuments() {
		return f.table(ctx, a, owned, tally)
	}
	documents, err := f.feed.Documents(a)
	if err != nil {
		return judged{err: err}
	}
	if owned {
		for _, document := range documents {
			f.document(checks.Document{Path: a.Path, Value: document}, tally)
		}
	}
	result := judged{summary: summaryOf(a.Kind, documents)}
	if a.set != "" {
		result.documents = documents
	}
	return result
}

func (f *fileJudge) document(document checks.Document, tally *reports.Tally) {
	for _, s := range f.Schemas {
		if err := f.schemaJudge(s, document.Path, tally).Document(document.Value); err != nil {
			tally.AddError(schema.Check.Rule(), reports.Unjudged, document.Path, err)
		}
	}
	for _, rule := range f.rules {
		rule.Apply(f.facts(document.Path, &checks.Scope{Within: &document}), tally)
	}
	if sink := f.assertions.Sink(document.Path, f.screen, tally); sink != nil {
		batch := data.Batch{data.RecordOf(document.Value)}
		if document.Value.Kind() == data.List && document.Value.Len() > 0 {
			batch = batch[:0]
			for _, item := range document.Value.Items() {
				batch = append(batch, data.RecordOf(item))
			}
		}
		_ = sink(batch) // assertions report through the tally alone
	}
}

func (r *jobRun) schemaJudge(s *schema.Schema, path string, tally *reports.Tally) *schema.Judge {
	tally.Checked(schema.Check.Rule(), path)
	return s.Judge(path, tally.Entry(schema.Check.Rule(), path, reports.Failed), r.screen)
}

func (f *fileJudge) table(ctx context.Context, a Artifact, owned bool, tally *reports.Tally) judged {
	var streamed []*rules.Streamed
	for _, rule := range f.rules {
		streamed = append(streamed, rule.OverRecords())
	}
	checked := recordChecks{f.jobRun, f.Schemas, streamed, f.assertions}
	records, err := f.feed.Open(ctx, a, checked.columns())
	if err != nil {
		return judged{err: err}
	}
	defer records.Close()
	if !owned {
		checked = recordChecks{jobRun: f.jobRun}
	}
	var held holder
	consumers := checked.consumers(a.Path)
	if a.set != "" {
		consumers = append(consumers, held.consumer(f.plan.options.Limits, a.Path))
	}
	result, err := f.scan(ctx, records, 0, consumers...)
	if err != nil {
		return judged{err: err}
	}
	if owned && result.records == 0 && !f.Contract.AllowEmpty && f.Contract.HasCheck() {
		tally.Add(reconcile.Materialization.Rule(), reports.Unjudged, reports.Violation{
			Position: reports.Position{Path: a.Path},
			Message:  "the file has no records",
		})
	} else if owned {
		tally.Absorb(&result.tally)
		checked.end(a.Path, tally)
	}
	return judged{summary: result.summary(a.Kind), documents: held.records()}
}

// recordChecks is what judges each record of a data set on its own.
type recordChecks struct {
	*jobRun
	schemas    []*schema.Schema
	streamed   []*rules.Streamed
	assertions *rules.Assertions
}

func (c recordChecks) columns() []string {
	columns := c.assertions.Columns()
	for _, s := range c.schemas {
		columns = append(columns, s.Fields()...)
	}
	for _, rule := range c.streamed {
		columns = append(columns, rule.Column())
	}
	return slices.DeleteFunc(columns, func(name string) bool { return name == "" })
}

func (c recordChecks) consumers(path string) (all []consumer) {
	for _, s := range c.schemas {
		all = append(all, func(tally *reports.Tally) func(data.Batch) error {
			return c.schemaJudge(s, path, tally).Batch
		})
	}
	for _, rule := range c.streamed {
		all = append(all, func(tally *reports.Tally) func(data.Batch) error {
			return rule.Sink(c.facts(path, nil), tally)
		})
	}
	if c.assertions != nil {
		all = append(all, func(tally *reports.Tally) func(data.Batch) error {
			return c.assertions.Sink(path, c.screen, tally)
		})
	}
	return all
}

func (c recordChecks) end(path string, tally *reports.Tally) {
	for _, rule := range c.streamed {
		rule.End(c.facts(path, nil), tally)
	}
}
