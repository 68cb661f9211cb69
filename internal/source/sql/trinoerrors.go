package sql

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/validator/validator/internal/lazyregexp"
)

// trinoCauses words errors by their name or their type. The server's own message can hold a value, a user's name
// or a host's.
var trinoCauses = map[string]string{
	"CATALOG_NOT_FOUND":      "the catalog does not exist",
	"SCHEMA_NOT_FOUND":       "the schema does not exist",
	"TABLE_NOT_FOUND":        "the table does not exist",
	"MISSING_CATALOG_NAME":   "neither the table's name nor the address has a catalog",
	"MISSING_SCHEMA_NAME":    "neither the table's name nor the address has a schema",
	"PERMISSION_DENIED":      "permission is denied",
	"USER_ERROR":             "a value cannot be converted or computed, or the query cannot be run",
	"INSUFFICIENT_RESOURCES": "the cluster is out of memory, time or workers",
	"INTERNAL_ERROR":         "a worker failed or was lost",
	"EXTERNAL":               "the system behind a catalog failed",
}

var trinoErrorName = lazyregexp.New(`^[A-Z_]+$`)

func trinoCause(err error, otherwise string) string {
	if errors.Is(err, trino.ErrQueryCancelled) {
		return "the server cancelled the query"
	}
	if fault, ok := errors.AsType[*trino.ErrTrino](err); ok {
		cause := cmp.Or(trinoCauses[fault.ErrorName], trinoCauses[fault.ErrorType], "the server reports an error")
		return cause + " (" + trinoErrorName().FindString(fault.ErrorName) + ")"
	}
	failed, ok := errors.AsType[*trino.ErrQueryFailed](err)
	switch {
	case !ok || failed.StatusCode == 0:
		return otherwise
	case failed.StatusCode == http.StatusUnauthorized || failed.StatusCode == http.StatusForbidden:
		return "the server refuses the user or the password, or the address names no user"
	default:
		return fmt.Sprintf("the server answers with HTTP status %d", failed.StatusCode)
	}
}

func trinoFault(err error) error {
	return problemf("the database cannot be read: %s", trinoCause(err, "the connection was lost")).
		WithHint("look the query up in Trino's web interface for the server's full message")
}

// trinoQuotesOnlyQuery lists the errors whose message can quote only the statement.
var trinoQuotesOnlyQuery = []string{"SYNTAX_ERROR", "COLUMN_NOT_FOUND", "AMBIGUOUS_NAME", "TYPE_MISMATCH"}

// trinoPlace starts a message. It is a place in our statement, of which the user's query is only a part.
var trinoPlace = lazyregexp.New(`^line \d+:\d+: `)

// trinoQueryFault is trinoFault for a statement that reads no rows.
func trinoQueryFault(err error) error {
	fault, ok := errors.AsType[*trino.ErrTrino](err)
	if !ok || fault.ErrorType != "USER_ERROR" {
		return trinoFault(err)
	}
	cause := trinoCause(err, "")
	if slices.Contains(trinoQuotesOnlyQuery, fault.ErrorName) {
		cause = trinoPlace().ReplaceAllString(fault.Message, "")
	}
	return problemf("Trino refuses the query: %s", cause).
		WithHint("after the #, give one SELECT, or catalog.schema.table")
}
