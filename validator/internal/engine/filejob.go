package engine

import (
	"context"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/reports"
)

// A FileJob judges files one by one.
type FileJob struct {
	JobTerms
	Files []Artifact

	passedOver []string // the files in its folders that hold no data
}

// Artifacts implements Job.
func (j *FileJob) Artifacts() []Artifact { return slices.Concat(j.Files, j.Lookups) }

// Copy implements Job.
func (j *FileJob) Copy() Job { return &FileJob{JobTerms: j.copy(), Files: j.Files} }

// Run implements Job.
func (j *FileJob) Run(ctx context.Context, feed Feed) (*reports.Part, error) {
	return runJob(ctx, j, feed, func(r *jobRun) {
		r.judgeFiles(ctx, j.Files, r.rules)
		if len(j.passedOver) > 0 {
			r.part.Notef("Not judged, since they hold no data: %s.", reports.Some(j.passedOver))
		}
	})
}

// A fileJudge judges one file at a time. Many goroutines may use it.
type fileJudge struct {
	*jobRun
	applied    []*rules.Rule
	assertions *rules.Assertions
}

// A fileResult is what became of one file.
type fileResult struct {
	summary   reports.Summary
	documents []data.Value // kept only for a set
	err       error
}

// judgeFiles holds each file to the contract's schemas and assertions and to some rules, on all cores.
func (r *jobRun) judgeFiles(ctx context.Context, files []Artifact, applied []*rules.Rule) []fileResult {
	judge := &fileJudge{
		jobRun:     r,
		applied:    applied,
		assertions: rules.NewAssertions(r.Contract, reports.RoleDerived, r.tables, &r.part.Tally),
	}
	results := make([]fileResult, len(files))
	tallies := make([]reports.Tally, parallel.Workers(len(files)))
	// The only error is that of ctx, which runJob looks at.
	_ = parallel.Each(ctx, len(files), func(worker, i int) error {
		results[i] = judge.file(ctx, files[i], &tallies[worker])
		return nil
	})
	var findings reports.Tally
	for i := range tallies {
		findings.Absorb(&tallies[i])
	}
	judge.assertions.End(&findings)
	r.part.Tally.AbsorbShare(&findings, r.share)
	for i, result := range results {
		if result.err != nil {
			r.blockOn(files[i], result.err)
		} else {
			r.part.Read(files[i].Path, result.summary)
		}
	}
	return results
}

// file reads and binds a file in every shard, and judges it in the one that owns it.
func (f *fileJudge) file(ctx context.Context, a Artifact, tally *reports.Tally) fileResult {
	owned := f.share.Owns(xxh3.HashString(a.Path))
	if !a.HoldsDocuments() {
		return f.table(ctx, a, owned, tally)
	}
	documents, err := f.feed.Documents(a)
	if err != nil {
		return fileResult{err: err}
	}
	if owned {
		for _, document := range documents {
			f.document(checks.Document{Path: a.Path, Value: document}, tally)
		}
	}
	result := fileResult{summary: summaryOf(a.Kind, documents)}
	if a.group != "" {
		result.documents = documents
	}
	return result
}

func (f *fileJudge) document(document checks.Document, tally *reports.Tally) {
	for _, s := range f.Schemas {
		if err := f.schemaJudge(s, document.Path, tally).Document(document.Value); err != nil {
			tally.AddError(schema.Check.Rule(), reports.OutcomeBlocked, document.Path, err)
		}
	}
	if f.Contract.Criteria != "" {
		f.checkBindings(document, tally)
	}
	for _, rule := range f.applied {
		rule.Apply(f.facts(document.Path, &checks.Scope{Within: &document}), tally)
	}
	if sink := f.assertions.Sink(document.Path, f.screen, tally); sink != nil {
		_ = sink(recordsOf(document.Value)) // assertions report through the tally alone
	}
}

// recordsOf returns the records of a document: the items of a list, or else the document itself.
func recordsOf(document data.Value) data.Batch {
	if document.Kind() != data.List || document.Len() == 0 {
		return data.BatchOf([]data.Record{data.RecordOf(document)})
	}
	var records []data.Record
	for _, item := range document.Items() {
		records = append(records, data.RecordOf(item))
	}
	return data.BatchOf(records)
}

// table judges a file record by record.
func (f *fileJudge) table(ctx context.Context, a Artifact, owned bool, tally *reports.Tally) fileResult {
	each := recordChecks{run: f.jobRun, schemas: f.Schemas, assertions: f.assertions}
	for _, rule := range f.applied {
		each.rules = append(each.rules, rule.OverRecords())
	}
	each.marks = f.decimalMarks(ctx, each.columns, a)
	dataSet, err := f.feed.Open(ctx, a, each.columns())
	if err != nil {
		return fileResult{err: err}
	}
	defer dataSet.Close()
	var consumers []consumer
	if owned {
		consumers = each.consumers(a.Path)
	}
	var held holder
	if a.group != "" {
		consumers = append(consumers, held.consumer(f.env.Limits, a.Path))
	}
	result, err := f.scan(ctx, dataSet, 0, consumers...)
	if err != nil {
		return fileResult{err: err}
	}
	if owned {
		each.finish(a.Path, result, f.Contract.HasCheck(), tally)
	}
	return fileResult{summary: result.summary(a.Kind), documents: held.records()}
}
