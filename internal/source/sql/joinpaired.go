package sql

import (
	"fmt"
	"slices"
	"strings"
)

// pairedTemplate pairs the rows by their keys. An identical pair is only counted, so its rows are never spelt.
// In sent are the text of each side's row, which is null where that side has none, and the derived row's hash.
const pairedTemplate = `SELECT sent[1], sent[2], CAST(count(*) AS varchar),
	CAST(sum(source_hash) AS varchar),
	CAST(sum(coalesce(CAST(sent[3] AS {hash type}), {hash of identical})) AS varchar)
FROM (
	SELECT CASE WHEN {identical} THEN NULL ELSE ARRAY[
			CASE WHEN s.tag IS NOT NULL THEN {source text} END,
			CASE WHEN d.tag IS NOT NULL THEN {derived text} END,
			CAST({derived hash} AS varchar)] END AS sent,
		{hashes}
	FROM ({source}) AS s FULL JOIN ({derived}) AS d ON {same key}
	{fence}
) AS paired
GROUP BY sent`

// taggedTemplate tags with 0 each row whose key does not repeat. Any other gets a number that is positive in the
// source and negative on the derived side, so that it finds no partner. A null would do that too, but PostgreSQL
// takes quadratic time to join many nulls.
const taggedTemplate = `SELECT t.*, CASE WHEN count(*) OVER w = 1 THEN 0 ELSE %d * row_number() OVER w END AS tag
FROM %s WINDOW w AS (PARTITION BY %s)`

// pairedStatement has the server look for repeated keys, unless both sides are known to have none.
func (p joinPlan) pairedStatement(keysAreUnique bool) string {
	source := p.terms(0, "s")
	derived := p.terms(1, "d")
	var selections [2]string
	for side, sign := range [2]int{1, -1} {
		from := p.sides[side].from()
		selections[side] = "SELECT t.*, 0 AS tag FROM " + from
		if !keysAreUnique {
			selections[side] = fmt.Sprintf(
				taggedTemplate,
				sign,
				from,
				strings.Join(p.terms(side, "t").key.values, ", "),
			)
		}
	}

	const arePartners = "s.tag = d.tag"
	sameKey := append(comparisons(source.key.values, "=", derived.key.values), arePartners)
	if keysAreUnique {
		sameKey = comparisons(source.indexedKey, "=", derived.indexedKey)
	}
	identical := append(comparisons(source.exact, "IS NOT DISTINCT FROM", derived.exact), arePartners)
	for _, key := range source.key.values {
		identical = append(identical, key+" IS NOT NULL")
	}

	hashes := source.hash + " AS source_hash"
	hashOfIdentical := "source_hash"
	if !p.identicalRowsHashAlike() {
		hashes += ", " + derived.hash + " AS derived_hash"
		hashOfIdentical = "derived_hash"
	}
	// A replacer makes one pass, so braces in a user's query stay as they are.
	return strings.NewReplacer(
		"{hash type}", p.sides[0].hashType,
		"{hash of identical}", hashOfIdentical,
		"{identical}", strings.Join(identical, " AND "),
		"{source text}", source.whole,
		"{derived text}", derived.whole,
		"{derived hash}", derived.hash,
		"{hashes}", hashes,
		"{source}", selections[0],
		"{derived}", selections[1],
		"{same key}", strings.Join(sameKey, " AND "),
		"{fence}", p.sides[0].fence,
	).Replace(pairedTemplate)
}

func comparisons(left []string, operator string, right []string) []string {
	conditions := make([]string, len(left))
	for i := range left {
		conditions[i] = "(" + left[i] + ") " + operator + " (" + right[i] + ")"
	}
	return conditions
}

// identicalRowsHashAlike reports whether one hash serves for both rows of an identical pair. It does where every
// column is compared with the one in the same place, and both sides are hashed in the same way.
func (p joinPlan) identicalRowsHashAlike() bool {
	for place := range p.sides[0].width() {
		isInPlace := func(pair Pair) bool { return pair.Source == place && pair.Derived == place }
		if !slices.ContainsFunc(p.pairs, isInPlace) {
			return false
		}
	}
	return p.terms(0, "t").hash == p.terms(1, "t").hash
}
