package reports

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// A Problem is an error that says where it is and what to try. It is the one
// error type for bad input: whoever meets it turns it into a finding.
type Problem struct {
	Position
	Message string
	Hint    string // empty unless there is a concrete next step

	withoutValues string // the message, with every argument hidden that could be a value
}

// Problemf returns a Problem at a position.
func Problemf(at Position, format string, args ...any) *Problem {
	hidden := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, Plain:
			hidden[i] = arg
		default:
			hidden[i] = hiddenValue{}
		}
	}
	return &Problem{Position: at, Message: fmt.Sprintf(format, args...), withoutValues: fmt.Sprintf(format, hidden...)}
}

// Plain marks an argument of Problemf as text that never comes from the content of a file.
type Plain string

type hiddenValue struct{}

// Format implements fmt.Formatter.
func (hiddenValue) Format(out fmt.State, _ rune) { _, _ = io.WriteString(out, Redacted) }

// WithoutValues returns a reader's error with nothing in its message that came from the file. Only
// counts and Plain arguments stay, so a parser that quotes its input cannot leak it.
// An error of any other type is its owner's to word, and is returned as it is.
func WithoutValues(err error) error {
	problem, ok := err.(*Problem) //nolint:errorlint // an error that wraps a Problem has words of its own
	if !ok {
		return err
	}
	hidden := *problem
	hidden.Message = cmp.Or(problem.withoutValues, "the file cannot be read")
	return &hidden
}

// WithHint sets the next step and returns p.
func (p *Problem) WithHint(hint string) *Problem {
	p.Hint = hint
	return p
}

func (p *Problem) Error() string {
	return Violation{Position: p.Position, Message: p.Message}.String()
}

// Violations describes err, one violation for each error joined in it.
// An error that names no file is placed in path.
func Violations(path string, err error) []Violation {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []Violation
		for _, each := range joined.Unwrap() {
			all = append(all, Violations(path, each)...)
		}
		return all
	}
	violation := Violation{Message: err.Error()}
	if problem, ok := errors.AsType[*Problem](err); ok {
		violation = Violation{Position: problem.Position, Message: problem.Message, Hint: problem.Hint}
	}
	if violation.Path == "" {
		violation.Path = path
	}
	return []Violation{violation}
}

// InFile places every error in err that names no file in path.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	_, joined := err.(interface{ Unwrap() []error })
	if !joined && Violations("", err)[0].Path != "" {
		return err
	}
	var placed []error
	for _, v := range Violations(path, err) {
		placed = append(placed, &Problem{Position: v.Position, Message: v.Message, Hint: v.Hint})
	}
	if len(placed) == 1 {
		return placed[0]
	}
	return errors.Join(placed...)
}
