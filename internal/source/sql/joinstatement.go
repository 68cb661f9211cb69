package sql

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
)

// A joinable is a table or query as one kind of server can use it in a Join.
type joinable struct {
	// whyNot, if set, says why it cannot be used after all. Nothing else is set then.
	whyNot string
	// relation is what stands after FROM. Its columns are called by aliasOf.
	relation string
	columns  []joinColumn
	// rowText returns SQL for one text that holds the cells of some columns. No other cells give that text, and
	// the server compares it byte for byte. decode reads the text of all columns.
	rowText func(cells []string) string
	decode  func(row []data.Value, text string) error
	// hash is SQL for a number that is made from the text called whole. checksumName names their sum in reports.
	hash, checksumName string
	run                func(ctx context.Context, statement string) cellRows
}

// A joinColumn is what a Join must know of a column.
type joinColumn struct {
	// cell is SQL for the value, as rowText takes it.
	cell string
	// family is shared by the types in which the same spelling is read as the same value.
	family string
	// key is SQL for a value that is equal wherever two keys are one to us. It is null where we see no key, as in
	// empty text. key is "" for a type that has no such value.
	key string
	// integerKey, if set, is a key that is quicker to sort. It is used where both sides have one.
	integerKey string
}

// cellRows is a result whose columns are all text.
type cellRows interface {
	// next returns a row, which is valid until the next call, or io.EOF.
	next(ctx context.Context) ([]cell, error)
	close()
}

// joinTemplate reads each side once, so that its counts, its checksum and its rows are of one moment. It puts the
// rows of both sides in partitions. Those of a partition that is identical are only counted, and all others are sent.
const joinTemplate = `SELECT CAST(side AS varchar), sent, CAST(count(*) AS varchar), CAST(sum(hash) AS varchar)
FROM (
	SELECT side, CASE WHEN identical THEN NULL ELSE whole END AS sent, %s AS hash
	FROM (
		SELECT side, coalesce(whole, compared) AS whole, %s AS identical
		FROM (%s UNION ALL %s) AS sides
		WINDOW w AS (PARTITION BY %s)
	) AS judged
) AS hashed
GROUP BY side, sent`

const (
	// A key is identical if each side has it once, with the same text. One that repeats is sent with all its rows.
	identicalByKey = "count(*) OVER w = 2 AND sum(side) OVER w = 1 AND " +
		"first_value(compared) OVER w = last_value(compared) OVER w"
	// With no key, a row is identical if each side has it as often.
	identicalByCount = "count(*) OVER w = 2 * sum(side) OVER w"
)

func joinStatement(sides [2]*joinable, pairs []Pair) string {
	pairs = slices.Clone(pairs)
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(a.Source, b.Source) })
	var compared, keys [2][]string
	var keyNames []string
	identical := identicalByKey
	for _, pair := range pairs {
		columns := [2]joinColumn{sides[0].columns[pair.Source], sides[1].columns[pair.Derived]}
		areIntegers := columns[0].integerKey != "" && columns[1].integerKey != ""
		for side, column := range columns {
			compared[side] = append(compared[side], column.cell)
			switch {
			case pair.IsKey && areIntegers:
				keys[side] = append(keys[side], column.integerKey)
			case pair.IsKey:
				keys[side] = append(keys[side], column.key)
			}
		}
		if pair.IsKey {
			name := keyName(len(keyNames))
			keyNames = append(keyNames, name)
			identical += " AND " + name + " IS NOT NULL"
		}
	}
	partition := strings.Join(keyNames, ", ")
	if len(keyNames) == 0 {
		identical = identicalByCount
		partition = "compared"
	}
	source := sides[0].selection(0, keys[0], compared[0])
	derived := sides[1].selection(1, keys[1], compared[1])
	return fmt.Sprintf(joinTemplate, sides[0].hash, identical, source, derived, partition)
}

func keyName(number int) string { return fmt.Sprint("k", number) }

// selection returns the SELECT of one side: its number, its keys, the text of the compared columns, and that of
// all columns. The last is null where it would be the same text again.
func (j *joinable) selection(side int, keys, comparedCells []string) string {
	selected := []string{fmt.Sprint(side, " AS side")}
	for number, key := range keys {
		selected = append(selected, key+" AS "+keyName(number))
	}
	var allCells []string
	for _, column := range j.columns {
		allCells = append(allCells, column.cell)
	}
	whole := "CAST(NULL AS varchar)"
	if !slices.Equal(comparedCells, allCells) {
		whole = j.rowText(allCells)
	}
	selected = append(selected, j.rowText(comparedCells)+" AS compared", whole+" AS whole")
	return "SELECT " + strings.Join(selected, ", ") + " FROM " + withAliases(j.relation, len(j.columns))
}
