package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// newSetJob finds the files of each of a contract's sets.
func (p *Plan) newSetJob(terms JobTerms) (Job, error) {
	c := terms.Contract
	job := &SetJob{JobTerms: terms}
	written := c.Document.Field("sets")
	var problems []error
	for _, name := range written.Names() {
		set := c.Sets[name]
		p.Named.Files = append(p.Named.Files, set.Files...)
		paths, err := p.filesOfSet(set)
		problems = append(problems, err)
		switch {
		case len(paths) > 0:
			job.Members = append(job.Members, p.newMember(p.contractOfSet(set), name, set.Format, paths))
		case !set.AllowEmpty && !c.AllowEmpty:
			at := written.Field(name).Position(c.Path)
			problems = append(problems, reports.Problemf(at, "no file matches %s", strings.Join(set.Files, " or ")).
				WithHint("check the pattern, or set allow_empty: true"))
		case set.Contract != "" && !strings.HasPrefix(set.Contract, contracts.BuiltinPrefix):
			p.contractOfSet(set) // it judges no file yet, and is a term of the project all the same
		}
	}
	return job, errors.Join(problems...)
}

// filesOfSet returns the paths of a set's files, sorted.
func (p *Plan) filesOfSet(set contracts.Set) ([]string, error) {
	var paths []string
	var problems []error
	for _, pattern := range set.Files {
		found, err := p.env.files.Glob(tree.Ref{Path: pattern})
		paths = append(paths, found...)
		problems = append(problems, err)
	}
	paths = slices.DeleteFunc(paths, func(name string) bool { return glob.MatchAny(set.Exclude, name) })
	slices.Sort(paths)
	return slices.Compact(paths), errors.Join(problems...)
}

// contractOfSet returns the contract that each file of a set must meet. If there is no usable one, it asks nothing.
func (p *Plan) contractOfSet(set contracts.Set) *compiled {
	if set.Contract == "" {
		return emptyContract()
	}
	contract := p.contract(set.Contract)
	if contract == nil {
		return emptyContract()
	}
	if contract.Reconciles() || len(contract.Sets) > 0 || !contract.HasCheck() {
		problem := reports.Problemf(contract.At(""), "the contract of a set must judge single files").
			WithHint("give it a schema or rules, and no sets or mappings")
		p.refuse(ContractValid, contract.Path, "contract", problem)
		return emptyContract()
	}
	return contract
}

func emptyContract() *compiled {
	return &compiled{Contract: &contracts.Contract{Document: data.NewObject(nil, nil)}}
}

// newMember returns the job that judges each file of a set on its own.
func (p *Plan) newMember(contract *compiled, set, format string, paths []string) *FileJob {
	member := &FileJob{JobTerms: p.newTerms(contract, reports.Request{})}
	storage := contract.Storage
	storage.Format = cmp.Or(format, storage.Format)
	for _, name := range paths {
		member.Files = append(member.Files, Artifact{
			Path:    name,
			Role:    reports.RoleArtifact,
			Kind:    cmp.Or(contract.ID, set),
			Storage: storage,
			group:   set,
		})
	}
	return member
}
