package contracts

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// An Input is a Railyard validator input file.
type Input struct {
	Path      string
	Document  data.Value
	Artifacts []Artifact
	// Inline is the input's own contract, or nil.
	Inline *Contract
	// Criteria are the rules among the acceptance criteria.
	Criteria []Rule
	Risk     Risk
}

// An Artifact is a file that an input names.
type Artifact struct {
	Path, Kind string
}

// Input loads a validator input.
func (l *Loader) Input(path string) (*Input, error) {
	file, err := l.load(path, reports.RoleInput)
	if err != nil {
		return nil, err
	}
	if err := l.Conform("#Input", file.document, path); err != nil {
		return nil, err
	}
	input := &Input{
		Path:     path,
		Document: file.document,
		Risk:     Risk(file.document.Field("risk_level").Text()),
		Criteria: decodeRules(file.document.Field("acceptance_criteria").Field("rules"), path),
	}
	for _, artifact := range file.document.Field("artifacts").Items() {
		input.Artifacts = append(input.Artifacts, Artifact{
			Path: artifact.Field("path").Text(),
			Kind: artifact.Field("kind").Text(),
		})
	}
	if inline := file.document.Field("validation_contract"); inline.Kind() == data.Object {
		input.Inline, err = l.contractOf(loaded{document: inline}, path)
	}
	return input, err
}
