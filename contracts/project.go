package contracts

import (
	"errors"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// ProjectFile binds contracts to a project's files and holds the gate's policy.
const ProjectFile = "validator.cue"

// A Project is the content of ProjectFile. core/project.cue describes each field.
type Project struct {
	Bindings []Binding `json:"contracts"`
	Policy   Policy    `json:"policy"`
}

// A Binding is a contract and the files that it judges, or an input that names both.
type Binding struct {
	Contract string   `json:"contract"`
	Input    string   `json:"input"`
	Files    []string `json:"files"`
	Source   Texts    `json:"source"`
	Derived  Texts    `json:"derived"`
}

// Request returns the run that the binding stands for.
func (b Binding) Request() reports.Request {
	return reports.Request{Input: b.Input, Contract: b.Contract, Paths: b.Files, Source: b.Source, Derived: b.Derived}
}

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

// Policy is what the gate asks of a change.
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
}

// A Coupling says that a change to one of Paths needs a change to one of Requires.
type Coupling struct {
	Paths    []string `json:"paths"`
	Requires []string `json:"requires"`
}

// A Command must be green for a change to be accepted.
type Command struct {
	Run          []string `json:"run"`
	Risk         Risk     `json:"risk"`
	DefinedBy    []string `json:"defined_by"`
	Timeout      string   `json:"timeout"`
	CPU          string   `json:"cpu"`
	Memory       string   `json:"-"`
	Tests        string   `json:"tests"`
	RedOnBase    bool     `json:"red_on_base"`
	TestFiles    []string `json:"test_files"`
	NoFewerTests bool     `json:"no_fewer_tests"`
}

// Project loads ProjectFile.
func (l *Loader) Project() (*Project, error) {
	file, err := l.load(ProjectFile, reports.RolePolicy)
	if err != nil {
		return nil, err
	}
	if file.schema.Exists() {
		return nil, reports.Problemf(
			position(file.schema.Pos()),
			"a schema belongs in a contract",
		).WithHint(
			"move it to a file of its own, and list that under contracts",
		)
	}
	if err := l.conform("#Project", file.document, ProjectFile); err != nil {
		return nil, err
	}
	project := &Project{}
	if err := unmarshal(file.document, ProjectFile, project); err != nil {
		return nil, err
	}
	policy := file.document.Field("policy")
	for name, command := range project.Policy.Commands {
		command.Memory = policy.Field("commands").Field(name).Field("memory").Text()
		project.Policy.Commands[name] = command
	}
	problems := badPatterns(policy, false)
	for i, written := range file.document.Field("contracts").Items() {
		if binding := project.Bindings[i]; binding.Contract == "" && binding.Input == "" {
			problems = append(
				problems,
				reports.Problemf(written.Position(ProjectFile), "this entry names no contract and no input").
					WithHint(`write {contract: "contracts/c.cue", files: ["docs/*.md"]}`),
			)
		}
	}
	return project, errors.Join(problems...)
}

// badPatterns finds the patterns in a policy that could match nothing, and so protect nothing.
func badPatterns(value data.Value, patterns bool) []error {
	if patterns && value.IsText() &&
		(!doublestar.ValidatePattern(value.Text()) || value.Text()[0] == '/' || value.Text()[0] == '!') {
		return []error{
			reports.Problemf(value.Position(ProjectFile), "%q is not a pattern for files of the project", value.Text()).
				WithHint("start it at the project root, with no / or ! in front, and close each [ and {"),
		}
	}
	var problems []error
	for i, item := range value.Items() {
		if value.Kind() == data.Object {
			patterns = slices.Contains(
				[]string{"protected", "ticket_required", "defined_by", "test_files", "paths", "requires"},
				value.Names()[i],
			)
		}
		problems = append(problems, badPatterns(item, patterns)...)
	}
	return problems
}
