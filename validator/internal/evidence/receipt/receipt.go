// Package receipt records what became of a command and judges that record.
// It starts no process itself: a [proc.Runner] is handed in.
package receipt

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
)

// Format is the version of the receipt's JSON shape.
const Format = 1

// A Receipt records one run of a command. [reports.Encode] writes it. Anyone can write
// one, so it is a claim until the command is run again.
type Receipt struct {
	ReceiptFormat int      `json:"receipt_format"`
	Name          string   `json:"name"`
	Argv          []string `json:"argv"` // with secrets masked: see IsOf
	Caps          Caps     `json:"caps"`
	// Tree is the id of the git tree that was tested. It is empty outside git.
	Tree string `json:"tree"`
	proc.Outcome
	Tests  *Tests `json:"tests,omitzero"` // nil unless the command was told where its results are
	Output Output `json:"output"`
}

// Tests counts the results that a command left. A test with subtests counts through them.
type Tests struct {
	From    string `json:"from"` // the Command's Tests
	Passed  int    `json:"passed"`
	Failed  int    `json:"failed"`
	Skipped int    `json:"skipped"`
	// Unreadable says why the results could not be counted.
	Unreadable string `json:"unreadable,omitempty"`
	// Missing says what there was in place of results, if there were none at all.
	Missing string `json:"missing,omitempty"`
	// Hint says what to change, beside Unreadable or Missing.
	Hint string `json:"hint,omitempty"`
	// Failures holds the first failing tests, by id.
	Failures []Failure `json:"failures,omitempty"`
}

// A Failure is a test that failed, or a package or file that failed outside any test.
type Failure struct {
	ID      string `json:"id"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitzero"`
	Message string `json:"message,omitempty"`
	Broken  bool   `json:"broken,omitzero"`
}

// Output describes a command's log: its standard output and standard error together, with secrets masked and
// with a runner's JSON or XML put into words.
type Output struct {
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Tail   string `json:"tail"` // the last 8 KiB at most
}

var validName = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Path returns where the receipt of a command is kept: evidence/NAME.receipt.json.
// It fails for a name that is not a plain file name.
func Path(name string) (string, error) {
	if !validName().MatchString(name) {
		return "", problemf("%q cannot name a command", name).
			WithHint("use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit")
	}
	return "evidence/" + name + ".receipt.json", nil
}

// Decode reads a receipt that this or an earlier release wrote.
func Decode(content []byte) (*Receipt, error) {
	const again = "write one with `validator run NAME -- COMMAND`"
	var r Receipt
	err := json.Unmarshal(content, &r)
	switch {
	case r.ReceiptFormat > Format:
		return nil, problemf("receipt format %d is newer than this release reads (%d)", r.ReceiptFormat, Format).
			WithHint("upgrade validator")
	case err != nil:
		return nil, problemf("not a receipt: %s", reports.JSONFault(err)).WithHint(again)
	case r.ReceiptFormat < 1:
		return nil, problemf("not a receipt: it has no receipt_format").WithHint(again)
	case !validName().MatchString(r.Name) || len(r.Argv) == 0:
		return nil, problemf("the receipt has no valid name and argv").WithHint(again)
	case !slices.Contains([]proc.Status{proc.Green, proc.Red, proc.Killed, proc.NotStarted}, r.Status):
		return nil, problemf("the receipt has the unknown outcome %q", r.Status).WithHint(again)
	case r.Tests != nil && min(r.Tests.Passed, r.Tests.Failed, r.Tests.Skipped) < 0:
		return nil, problemf("the receipt has a negative count of tests").WithHint(again)
	}
	return &r, nil
}

// IsOf reports whether the receipt is of a command line. What was masked as a secret stands for any text,
// because the machine that asks may have other secrets than the one that ran the command.
func (r *Receipt) IsOf(argv []string) bool {
	return slices.EqualFunc(r.Argv, argv, func(stored, wanted string) bool {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(stored), regexp.QuoteMeta(reports.Redacted), ".+")
		matched, _ := regexp.MatchString("(?s)^"+pattern+"$", wanted) // only invalid UTF-8 is an error
		return stored == wanted || matched
	})
}

// Caps are the caps that a command ran under.
type Caps struct {
	Timeout duration `json:"timeout,omitzero"`
	CPU     duration `json:"cpu,omitzero"`
	Memory  int64    `json:"memory_bytes,omitzero"`
}

// A duration is stored as the flags take it, such as 1m30s.
type duration time.Duration

func (d duration) String() string { return time.Duration(d).String() }

func (d duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}
