package prove

import (
	"context"
	"maps"
	"path"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// filesKept bounds the files of one contract in a sample.
const filesKept = 24

// A sampler is the feed of one job's plain run. It keeps a sample of what passes through.
type sampler struct {
	engine.Feed
	reconciles bool

	mutex          sync.Mutex
	pieces         map[place]piece
	tables         map[*engine.JobTerms]expr.Tables
	reconciliation *reconciled
	// items holds the first items of each computed rule, by its id.
	items map[string][]data.Value
	// reservoirs holds the records of each file, and those of a reconciliation's sides under their role alone.
	reservoirs map[place][]*reservoir
	filtered   []*reservoir
}

// reconciled is what a proof needs of a reconciliation. The run itself holds megabytes of buffers, which would add
// up over the tables of a migration.
type reconciled struct {
	contract *contracts.Contract
	fields   []reconcile.Field
}

func newSampler(feed engine.Feed, job engine.Job) *sampler {
	return &sampler{
		Feed:       feed,
		reconciles: job.Terms().Contract.Reconciles(),
		pieces:     map[place]piece{},
		tables:     map[*engine.JobTerms]expr.Tables{},
		reservoirs: map[place][]*reservoir{},
	}
}

func (s *sampler) put(at place, kept piece) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pieces[at] = kept
}

func (s *sampler) newReservoir(at place, file string, fields int) *reservoir {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r := newReservoir(file, fields)
	s.reservoirs[at] = append(s.reservoirs[at], r)
	return r
}

func (s *sampler) Documents(a engine.Artifact) ([]data.Value, error) {
	found, err := s.Feed.Documents(a)
	s.put(placeOf(a, documents), piece{values: found})
	return found, err
}

func (s *sampler) Open(ctx context.Context, a engine.Artifact, columns []string) (engine.DataSet, error) {
	opened, err := s.Feed.Open(ctx, a, columns)
	if err != nil || a.IsLookup() {
		return opened, err
	}
	return sampledRecords{DataSet: opened, sampler: s, artifact: a}, nil
}

func (s *sampler) LookedUp(job *engine.JobTerms, tables expr.Tables) {
	s.tables[job] = tables
}

func (s *sampler) Computed(rules []contracts.Rule) {
	s.items = map[string][]data.Value{}
	for _, rule := range rules {
		items := rule.Args.Field("items").Items()
		s.items[rule.ID] = items[:min(len(items), itemsKept)]
	}
}

func (s *sampler) Reconciling(run *reconcile.Run) {
	run.Watch(func(role reports.Role, file string) func(*reconcile.Sighting) {
		compared := s.newReservoir(place{role: role}, file, run.FieldCount())
		filtered := newReservoir(file, 0)
		if role == reports.RoleSource {
			s.filtered = append(s.filtered, filtered)
		}
		return func(sighting *reconcile.Sighting) {
			if sighting.Filtered {
				filtered.add(sighting.Record, nil)
			} else {
				compared.add(sighting.Record, sighting)
			}
		}
	})
}

func (s *sampler) Reconciled(run *reconcile.Run) {
	s.reconciliation = &reconciled{contract: run.Contract, fields: run.Fields()}
}

type sampledRecords struct {
	engine.DataSet
	sampler  *sampler
	artifact engine.Artifact
}

// Table passes on what a database declares of the data set.
func (r sampledRecords) Table(ctx context.Context) (catalog.Table, error) {
	return engine.TableOf(ctx, r.DataSet)
}

func (r sampledRecords) Scan(ctx context.Context, newSink func() source.Sink) (source.Facts, error) {
	s := r.sampler
	at := placeOf(r.artifact, records)
	around, err := r.DataSet.Scan(ctx, func() source.Sink {
		sink := newSink()
		if s.reconciles && at.role != reports.RoleEvidence {
			return sink // the reconciliation shows these records, with their keys
		}
		kept := s.newReservoir(at, at.path, 0)
		return func(batch data.Batch) error {
			records := batch.Records()
			for i := range records {
				kept.add(&records[i], nil)
			}
			return sink(batch)
		}
	})
	s.put(at, piece{columns: r.Columns()})
	if around.Document.Kind() != data.Absent {
		s.put(placeOf(r.artifact, surroundings), piece{values: []data.Value{around.Document}})
	}
	return around, err
}

// A sample is the trial that mutants start from, and the rows of its sides.
type sample struct {
	*trial
	source, derived []*row
}

func (s *sampler) sample(job engine.Job) sample {
	t := &trial{job: s.shrunk(job), pieces: map[place]piece{}}
	sourceRows := append(rowsOf(s.reservoirs[place{role: reports.RoleSource}]), rowsOf(s.filtered)...)
	derived := rowsOf(s.reservoirs[place{role: reports.RoleDerived}])
	for _, a := range t.job.Artifacts() {
		maps.Copy(t.pieces, s.piecesOf(a))
	}
	t.pieces[place{part: terms}] = piece{values: []data.Value{job.Terms().Contract.Document}}
	if written := engine.InputOf(job); written != nil {
		t.pieces[place{part: input}] = piece{values: []data.Value{written.Document}}
	}
	if s.reconciliation != nil {
		// The fields that were found by name stay mapped, whatever a mutant has.
		t.job.Terms().Contract = new(*s.reconciliation.contract)
		t.job.Terms().Contract.MapSameNames = false
		t.job.Terms().Contract.AllowedMismatches = 0
		t.job.Terms().Contract.References = nil
		t = t.withRows(reports.RoleSource, sourceRows).withRows(reports.RoleDerived, derived)
	}
	return sample{trial: t, source: sourceRows, derived: derived}
}

func (s *sampler) piecesOf(a engine.Artifact) map[place]piece {
	pieces := map[place]piece{}
	for _, part := range []part{documents, records, surroundings} {
		at := placeOf(a, part)
		if kept, read := s.pieces[at]; read {
			for _, r := range rowsOf(s.reservoirs[at]) {
				kept.values = append(kept.values, r.value)
			}
			pieces[at] = kept
		}
	}
	return pieces
}

// shrunk returns a copy of a job with a few of its files, and with the lookups that its plain run read.
func (s *sampler) shrunk(job engine.Job) engine.Job {
	small := job.Copy()
	small.Terms().Tables = s.tables[job.Terms()]
	// In a sample nearly every reference would dangle. They are proved apart.
	small.Terms().Contract.References = nil
	if dataJob, ok := small.(*engine.DataJob); ok {
		dataJob.Referenced = nil
	}
	if fileJob, ok := small.(*engine.FileJob); ok {
		fileJob.Files = s.fewOf(fileJob.Files)
	}
	for i, member := range engine.MembersOf(small) {
		member.Tables = s.tables[engine.MembersOf(job)[i].Terms()]
		member.Files = s.fewOf(member.Files)
	}
	return small
}

// fewOf returns the first files, those that have a field which
// the ones before them lack, and those that computed rules are about.
func (s *sampler) fewOf(files []engine.Artifact) (few []engine.Artifact) {
	named := map[string]bool{}
	folders := map[string]bool{}
	for _, items := range s.items {
		for _, item := range items {
			named[fileOf(item)] = true
			folders[path.Dir(fileOf(item))] = true
		}
	}
	seen := map[string]bool{}
	for _, file := range files {
		isWorthKeeping := func() bool {
			return s.addsFields(file, seen) || len(few) < 2 || folders[path.Dir(file.Path)]
		}
		if named[file.Path] || len(few) < filesKept && isWorthKeeping() {
			few = append(few, file)
		}
	}
	return few
}

// addsFields notes the fields of a file and their types, and reports whether any is new.
func (s *sampler) addsFields(file engine.Artifact, seen map[string]bool) bool {
	known := len(seen)
	for _, kept := range s.piecesOf(file) {
		for _, value := range kept.values {
			walk(value, nil, func(at data.Path, v data.Value) { seen[general(at)+" "+v.Kind().String()] = true })
		}
	}
	return len(seen) > known
}
