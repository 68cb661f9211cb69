package receipt

import (
	"regexp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/reports"
)

// Format is the version of the receipt's JSON shape.
const Format = 1

// A Receipt records one run of a command. [reports.Encode] writes it. Anyone can write
// one, so it is a claim until the command is run again.
type Receipt struct {
	ReceiptFormat int      `json:"receipt_format"`
	Name          string   `json:"name"`
	Argv          []string `json:"argv"`
	Caps          Caps     `json:"caps"`
	// Tree is the id of the git tree that was tested. It is empty outside git.
	Tree string `json:"tree"`
	Outcome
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
}

// Output describes a command's standard output and standard error together.
type Output struct {
	SHA256 string `json:"sha256"`
	Bytes  int64  `json:"bytes"`
	Tail   string `json:"tail"` // the last 8 KiB at most
}

var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Path returns where the receipt of a command is kept: evidence/NAME.receipt.json.
// It fails for a name that is not a plain file name.
func Path(name string) (string, error) {
	if !validName.MatchString(name) {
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
		return nil, problemf(
			"receipt format %d is newer than this release reads (%d)",
			r.ReceiptFormat,
			Format,
		).WithHint(
			"upgrade validator",
		)
	case err != nil:
		return nil, problemf("not a receipt: %s", reports.JSONFault(err)).WithHint(again)
	case r.ReceiptFormat < 1:
		return nil, problemf("not a receipt: it has no receipt_format").WithHint(again)
	case !validName.MatchString(r.Name) || len(r.Argv) == 0:
		return nil, problemf("the receipt has no valid name and argv").WithHint(again)
	case !slices.Contains([]Status{Green, Red, Killed, NotStarted}, r.Status):
		return nil, problemf("the receipt has the unknown outcome %q", r.Status).WithHint(again)
	case r.Tests != nil && min(r.Tests.Passed, r.Tests.Failed, r.Tests.Skipped) < 0:
		return nil, problemf("the receipt has a negative count of tests").WithHint(again)
	}
	return &r, nil
}

// storedCaps is Caps with the durations spelt as the flags take them.
type storedCaps struct {
	Timeout duration `json:"timeout,omitzero"`
	CPU     duration `json:"cpu,omitzero"`
	Memory  int64    `json:"memory_bytes,omitzero"`
}

// MarshalJSONTo implements json.MarshalerTo.
func (c Caps) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, storedCaps{duration(c.Timeout), duration(c.CPU), c.Memory})
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *Caps) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	var stored storedCaps
	err := json.UnmarshalDecode(decoder, &stored)
	*c = Caps{time.Duration(stored.Timeout), time.Duration(stored.CPU), stored.Memory}
	return err
}

type duration time.Duration

func (d duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}
