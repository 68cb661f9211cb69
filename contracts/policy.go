package contracts

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// Risk is a level of risk.
type Risk string

// The risk levels.
const (
	Low    Risk = "low"
	Medium Risk = "medium"
	High   Risk = "high"
)

// AtLeast reports whether r is as high as other. Every level is as high as none.
func (r Risk) AtLeast(other Risk) bool {
	order := []Risk{Low, Medium, High}
	return slices.Index(order, r) >= slices.Index(order, other)
}

// Policy is what the gate asks of a change. core/project.cue describes each field.
type Policy struct {
	Assurance          map[Risk]reports.Assurance `json:"assurance"`
	Approvers          []string                   `json:"approvers"`
	ApproveByComment   bool                       `json:"approve_by_comment"`
	Protected          []string                   `json:"protected"`
	TicketRequired     []string                   `json:"ticket_required"`
	AllowLegacyTickets *bool                      `json:"allow_legacy_tickets"`
	Commands           map[string]Command         `json:"commands"`
	MaxChangedFiles    int                        `json:"max_changed_files"`
	MaxChangedLines    int                        `json:"max_changed_lines"`
	Touching           []Coupling                 `json:"touching"`
	Checklists         []string                   `json:"checklists"`
	AddedLines         []LineRule                 `json:"added_lines"`
}

// HasDiffRules reports whether the policy asks anything of the diff itself.
func (p Policy) HasDiffRules() bool {
	lists := len(p.Protected) + len(p.TicketRequired) + len(p.Touching) + len(p.Checklists) + len(p.AddedLines)
	return lists+p.MaxChangedFiles+p.MaxChangedLines > 0
}

// CommandNames returns the names of the commands, in the order in which they run.
func (p Policy) CommandNames() []string { return slices.Sorted(maps.Keys(p.Commands)) }

// ReadsTests reports whether any command says where its test results are.
func (p Policy) ReadsTests() bool {
	for _, command := range p.Commands {
		if command.Tests != "" {
			return true
		}
	}
	return false
}

// A Coupling says that a change to one of Paths needs a change to one of Requires.
type Coupling struct {
	Paths    []string `json:"paths"`
	Requires []string `json:"requires"`
}

// A LineRule describes lines that a change may add only with approval.
type LineRule struct {
	Pattern *regexp.Regexp `json:"-"`
	Paths   []string       `json:"paths"`
	Message string         `json:"message"`
}

// A Command must be green for a change to be accepted.
type Command struct {
	Run          []string  `json:"run"`
	Risk         Risk      `json:"risk"`
	When         []string  `json:"when"`
	DefinedBy    []string  `json:"defined_by"`
	Work         []string  `json:"work"`
	Timeout      string    `json:"timeout"`
	CPU          string    `json:"cpu"`
	Memory       string    `json:"-"`
	Tests        string    `json:"tests"`
	TestFiles    []string  `json:"test_files"`
	NoFewerTests *bool     `json:"no_fewer_tests"`
	RedOnBase    bool      `json:"red_on_base"`
	Coverage     *Coverage `json:"coverage"`
}

// Coverage says how much of the lines that a change adds the tests must run.
type Coverage struct {
	From string  `json:"from"`
	Min  float64 `json:"min"`
}

// ComparesTests reports whether the base's tests are run on a change that does or does not touch tests.
func (c Command) ComparesTests(touchesTests bool) bool {
	if c.NoFewerTests != nil {
		return c.Tests != "" && *c.NoFewerTests
	}
	return c.Tests != "" && touchesTests
}

// Outputs returns patterns for the files that the policy says the command writes.
func (c Command) Outputs() []string {
	var outputs []string
	if c.Tests != "" && c.Tests != "stdout" {
		outputs = append(outputs, c.Tests)
	}
	if c.Coverage != nil {
		outputs = append(outputs, c.Coverage.From)
	}
	return outputs
}

// complete takes from the policy as written what its JSON tags cannot say, and returns what is wrong with it.
func (p *Policy) complete(written data.Value) []error {
	problems := badPatterns(written, false)
	for _, name := range p.CommandNames() {
		command := p.Commands[name]
		writtenCommand := written.Field("commands").Field(name)
		command.Memory = writtenCommand.Field("memory").Text()
		p.Commands[name] = command
		if command.Tests == "" && command.NoFewerTests != nil && *command.NoFewerTests {
			at := writtenCommand.Field("no_fewer_tests").Position(ProjectFile)
			const message = "the command %s has no_fewer_tests, and does not say where its results are"
			problem := reports.Problemf(at, message, name).WithHint(`add tests: "stdout" or tests: "junit.xml"`)
			problems = append(problems, problem)
		}
	}
	for i, rule := range written.Field("added_lines").Items() {
		pattern := rule.Field("pattern")
		var err error
		if p.AddedLines[i].Pattern, err = regexp.Compile(pattern.Text()); err != nil {
			problems = append(problems, reports.Problemf(pattern.Position(ProjectFile), "%v", err).
				WithHint("write the pattern in RE2's syntax, between #\" and \"# so that backslashes stay as they are"))
		}
	}
	return problems
}

// patternFields are the fields of a policy that hold patterns for files.
var patternFields = []string{
	"protected",
	"ticket_required",
	"checklists",
	"defined_by",
	"test_files",
	"when",
	"work",
	"paths",
	"requires",
	"from",
}

// badPatterns finds the patterns in a policy that could match nothing, and so protect nothing.
func badPatterns(value data.Value, holdsPatterns bool) []error {
	if text := value.Text(); holdsPatterns && value.IsText() && !isPattern(text) {
		problem := reports.Problemf(value.Position(ProjectFile), "%q is not a pattern for files of the project", text)
		return []error{
			problem.WithHint("start it at the project root, with no / or ! in front, and close each [ and {"),
		}
	}
	var problems []error
	for i, item := range value.Items() {
		if value.Kind() == data.Object {
			holdsPatterns = slices.Contains(patternFields, value.Names()[i])
		}
		problems = append(problems, badPatterns(item, holdsPatterns)...)
	}
	return problems
}

func isPattern(text string) bool {
	return doublestar.ValidatePattern(text) && !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "!")
}
