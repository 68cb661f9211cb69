package prove

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
)

// The bounds on a sample.
const (
	commonRows  = 9   // records that are kept whatever they hold
	nestedPaths = 256 // nested fields for which a record is kept
)

// A grade says how much there is in a value to corrupt. The lowest is the best.
type grade int

const (
	filled grade = iota
	zero
	empty
	absent
)

func gradeOf(v data.Value) grade {
	text := v.Text()
	switch {
	case v.Kind() == data.Absent:
		return absent
	case text == "" && v.Len() == 0:
		return empty
	case text != "" && text[0] == '0' && strings.Trim(text, "0.,") == "":
		return zero
	default:
		return filled
	}
}

// A row is a sampled record.
type row struct {
	// key is the same for records that belong together. Outside a reconciliation it is the content's hash.
	key, content uint64
	path         string
	value        data.Value
	// compared holds the value of each field of a reconciliation. It is nil for a record that is not compared.
	compared []data.Value
}

// compareRows orders rows by key and then by content. Only rows that are the same are ordered by their place.
func compareRows(a, b *row) int {
	return cmp.Or(
		cmp.Compare(a.key, b.key),
		cmp.Compare(a.content, b.content),
		a.value.Position(a.path).Compare(b.value.Position(b.path)),
	)
}

// A witness is the first row, in the order of compareRows, with the best value of a field.
type witness struct {
	grade grade
	*row
}

// merge keeps the better of two witnesses.
func (w *witness) merge(other *witness) {
	if other.row == nil {
		return
	}
	if w.row == nil || cmp.Or(cmp.Compare(other.grade, w.grade), compareRows(other.row, w.row)) < 0 {
		*w = *other
	}
}

// A reservoir keeps the records with the lowest keys, and a witness of each field. Reservoirs
// merge in any order to the same sample, and the two sides of a reconciliation keep the same keys.
type reservoir struct {
	common   []*row
	compared []witness
	// columns and nested hold witnesses by the hash of their path.
	columns, nested map[uint64]*witness
	highestNested   uint64

	// What follows is about the record at hand.
	path     string
	record   *data.Record
	sighting *reconcile.Sighting
	current  row
	kept     *row
	shape    *data.Shape
	names    []uint64
	slots    []*witness
}

func newReservoir(path string, fields int) *reservoir {
	return &reservoir{
		path:          path,
		compared:      make([]witness, fields),
		columns:       map[uint64]*witness{},
		nested:        map[uint64]*witness{},
		highestNested: math.MaxUint64,
	}
}

func slot(witnesses map[uint64]*witness, path uint64) *witness {
	if witnesses[path] == nil {
		witnesses[path] = &witness{}
	}
	return witnesses[path]
}

// add offers a record. sighting is nil unless a reconciliation compares it.
func (r *reservoir) add(record *data.Record, sighting *reconcile.Sighting) {
	if r.names == nil || record.Shape != r.shape {
		r.reshape(record.Shape)
	}
	r.record = record
	r.sighting = sighting
	r.kept = nil
	r.current = row{path: r.path, value: data.Value{}.At(record.Line, record.Column)}
	if sighting == nil {
		r.current.key = r.hashContent()
	} else {
		r.current.key = sighting.Key
	}
	at, found := r.placeOf(r.current.key)
	if at < commonRows && (!found || r.precedes(r.common[at])) {
		r.keepCommon(r.keep())
	}
	for i, value := range record.Values {
		r.offer(r.slots[i], gradeOf(value))
		if value.Kind() >= data.List {
			r.descend(r.names[i], value)
		}
	}
	for i := range r.compared {
		// Computing a value is costly, so it is left out where the witness cannot be bettered.
		w := &r.compared[i]
		if w.row == nil || w.grade != filled || r.current.key <= w.key {
			r.offer(w, gradeOf(sighting.Value(i)))
		}
	}
	// These point into the reader's buffers, which the reservoir must not keep alive.
	r.record = nil
	r.sighting = nil
}

// reshape finds the witness of each column, once for all the records of a shape.
func (r *reservoir) reshape(shape *data.Shape) {
	names := []string{""}
	r.shape = shape
	if shape != nil {
		names = shape.Names
	}
	r.names = make([]uint64, len(names))
	r.slots = make([]*witness, len(names))
	for i, name := range names {
		r.names[i] = xxh3.HashString(name)
		r.slots[i] = slot(r.columns, r.names[i])
	}
}

// descend offers the record for each field that is nested in a value. path is the hash of the path to that value.
func (r *reservoir) descend(path uint64, v data.Value) {
	for i, item := range v.Items() {
		inner := path
		if v.Kind() == data.Object {
			inner = xxh3.HashStringSeed(v.Names()[i], path)
			if inner <= r.highestNested {
				r.offer(slot(r.nested, inner), gradeOf(item))
			}
			if len(r.nested) > 2*nestedPaths {
				r.pruneNested()
			}
		}
		r.descend(inner, item)
	}
}

// pruneNested keeps the paths with the lowest hashes, which do not depend on the order of records.
func (r *reservoir) pruneNested() {
	if len(r.nested) > nestedPaths {
		r.highestNested = slices.Sorted(maps.Keys(r.nested))[nestedPaths-1]
		maps.DeleteFunc(r.nested, func(path uint64, _ *witness) bool { return path > r.highestNested })
	}
}

// offer makes the record at hand the witness of a field, if its value there is better or it comes first.
func (r *reservoir) offer(w *witness, g grade) {
	if g == absent {
		return
	}
	isBetter := w.row == nil || g < w.grade
	// The keys are compared first, since precedes hashes the whole record.
	if isBetter || g == w.grade && r.current.key <= w.key && r.precedes(w.row) {
		*w = witness{g, r.keep()}
	}
}

func (r *reservoir) precedes(other *row) bool {
	r.hashContent()
	return compareRows(&r.current, other) < 0
}

// hashContent does not depend on the order of fields.
func (r *reservoir) hashContent() uint64 {
	if r.current.content == 0 {
		for i, value := range r.record.Values {
			r.current.content += hashOf(value, r.names[i])
		}
	}
	return r.current.content
}

func hashOf(v data.Value, seed uint64) uint64 {
	if v.Kind() == data.Absent {
		return 0
	}
	hash := xxh3.HashStringSeed(v.Text(), seed+uint64(v.Kind()))
	for i, item := range v.Items() {
		if v.Kind() == data.Object {
			hash += hashOf(item, xxh3.HashStringSeed(v.Names()[i], seed))
		} else {
			hash = hashOf(item, hash)
		}
	}
	return hash
}

// keep copies the record at hand, once.
func (r *reservoir) keep() *row {
	if r.kept == nil {
		r.kept = &row{
			key:     r.current.key,
			content: r.hashContent(),
			path:    r.path,
			value:   r.record.Value().Clone().At(r.record.Line, r.record.Column),
		}
		for i := range r.compared {
			r.kept.compared = append(r.kept.compared, r.sighting.Value(i).Clone())
		}
	}
	return r.kept
}

// placeOf returns where a key belongs among the common rows, and whether it is there.
func (r *reservoir) placeOf(key uint64) (at int, found bool) {
	if len(r.common) == commonRows && key > r.common[commonRows-1].key {
		return commonRows, false
	}
	return slices.BinarySearchFunc(r.common, key, func(kept *row, key uint64) int { return cmp.Compare(kept.key, key) })
}

// keepCommon keeps one row for each key.
func (r *reservoir) keepCommon(added *row) {
	at, found := r.placeOf(added.key)
	if !found {
		r.common = slices.Insert(r.common, at, added)
		r.common = r.common[:min(len(r.common), commonRows)]
	} else if compareRows(added, r.common[at]) < 0 {
		r.common[at] = added
	}
}

// rowsOf merges reservoirs, and returns their sample in the order of compareRows.
func rowsOf(reservoirs []*reservoir) []*row {
	if len(reservoirs) == 0 {
		return nil
	}
	all := newReservoir("", len(reservoirs[0].compared))
	for _, r := range reservoirs {
		for _, kept := range r.common {
			all.keepCommon(kept)
		}
		for i := range r.compared {
			all.compared[i].merge(&r.compared[i])
		}
		for path, w := range r.columns {
			slot(all.columns, path).merge(w)
		}
		for path, w := range r.nested {
			slot(all.nested, path).merge(w)
		}
	}
	all.pruneNested()
	rows := all.common
	for _, w := range all.compared {
		rows = append(rows, w.row)
	}
	for _, w := range slices.AppendSeq(slices.Collect(maps.Values(all.columns)), maps.Values(all.nested)) {
		rows = append(rows, w.row)
	}
	rows = slices.DeleteFunc(rows, func(kept *row) bool { return kept == nil })
	slices.SortFunc(rows, compareRows)
	return slices.CompactFunc(rows, func(a, b *row) bool { return a.key == b.key && a.content == b.content })
}
