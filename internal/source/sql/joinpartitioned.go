package sql

import (
	"fmt"
	"strings"
)

// partitionedTemplate spells every row, and puts those of both sides in partitions. The rows of a partition that is
// identical are only counted, and all others are sent.
const partitionedTemplate = `SELECT source_row, derived_row,
	CAST(count(CASE WHEN side = 0 OR derived_row IS NOT NULL THEN 1 END) AS varchar),
	CAST(coalesce(sum(CASE side WHEN 0 THEN hash END), 0) AS varchar),
	CAST(coalesce(sum(CASE side WHEN 1 THEN hash END), 0) AS varchar)
FROM (
	SELECT side, hash,
		CASE WHEN side = 0 AND NOT identical THEN whole END AS source_row,
		CASE WHEN side = 1 AND NOT identical THEN whole END AS derived_row
	FROM (
		SELECT side, hash, coalesce(whole, compared) AS whole, %s AS identical
		FROM (%s UNION ALL %s) AS sides
		WINDOW w AS (PARTITION BY %s)
	) AS judged
) AS spelt
GROUP BY source_row, derived_row`

const (
	// A key is identical if each side has it once, with the same text. One that repeats is sent with all its rows.
	identicalByKey = "count(*) OVER w = 2 AND sum(side) OVER w = 1 AND " +
		"first_value(compared) OVER w = last_value(compared) OVER w"
	// With no key, a row is identical if each side has it as often.
	identicalByCount = "count(*) OVER w = 2 * sum(side) OVER w"
)

// partitionedStatement is slower than pairedStatement, but needs no key and takes wider tables.
func (p joinPlan) partitionedStatement() string {
	identical := identicalByKey
	var partition []string
	for number := range p.terms(0, "t").key.values {
		partition = append(partition, keyName(number))
		identical += " AND " + keyName(number) + " IS NOT NULL"
	}
	if len(partition) == 0 {
		identical = identicalByCount
		partition = []string{"compared"}
	}
	return fmt.Sprintf(partitionedTemplate, identical, p.spelt(0), p.spelt(1), strings.Join(partition, ", "))
}

func keyName(number int) string { return fmt.Sprint("k", number) }

// spelt returns the SELECT of one side: its number, its keys, its hash, the text of the compared columns, and that
// of all columns. The last is null where it would be the same text again.
func (p joinPlan) spelt(side int) string {
	terms := p.terms(side, "t")
	selected := []string{fmt.Sprint(side, " AS side")}
	for number, key := range terms.key.values {
		selected = append(selected, key+" AS "+keyName(number))
	}
	whole := terms.whole
	if whole == terms.compared {
		whole = "CAST(NULL AS varchar)"
	}
	selected = append(selected, terms.hash+" AS hash", terms.compared+" AS compared", whole+" AS whole")
	return "SELECT " + strings.Join(selected, ", ") + " FROM " + p.sides[side].from()
}
