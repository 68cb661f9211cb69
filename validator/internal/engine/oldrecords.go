package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// recordChanges holds what a contract finds in an edited file, told apart by whether the base has the same record.
type recordChanges struct {
	// fresh is what it finds in the records that are new or edited.
	fresh map[entryKey]reports.Entry
	// kept is what it finds in the records that the base has too.
	kept map[entryKey]reports.Entry
	// keptBefore is what it finds in those same records, in the base's file.
	keptBefore map[entryKey]reports.Entry
}

// compareRecords judges the new and the old records of a file apart. It returns nil for a file that is one document,
// now and at the base.
func compareRecords(ctx context.Context, now, before jobFile) *recordChanges {
	if now.isOneDocument() && before.isOneDocument() {
		return nil
	}
	// The first pass over each file also collects its records, which the later passes ask about.
	var oldRecords, records recordSet
	before.judgeSome(ctx, func(id recordID) bool {
		oldRecords.add(id)
		return false
	})
	fresh := now.judgeSome(ctx, func(id recordID) bool {
		records.add(id)
		return !oldRecords.ids[id]
	})
	kept := now.judgeSome(ctx, func(id recordID) bool { return oldRecords.ids[id] })
	keptBefore := before.judgeSome(ctx, func(id recordID) bool { return records.ids[id] })
	return &recordChanges{fresh: fresh, kept: kept, keptBefore: keptBefore}
}

// judgedBy reports whether a rule judges the file on its own, and not together with the rest of a set.
func (c *recordChanges) judgedBy(rule reports.Rule) bool {
	if c == nil {
		return false
	}
	for _, found := range []map[entryKey]reports.Entry{c.fresh, c.kept} {
		for at := range found {
			if at.rule == rule.ID {
				return true
			}
		}
	}
	return false
}

// split parts an entry into old and new faults, as splitOld does. A fault is old only if the same record had it.
func (c *recordChanges) split(entry reports.Entry) (parts []reports.Entry, whyNot string) {
	at := keyOf(entry)
	fresh, kept := c.fresh[at], c.kept[at]
	if fresh.Count+kept.Count != entry.Count {
		return nil, "the file was edited, and these faults cannot be traced to single records"
	}
	if kept.Count == 0 {
		return nil, "the records that have them are new or edited"
	}
	parts, whyNot = splitOld(kept, c.keptBefore[at], entry.Outcome != reports.OutcomeBlocked)
	if parts != nil && fresh.Count > 0 {
		parts = append(parts, fresh)
	}
	return parts, whyNot
}

func (f jobFile) isOneDocument() bool {
	if !f.HoldsDocuments() {
		return false
	}
	// A file that cannot be read has no records to compare.
	documents, _ := (projectFeed{env: f.job.env}).Documents(f.Artifact)
	return len(documents) <= 1
}

// judgeSome judges the records of the file that keep chooses. keep is called from many goroutines.
func (f jobFile) judgeSome(ctx context.Context, keep func(recordID) bool) map[entryKey]reports.Entry {
	run := startRun(f.job, projectFeed{env: f.job.env}, reports.NewPart("", ""))
	if run.loadLookups(ctx) {
		run.feed = filteredFeed{run.feed, keep}
		f.group = "" // the file is judged alone, so its records need not be kept for rules over its set
		run.judgeFiles(ctx, []Artifact{f.Artifact}, run.rules)
	}
	found := map[entryKey]reports.Entry{}
	for _, entry := range run.part.Tally.Entries() {
		found[keyOf(entry)] = entry
	}
	return found
}

// A recordID stands for the content of a record, wherever it lies.
type recordID [16]byte

func idOf(record data.Value) recordID {
	sum := sha256.Sum256(record.AppendJSON(nil))
	return recordID(sum[:])
}

// A recordSet is a set that many goroutines may add to. It is read only once they have finished.
type recordSet struct {
	mutex sync.Mutex
	ids   map[recordID]bool
}

func (s *recordSet) add(id recordID) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ids == nil {
		s.ids = map[recordID]bool{}
	}
	s.ids[id] = true
}

// A filteredFeed is a Feed of some records only.
type filteredFeed struct {
	Feed
	keep func(recordID) bool
}

func (s filteredFeed) Documents(a Artifact) ([]data.Value, error) {
	documents, err := s.Feed.Documents(a)
	documents = slices.DeleteFunc(documents, func(v data.Value) bool { return !s.keep(idOf(v)) })
	if err == nil && len(documents) == 0 {
		return nil, errors.New("no document is left")
	}
	return documents, err
}

func (s filteredFeed) Open(ctx context.Context, a Artifact, columns []string) (DataSet, error) {
	records, err := s.Feed.Open(ctx, a, columns)
	if err != nil {
		return nil, err
	}
	return filteredDataSet{records, s.keep}, nil
}

type filteredDataSet struct {
	DataSet
	keep func(recordID) bool
}

func (r filteredDataSet) Scan(ctx context.Context, newSink func() source.Sink) (source.Facts, error) {
	return r.DataSet.Scan(ctx, func() source.Sink {
		sink := newSink()
		var kept []data.Record
		return func(batch data.Batch) error {
			kept = append(kept[:0], batch.Records()...)
			kept = slices.DeleteFunc(kept, func(record data.Record) bool { return !r.keep(idOf(record.Value())) })
			if len(kept) == 0 {
				return nil
			}
			return sink(data.BatchOf(kept))
		}
	})
}
