package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// recordChanges holds what a contract finds in the parts of an edited file of records.
type recordChanges struct {
	// fresh is of the records that the base lacks. kept is of the others, and keptBefore of those as the base has them.
	fresh, kept, keptBefore map[place]reports.Entry
}

// compareRecords returns nil for a file that is one document, now and at the base.
func compareRecords(ctx context.Context, now, before jobFile) *recordChanges {
	if now.isOneDocument() && before.isOneDocument() {
		return nil
	}
	var oldRecords, records recordSet
	before.judgeSome(ctx, func(id recordID) bool { oldRecords.add(id); return false })
	return &recordChanges{
		fresh:      now.judgeSome(ctx, func(id recordID) bool { records.add(id); return !oldRecords.ids[id] }),
		kept:       now.judgeSome(ctx, func(id recordID) bool { return oldRecords.ids[id] }),
		keptBefore: before.judgeSome(ctx, func(id recordID) bool { return records.ids[id] }),
	}
}

// judgedBy reports whether a rule judges the file on its own, and not together with the rest of a set.
func (c *recordChanges) judgedBy(rule reports.Rule) bool {
	if c == nil {
		return false
	}
	for _, found := range []map[place]reports.Entry{c.fresh, c.kept} {
		for at := range found {
			if at.rule == rule.ID {
				return true
			}
		}
	}
	return false
}

// split is splitOld, for an entry in which a fault is old only if the same record had it.
func (c *recordChanges) split(entry reports.Entry) (parts []reports.Entry, doubt string) {
	at := placeOf(entry)
	fresh, kept := c.fresh[at], c.kept[at]
	if fresh.Count+kept.Count != entry.Count {
		return nil, "the file was edited, and these faults cannot be traced to single records"
	} else if kept.Count == 0 {
		return nil, "the records that have them are new or edited"
	}
	parts, doubt = splitOld(kept, c.keptBefore[at], entry.Outcome != reports.Unjudged)
	if parts != nil && fresh.Count > 0 {
		parts = append(parts, fresh)
	}
	return parts, doubt
}

func (f jobFile) isOneDocument() bool {
	if !f.HoldsDocuments() {
		return false
	}
	documents, _ := f.job.plan.Feed().Documents(f.Artifact) // a file that cannot be read has no records to compare
	return len(documents) <= 1
}

// judgeSome judges the records of the file that keep chooses. keep is called from many goroutines.
func (f jobFile) judgeSome(ctx context.Context, keep func(recordID) bool) map[place]reports.Entry {
	run := f.job.start(f.job.plan.Feed(), reports.NewPart("", ""), &reports.Tally{})
	if run.loadLookups(ctx) {
		run.feed, f.set = sieve{run.feed, keep}, "" // no set is judged, so nothing is held for one
		run.judgeFiles(ctx, []Artifact{f.Artifact}, true)
	}
	found := map[place]reports.Entry{}
	for _, entry := range run.part.Tally.Entries() {
		found[placeOf(entry)] = entry
	}
	return found
}

// A recordID stands for the content of a record, wherever it lies.
type recordID [16]byte

func idOf(record data.Value) recordID {
	sum := sha256.Sum256(record.AppendJSON(nil))
	return recordID(sum[:])
}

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

// A sieve is a Feed of some records only.
type sieve struct {
	Feed
	keep func(recordID) bool
}

func (s sieve) Documents(a Artifact) ([]data.Value, error) {
	documents, err := s.Feed.Documents(a)
	documents = slices.DeleteFunc(documents, func(v data.Value) bool { return !s.keep(idOf(v)) })
	if err == nil && len(documents) == 0 {
		return nil, errors.New("no document is left")
	}
	return documents, err
}

func (s sieve) Open(ctx context.Context, a Artifact, columns []string) (Records, error) {
	records, err := s.Feed.Open(ctx, a, columns)
	if err != nil {
		return nil, err
	}
	return sievedRecords{records, s.keep}, nil
}

type sievedRecords struct {
	Records
	keep func(recordID) bool
}

func (r sievedRecords) Scan(ctx context.Context, newSink func() func(data.Batch) error) (Surroundings, error) {
	return r.Records.Scan(ctx, func() func(data.Batch) error {
		sink := newSink()
		var kept data.Batch
		return func(batch data.Batch) error {
			kept = append(kept[:0], batch...)
			kept = slices.DeleteFunc(kept, func(record data.Record) bool { return !r.keep(idOf(record.Value())) })
			if len(kept) == 0 {
				return nil
			}
			return sink(kept)
		}
	})
}
