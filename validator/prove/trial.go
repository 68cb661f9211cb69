package prove

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A part is a kind of thing that a job's rules can see.
type part int

const (
	documents part = iota
	records
	surroundings // the document around a list of records
	input
	terms // the contract's own fields
)

// A place says which part of which file a piece is.
type place struct {
	part part
	role reports.Role
	path string
}

func placeOf(a engine.Artifact, p part) place { return place{p, a.Role, a.Path} }

// A piece is the documents or records of one file.
type piece struct {
	values  []data.Value
	columns *data.Shape // of a table
}

// shapeOf returns the shape by which expressions find the fields of one of the piece's values.
func (p piece) shapeOf(v data.Value) *data.Shape {
	return &data.Shape{Names: v.Names(), Columns: p.columns != nil}
}

// A trial is a job and the data in memory that it is fed. Its methods leave it as it is.
type trial struct {
	job    engine.Job
	pieces map[place]piece
}

func (t *trial) places() []place {
	return slices.SortedFunc(maps.Keys(t.pieces), func(a, b place) int {
		return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.role, b.role), cmp.Compare(a.path, b.path))
	})
}

// withTerms returns the trial with a copy of its job, whose terms are changed.
func (t *trial) withTerms(change func(*engine.JobTerms)) *trial {
	job := t.job.Copy()
	change(job.Terms())
	return &trial{job, t.pieces}
}

// withJob returns the trial with a copy of its job. The copy is changed only if it is a job of the kind J.
func withJob[J engine.Job](t *trial, change func(J)) *trial {
	job := t.job.Copy()
	if ofKind, ok := job.(J); ok {
		change(ofKind)
	}
	return &trial{job, t.pieces}
}

// with returns the trial with other values in one piece.
func (t *trial) with(at place, values ...data.Value) *trial {
	changed := &trial{t.job, maps.Clone(t.pieces)}
	changed.pieces[at] = piece{values, t.pieces[at].columns}
	switch {
	case at.part == terms && len(values) > 0:
		return changed.withTerms(func(j *engine.JobTerms) { j.Contract.Document = values[0] })
	case at.part == input && len(values) > 0:
		return withJob(changed, func(j *engine.DataJob) { j.Input.Document = values[0] })
	default:
		return changed
	}
}

// withRows returns the trial with other records on one side of a reconciliation.
func (t *trial) withRows(role reports.Role, rows []*row) *trial {
	changed := &trial{t.job, maps.Clone(t.pieces)}
	for at, kept := range t.pieces {
		if at.part == records && at.role == role {
			changed.pieces[at] = piece{columns: kept.columns}
		}
	}
	for _, r := range rows {
		at := place{records, role, r.path}
		changed.pieces[at] = piece{append(changed.pieces[at].values, r.value), t.pieces[at].columns}
	}
	return changed
}

// alone returns a trial of values as if they were a file of their own, under a contract that asks nothing yet.
func (t *trial) alone(at place, values ...data.Value) *trial {
	file := engine.Artifact{Path: "mutant.json", Role: reports.RoleArtifact}
	if at.part == records {
		file.Path = "mutant.jsonl"
	}
	job := &engine.FileJob{JobTerms: *t.job.Copy().Terms(), Files: []engine.Artifact{file}}
	job.Schemas = nil
	job.Rules = nil
	job.Contract.Assertions = nil
	job.Contract.Sets = nil
	return &trial{job, map[place]piece{placeOf(file, at.part): {values, t.pieces[at].columns}}}
}

func (t *trial) Documents(a engine.Artifact) ([]data.Value, error) {
	if values := t.pieces[placeOf(a, documents)].values; len(values) > 0 {
		return values, nil
	}
	return nil, reports.Problemf(reports.Position{Path: a.Path}, "the file is gone")
}

// Identify knows of no server: a trial is held in memory.
func (t *trial) Identify(context.Context, engine.Artifact) (sql.Identity, error) {
	return sql.Identity{}, nil
}

func (t *trial) Open(_ context.Context, a engine.Artifact, _ []string) (engine.DataSet, error) {
	kept := t.pieces[placeOf(a, records)]
	opened := &heldRecords{}
	for _, around := range t.pieces[placeOf(a, surroundings)].values {
		opened.around.Document = around
	}
	var shape *data.Shape
	for _, value := range kept.values {
		record := data.RecordOf(value)
		if record.Shape != nil {
			if shape == nil || !slices.Equal(shape.Names, value.Names()) {
				shape = kept.shapeOf(value)
			}
			record.Shape = shape
		}
		opened.batch = append(opened.batch, record)
	}
	opened.columns = kept.columns
	return opened, nil
}

type heldRecords struct {
	columns *data.Shape
	batch   []data.Record
	around  source.Facts
}

func (h *heldRecords) Columns() *data.Shape { return h.columns }
func (h *heldRecords) Close()               {}

func (h *heldRecords) Scan(_ context.Context, newSink func() source.Sink) (source.Facts, error) {
	return h.around, newSink()(data.BatchOf(h.batch))
}
