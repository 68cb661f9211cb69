package sql

import (
	"cmp"
	"context"
	"slices"

	"github.com/validator/validator/checks/data"
)

// A joinable is a table or query as one kind of server can use it in a Join.
type joinable struct {
	// whyNot, if set, says why it cannot be used after all. Nothing else is set then.
	whyNot string
	// part is the name or the query as the location has it, and relation is how it stands after FROM.
	part, relation string
	// columns describes the columns, where a statement calls the relation by a name and the columns by aliasOf.
	columns func(table string) []joinColumn
	// rowText returns SQL for one text that holds the cells of some columns. No other cells give that text, and
	// the server compares it byte for byte. decode reads the text of all columns.
	rowText func(cells []string) string
	decode  func(row []data.Value, text string) error
	// rowHash returns SQL for a number that is made from the hashes of all columns. It is of hashType, which
	// the server can sum without overflow. checksumName names that sum in reports.
	rowHash                func(hashes []string) string
	hashType, checksumName string
	// fence ends a subquery that the server's planner must not merge into its parent.
	fence string
	// widestPaired is the most columns that the server can take in pairedTemplate.
	widestPaired int
	// countIfUnique, if set, counts the rows of either side, provided that no key repeats there and that
	// the join will see the same rows. Otherwise it returns notCounted.
	countIfUnique func(ctx context.Context, side *joinable, key sideKey) (int, error)
	run           func(ctx context.Context, statement string) cellRows
}

const notCounted = -1

// A sideKey is the key of one side: the places of its columns, and SQL for their values.
type sideKey struct {
	places []int
	values []string
}

// A joinColumn is what a Join must know of a column. All but family and class are SQL.
type joinColumn struct {
	// cell is the value, as rowText takes it. hash stands for the value, as rowHash takes it.
	cell, hash string
	// family is shared by the types in which the same spelling is read as the same value.
	family string
	// key is a value that is equal wherever two keys are one to us. It is null where we see no key, as in
	// empty text. key is "" for a type that has no such value.
	key string

	// class, if set, is shared by types that the server can compare without spelling them.
	// The fields below apply only where both sides have the same class.
	class string
	// exact holds values that are all equal only where the cells are read alike, and have the same hash.
	exact []string
	// nativeKey is as key, but quicker. indexedKey, if set, is the form of it that an index can serve.
	nativeKey, indexedKey string
}

// cellRows is a result whose columns are all text.
type cellRows interface {
	// next returns a row, which is valid until the next call, or io.EOF.
	next(ctx context.Context) ([]cell, error)
	close()
}

// A joinPlan writes the statement of a Join. Each statement reads each side once, so that its counts, its checksum
// and its rows are of one moment. Its result has the columns of a group.
type joinPlan struct {
	sides [2]*joinable
	pairs []Pair
}

func newJoinPlan(sides [2]*joinable, pairs []Pair) joinPlan {
	pairs = slices.Clone(pairs)
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(a.Source, b.Source) })
	return joinPlan{sides: sides, pairs: pairs}
}

// canPair reports whether pairedStatement can be used. Otherwise it is partitionedStatement.
func (p joinPlan) canPair() bool {
	hasKey := slices.ContainsFunc(p.pairs, func(pair Pair) bool { return pair.IsKey })
	width := max(p.sides[0].width(), p.sides[1].width())
	return hasKey && width <= p.sides[0].widestPaired
}

// A sideTerms is the SQL by which one side is compared with the other.
type sideTerms struct {
	// key's values are null where we see no key. indexedKey has the same equality, but may take empty text for a key.
	key        sideKey
	indexedKey []string
	// exact holds values that all equal the other side's only in identical rows.
	exact []string
	// compared is the text of the compared columns, and whole that of all. hash is the hash of the row.
	compared, whole, hash string
}

// terms returns the terms of a side that a statement calls by a name.
func (p joinPlan) terms(side int, table string) sideTerms {
	own := p.sides[side]
	columns := own.columns(table)
	others := p.sides[1-side].columns(table)
	var terms sideTerms
	var comparedCells, cells, hashes []string
	for _, pair := range p.pairs {
		places := [2]int{pair.Source, pair.Derived}
		column := columns[places[side]]
		comparedCells = append(comparedCells, column.cell)
		key := column.nativeKey
		indexedKey := cmp.Or(column.indexedKey, key)
		exact := column.exact
		if column.class == "" || column.class != others[places[1-side]].class {
			key = column.key
			indexedKey = key
			exact = []string{own.rowText([]string{column.cell})}
		}
		terms.exact = append(terms.exact, exact...)
		if pair.IsKey {
			terms.key.places = append(terms.key.places, places[side])
			terms.key.values = append(terms.key.values, key)
			terms.indexedKey = append(terms.indexedKey, indexedKey)
		}
	}
	for _, column := range columns {
		cells = append(cells, column.cell)
		hashes = append(hashes, column.hash)
	}
	terms.compared = own.rowText(comparedCells)
	terms.whole = own.rowText(cells)
	terms.hash = own.rowHash(hashes)
	return terms
}

func (j *joinable) width() int { return len(j.columns("t")) }

// from returns the relation as the table t.
func (j *joinable) from() string { return withAliases(j.relation, j.width()) }
