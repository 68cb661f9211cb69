package sql

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-sql-driver/mysql"
)

// The numbers of the server's errors that the code tells apart.
const (
	mysqlTableDenied = 1142
	mysqlNoSuchTable = 1146
)

// mysqlCauses words errors by their number. The server's own message can hold a value, a user's name or a host's.
var mysqlCauses = map[uint16]string{
	1040:             "the server is out of connections",
	1044:             "the user may not use the database",
	1045:             "the server refuses the user or the password",
	1046:             "the address names no database",
	1049:             "the database does not exist",
	1130:             "the server refuses connections from this host",
	mysqlTableDenied: "permission is denied",
	1143:             "permission is denied for a column",
	mysqlNoSuchTable: "the table does not exist",
	1305:             "a function does not exist",
	1317:             "the server cancelled the query",
	1412:             "the table was altered after the snapshot was taken",
	1698:             "the server refuses the user or the password",
	1792:             "the query tries to write, and the transaction is read-only",
	1969:             "the query ran past the server's time limit",
	3024:             "the query ran past the server's time limit",
}

func mysqlCause(err error, otherwise string) string {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return otherwise
	}
	cause, known := mysqlCauses[fault.Number]
	if !known {
		cause = "the server reports an error"
	}
	return fmt.Sprintf("%s (error %d)", cause, fault.Number)
}

func mysqlFault(err error) error {
	return problemf("the database cannot be read: %s", mysqlCause(err, "the connection was lost")).
		WithHint("run the query with the mysql client to see the server's full message")
}

// mysqlQuotesOnlyQuery lists the errors about an ambiguous, unknown or repeated column, and about syntax.
var mysqlQuotesOnlyQuery = []uint16{1052, 1054, 1060, 1064}

// mysqlQueryFault shows the server's message where it can quote only the statement.
func mysqlQueryFault(err error) error {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return mysqlFault(err)
	}
	cause := mysqlCause(err, "")
	if slices.Contains(mysqlQuotesOnlyQuery, fault.Number) {
		cause = fault.Message
	}
	return problemf("the server refuses the query: %s", cause).
		WithHint("after the #, give one SELECT, or a table's name in the letter case that the database has")
}

func isMySQLError(err error, number uint16) bool {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && fault.Number == number
}
