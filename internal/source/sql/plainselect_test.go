package sql

import (
	"fmt"
	"testing"
)

func TestOnlyAQueryThatChangesNothingIsPlain(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT * FROM t": "{[t] []}",
		"(select*from s.t AS x ORDER BY 1, x.b DESC);":     "{[s t] []}",
		` SELECT t.id,` + "\n" + ` t."Name" FROM "a.b" t;`: `{["a.b"] [id Name]}`,
		"select `d`.`t`.`id` AS `id` from `d`.`t`":         "{[`d` `t`] [id]}",
		"SELECT * FROM t WHERE id > 1":                     "",
		"SELECT * FROM t ORDER BY id LIMIT 5":              "",
		"SELECT * FROM t, u":                               "",
		"SELECT * FROM t NATURAL JOIN u":                   "",
		"SELECT * FROM t UNION SELECT * FROM u":            "",
		"SELECT DISTINCT id FROM t":                        "",
		"SELECT DISTINCT * FROM t":                         "",
		"SELECT id, new_price AS price FROM t":             "",
		"SELECT id, upper(name) AS name FROM t":            "",
		"SELECT *, 1 AS one FROM t":                        "",
		"SELECT * FROM t FOR VERSION AS OF 1":              "",
	} {
		got := ""
		if plain, isPlain := parsePlainSelect(query); isPlain {
			got = fmt.Sprint(plain)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
