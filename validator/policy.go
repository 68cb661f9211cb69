package validator

import (
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/validator/internal/engine"
)

// LoadPolicy returns the policy in a project's validator.cue.
func LoadPolicy(options Options) (contracts.Policy, error) {
	project, err := engine.NewLoader(options).Project()
	if err != nil {
		return contracts.Policy{}, err
	}
	return project.Policy, nil
}
