package contracts

import (
	"errors"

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

// Project loads ProjectFile.
func (l *Loader) Project() (*Project, error) {
	file, err := l.load(ProjectFile, reports.RolePolicy)
	if err != nil {
		return nil, err
	}
	if file.schema.Exists() {
		return nil, reports.Problemf(position(file.schema.Pos()), "a schema belongs in a contract").
			WithHint("move it to a file of its own, and list that under contracts")
	}
	if err := l.Conform("#Project", file.document, ProjectFile); err != nil {
		return nil, err
	}
	project := &Project{}
	if err := unmarshal(file.document, ProjectFile, project); err != nil {
		return nil, err
	}
	problems := project.Policy.complete(file.document.Field("policy"))
	for i, written := range file.document.Field("contracts").Items() {
		if binding := project.Bindings[i]; binding.Contract == "" && binding.Input == "" {
			problem := reports.Problemf(written.Position(ProjectFile), "this entry names no contract and no input").
				WithHint(`write {contract: "contracts/c.cue", files: ["docs/*.md"]}`)
			problems = append(problems, problem)
		}
	}
	return project, errors.Join(problems...)
}
