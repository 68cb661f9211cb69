package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

const referenceKind = "reference"

// locateReferences finds the data sets that a contract's references name. The group of each is its location.
func (p *Plan) locateReferences(c *contracts.Contract) ([]Artifact, error) {
	var locations []string
	for _, reference := range c.References {
		locations = append(locations, reference.From, reference.To)
	}
	slices.Sort(locations)
	var artifacts []Artifact
	var problems []error
	for _, location := range slices.Compact(locations) {
		if location == "" {
			continue // the job's own derived data
		}
		p.Named.Files = append(p.Named.Files, p.name(location))
		like := Artifact{Role: reports.RoleEvidence, Kind: referenceKind, group: location}
		found, err := p.find([]string{location}, like, c)
		artifacts = append(artifacts, found.artifacts...)
		problems = append(problems, err)
	}
	return artifacts, errors.Join(problems...)
}

// checkReferences checks each of the contract's foreign keys, in a pass of its own over both ends.
func (r *dataRun) checkReferences(ctx context.Context) {
	for _, reference := range r.Contract.References {
		from := r.job.referenced(reference.From)
		to := from
		if reference.To != "" {
			to = r.job.referenced(reference.To)
		}
		if len(from) == 0 || len(to) == 0 {
			r.add(ContractValid, reports.OutcomeBlocked, reports.Violation{
				Position: reference.At,
				Message:  "this reference has no data set to start from",
				Hint:     "name it in from, or as derived: path:",
			})
			continue
		}
		if reference.From == "" && reference.RecordKey == nil && r.part.Reconciliation != nil {
			reference.RecordKey = r.part.Reconciliation.Key
		}
		r.checkReference(ctx, reference, from, to)
	}
}

// referenced returns the files at a location of a reference. No location is the derived data.
func (j *DataJob) referenced(location string) []Artifact {
	if location == "" {
		return j.Derived
	}
	return slices.DeleteFunc(slices.Clone(j.Referenced), func(a Artifact) bool { return a.group != location })
}

func (r *dataRun) checkReference(ctx context.Context, reference contracts.Reference, from, to []Artifact) {
	foreignKey := reconcile.NewForeignKey(reconcile.ReferenceSetup{
		Contract:  r.Contract,
		Reference: reference,
		Screen:    r.screen,
		Shard:     r.env.shard,
		Memory:    r.env.Limits.Of(data.Memory),
	})
	defer foreignKey.Close()
	if !r.readReferenceEnd(ctx, &foreignKey.From, from) || !r.readReferenceEnd(ctx, &foreignKey.To, to) {
		return
	}
	if err := foreignKey.Finish(ctx, r.part); err != nil {
		r.part.Tally.AddError(ArtifactRead.Rule(), reports.OutcomeBlocked, from[0].Path, err)
	}
}

// readReferenceEnd reports whether all files of one end of a foreign key could be read.
func (r *dataRun) readReferenceEnd(ctx context.Context, end *reconcile.ReferenceEnd, files []Artifact) bool {
	for _, a := range files {
		newSink := end.File(a.Path)
		result, err := r.scanArtifact(ctx, a, end.Columns(), func(*reports.Tally) source.Sink { return newSink() })
		if err != nil {
			r.blockOn(a, err)
			return false
		}
		if _, described := r.part.Artifacts[a.Path]; !described {
			summary := result.summary(a.Kind)
			if len(r.screen.Redacted) > 0 {
				summary.Fields = nil // in a table that lacks its header, they are a row of data
			}
			r.part.Read(a.Path, summary)
		}
	}
	return true
}

// scanArtifact opens a data set and feeds its records to a consumer.
func (r *jobRun) scanArtifact(ctx context.Context, a Artifact, columns []string, consume consumer) (*scanned, error) {
	dataSet, err := r.feed.Open(ctx, a, columns)
	if err != nil {
		return nil, err
	}
	defer dataSet.Close()
	return r.scan(ctx, dataSet, 0, consume)
}
