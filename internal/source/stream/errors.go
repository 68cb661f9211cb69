package stream

import (
	"errors"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// ErrEmpty says that a file holds nothing.
func ErrEmpty() error {
	return reports.Problemf(reports.Position{Line: 1}, "the file is empty").
		WithHint("check that the step which writes it has run")
}

// ErrHugeNumber refuses a number that is too long to compute with.
func ErrHugeNumber(at reports.Position) error {
	return reports.Problemf(at, "this number's length or exponent is past the limit of %d digits", data.MaxDigits).
		WithHint("write it as text if it is not meant for arithmetic")
}

// ErrPastParser is ErrTooDeep for values that nest deeper than any setting admits.
func ErrPastParser(at reports.Position) error {
	return reports.Problemf(at, "values nest too deeply: the limit depth cannot be raised past %d", data.MaxDepth).
		WithHint("flatten the data")
}

// ErrTooDeep refuses values that nest past the limit.
func ErrTooDeep(limits data.Limits, at reports.Position) error {
	return limits.Exceeded(data.Depth, at, "values nest too deeply")
}

// ErrLongRow refuses a row that is past the limit on one record.
func ErrLongRow(limits data.Limits, line int) error {
	return limits.Exceeded(data.RecordBytes, reports.Position{Line: line}, "a row is too long")
}

// Damaged words a library's failure to read a file. A Problem is worded already.
func Damaged(err error, what, hint string) error {
	if _, worded := errors.AsType[*reports.Problem](err); worded || err == nil {
		return err
	}
	return reports.Problemf(reports.Position{}, "%s: %v", reports.Plain(what), err).WithHint(hint)
}
