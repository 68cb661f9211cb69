package sql

import (
	"strconv"
	"strings"
)

// A cell is one value as a server spells it.
type cell struct {
	text   string
	isNull bool
}

// subquery returns a user's query as it stands after FROM. The line break ends any comment at its end.
func subquery(query string) string { return "(" + withoutSemicolon(query) + "\n)" }

// aliasOf returns what withAliases calls a column.
func aliasOf(column int) string { return "c" + strconv.Itoa(column) }

// withAliases names the columns of a table or subquery by their place, so that no statement needs their own names.
func withAliases(relation string, columns int) string {
	aliases := make([]string, columns)
	for i := range aliases {
		aliases[i] = aliasOf(i)
	}
	return relation + " AS t (" + strings.Join(aliases, ", ") + ")"
}
