package reconcile

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/reports"
)

// A ForeignKey checks one of a contract's references. Feed it the files of both its ends, then Finish and Close it.
// Like a reconciliation, it holds only keys, and those in temporary files once they outgrow the memory.
type ForeignKey struct {
	// From is the data set that refers, and To the one that is referred to.
	From, To ReferenceEnd

	reference contracts.Reference
	contract  *contracts.Contract
	screen    checks.Screen
}

// A ReferenceEnd is one of the two data sets of a foreign key.
type ReferenceEnd struct {
	program *expr.Program
	fields  []*expr.Expr
	// rowKey names a referring record in the report.
	rowKey []*expr.Expr
	shard  reports.Shard
	budget int

	store   join.Side
	files   []string
	readers []*referenceReader
}

// A ReferenceSetup is what a foreign key needs besides records.
type ReferenceSetup struct {
	Contract  *contracts.Contract
	Reference contracts.Reference
	Screen    checks.Screen
	Shard     reports.Shard
	// Memory is as in Setup.
	Memory int
}

// NewForeignKey returns the check of a reference.
func NewForeignKey(setup ReferenceSetup) *ForeignKey {
	reference := setup.Reference
	newEnd := func(isDerived bool, fields, rowKey []string) ReferenceEnd {
		// Only the derived data has texts that are declared to mean null.
		settings := &contracts.Contract{}
		if isDerived {
			settings.Derived = setup.Contract.Derived
		}
		compiler := expr.NewCompiler(settings, reports.RoleDerived, nil)
		end := ReferenceEnd{program: compiler.Program, shard: setup.Shard, budget: writerBudget(setup.Memory)}
		for _, path := range fields {
			end.fields = append(end.fields, compiler.Path(path))
		}
		for _, path := range rowKey {
			end.rowKey = append(end.rowKey, compiler.Path(path))
		}
		return end
	}
	fromDerived := reference.From == ""
	return &ForeignKey{
		From:      newEnd(fromDerived, reference.Fields, reference.RecordKey),
		To:        newEnd(fromDerived && reference.To == "", reference.Key, nil),
		reference: reference,
		contract:  setup.Contract,
		screen:    setup.Screen,
	}
}

// Columns returns the names by which the reference knows the fields of this end. They find a table's header.
func (e *ReferenceEnd) Columns() []string { return expr.Names(e.program.Fields()) }

// File starts a file of this end. It returns a function that makes the sink of one more goroutine.
func (e *ReferenceEnd) File(path string) func() func(data.Batch) error {
	file := len(e.files)
	e.files = append(e.files, path)
	goroutines := 0
	return func() func(data.Batch) error {
		if goroutines == len(e.readers) {
			e.readers = append(e.readers, &referenceReader{
				end:    e,
				env:    e.program.NewEnv(),
				writer: e.store.NewWriter(e.budget),
			})
		}
		reader := e.readers[goroutines]
		goroutines++
		return func(batch data.Batch) error { return reader.add(batch, file) }
	}
}

// A referenceReader stores the keys that one goroutine reads. Its counts are those of all shards.
type referenceReader struct {
	end    *ReferenceEnd
	env    *expr.Env
	writer *join.Writer
	record []byte
	values []data.Value

	records, withNull int
}

func (r *referenceReader) add(batch data.Batch, file int) error {
	records := batch.Records()
	for i := range records {
		record := &records[i]
		if record.Shape == nil {
			return reports.Problemf(record.Position(r.end.files[file]), "this record is not an object")
		}
		r.records++
		r.env.Load(record)
		key, hasNull := appendKeyOf(r.record[:0], r.valuesOf(r.end.fields), appendJoinKey)
		if hasNull {
			r.withNull++
			continue
		}
		hash := xxh3.Hash(key)
		r.record = appendWritten(key, r.values)
		r.record, _ = appendKeyOf(r.record, r.valuesOf(r.end.rowKey), expr.AppendKey)
		if !r.end.shard.Owns(hash) {
			continue
		}
		place := placeOf(file, record.Line, record.Column)
		if err := join.Add(r.writer, hash, place, r.record, len(key)); err != nil {
			return err
		}
	}
	return nil
}

// valuesOf returns some fields of the current record. They are valid until it is called again.
func (r *referenceReader) valuesOf(fields []*expr.Expr) []data.Value {
	r.values = r.values[:0]
	for _, field := range fields {
		r.values = append(r.values, field.Eval(r.env))
	}
	return r.values
}

// appendKeyOf appends some values as a key. Empty text that has a type is a value, not null.
func appendKeyOf(
	key []byte,
	values []data.Value,
	appendValue func([]byte, data.Value) []byte,
) (_ []byte, hasNull bool) {
	for i, value := range values {
		if i > 0 {
			key = append(key, keyBreak...)
		}
		switch {
		case !value.IsEmpty():
			key = appendValue(key, value)
		case value.Kind() == data.Text:
			key = append(key, emptyTextKey...)
		default:
			hasNull = true
		}
	}
	return key, hasNull
}

func (e *ReferenceEnd) counts() (records, withNull int) {
	for _, reader := range e.readers {
		records += reader.records
		withNull += reader.withNull
	}
	return records, withNull
}

// Close frees the keys and any temporary files.
func (k *ForeignKey) Close() {
	k.From.store.Close()
	k.To.store.Close()
}

// Finish adds a violation to part for each record that refers to nothing.
func (k *ForeignKey) Finish(ctx context.Context, part *reports.Part) error {
	fromIsUsable := k.requireFields(&k.From, &part.Tally)
	toIsUsable := k.requireFields(&k.To, &part.Tally)
	if !fromIsUsable || !toIsUsable {
		return nil
	}
	records, withNull := k.From.counts()
	if records == 0 && !k.contract.AllowEmpty {
		part.Tally.Add(Materialization.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: reports.Position{Path: k.From.files[0]},
			Related:  k.reference.At,
			Message:  "the data set that should refer to another has no records",
		})
		return nil
	}
	if err := k.findDangling(ctx, &part.Tally); err != nil {
		return err
	}
	for _, path := range k.From.files {
		part.Tally.Checked(References.Rule(), path)
	}
	part.References = append(part.References, reports.Reference{
		Table:   k.contract.Table,
		From:    k.From.files,
		Fields:  k.reference.Fields,
		To:      k.To.files,
		Key:     k.reference.Key,
		Checked: records - withNull,
		Null:    withNull,
	})
	return nil
}

// requireFields blocks on a field that no record has. It would otherwise read as null, which refers to nothing.
func (k *ForeignKey) requireFields(end *ReferenceEnd, tally *reports.Tally) bool {
	if records, _ := end.counts(); records == 0 {
		return true
	}
	var envs []*expr.Env
	for _, reader := range end.readers {
		envs = append(envs, reader.env)
	}
	allFound := true
	for _, field := range end.program.Fields() {
		if !expr.Seen(field, envs) {
			allFound = false
			tally.Add(Inputs.Rule(), reports.OutcomeBlocked, reports.Violation{
				Position: reports.Position{Path: end.files[0]},
				Related:  k.reference.At,
				Table:    k.contract.Table,
				Field:    field.Text,
				Message:  "no record has this field, which a reference names",
			})
		}
	}
	return allFound
}

func (k *ForeignKey) findDangling(ctx context.Context, into *reports.Tally) error {
	k.From.store.Seal()
	k.To.store.Seal()
	workers := parallel.Workers(join.Partitions)
	tables := make([]join.Table, workers)
	tallies := make([]reports.Tally, workers)
	err := parallel.Each(ctx, join.Partitions, func(worker, partition int) error {
		return k.findDanglingIn(partition, &tables[worker], &tallies[worker])
	})
	for i := range tallies {
		into.AbsorbShare(&tallies[i], k.From.shard)
	}
	return err
}

func (k *ForeignKey) findDanglingIn(partition int, table *join.Table, tally *reports.Tally) error {
	table.Reset()
	// The table numbers keys as it meets them, so those that exist get the lowest numbers.
	existing := 0
	spellings := map[int][]payload{} // of the keys that hold a time
	err := table.Each(&k.To.store, partition, func(number int, entry *join.Entry) {
		existing = max(existing, number+1)
		written, _ := cutCounted(entry.Payload())
		isKnown := func(other payload) bool { return bytes.Equal(written, other) }
		if len(written) > 0 && !slices.ContainsFunc(spellings[number], isKnown) {
			spellings[number] = append(spellings[number], slices.Clone(written))
		}
	})
	if err != nil {
		return err
	}
	return table.Each(&k.From.store, partition, func(number int, entry *join.Entry) {
		written, _ := cutCounted(entry.Payload())
		isEqual := func(other payload) bool { return haveEqualTimes(written, other) }
		if number >= existing || len(written) > 0 && !slices.ContainsFunc(spellings[number], isEqual) {
			k.reportDangling(tally, record{entry.Key(), entry.Payload(), entry.Place()})
		}
	})
}

func (k *ForeignKey) reportDangling(tally *reports.Tally, row record) {
	at := positionIn(k.From.files, row.place)
	entry := tally.Entry(References.Rule(), at.Path, reports.Failed)
	if !entry.Wants(at) {
		entry.Count++
		return
	}
	written, rowKey := cutCounted(row.payload)
	if len(written) > 0 {
		row.key = writtenKey(written)
	}
	// A value that refers to nothing may be a redacted one in the wrong column.
	v := reports.Violation{
		Position: at,
		Related:  k.reference.At,
		Table:    k.contract.Table,
		Field:    tuple(k.reference.Fields),
		Expected: "the " + tuple(k.reference.Key) + " of a record in " + strings.Join(k.To.files, ", "),
		Observed: hiddenIf(len(k.screen.Redacted) > 0, keyText(row.key)),
		Message:  "a dangling reference",
	}
	if len(k.reference.RecordKey) > 0 {
		v.Key = hiddenIf(slices.ContainsFunc(k.reference.RecordKey, k.screen.Redacts), keyText(rowKey))
	}
	stored := keptPrivate(v, k.screen.Private)
	stored.Expected = v.Expected // it holds no value
	entry.Add(stored)
}
