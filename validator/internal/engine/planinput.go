package engine

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// planInput plans a job for each contract of an input file.
func (p *Plan) planInput(r reports.Request, from origin) {
	name := p.env.files.Name(r.Input)
	input, err := p.contracts.Input(name)
	if err != nil {
		p.refuse(InputValid, name, "input", err)
		return
	}
	listed := p.sortArtifacts(input, from)
	if from == byCaller {
		p.contracts.allowOutside(listed.contracts...)
	}
	if r.Contract != "" {
		listed.contracts = append(listed.contracts, r.Contract)
	}
	var jobs []*DataJob
	for _, contract := range p.contractsOfInput(input, listed.contracts) {
		job, err := p.newDataJob(p.newTerms(contract, r), listed.source, listed.derived, from)
		if err != nil {
			p.refuse(InputValid, "", "", err)
			return
		}
		allowRailyardWrappers(job.Source)
		allowRailyardWrappers(job.Derived)
		job.Input = input
		job.Evidence = listed.evidence
		jobs = append(jobs, job)
	}
	if len(jobs) == 0 {
		return
	}
	applyInlineTerms(input, jobs)
	for _, job := range jobs {
		p.Jobs = append(p.Jobs, job)
	}
}

// inputArtifacts is what an input lists, by kind.
type inputArtifacts struct {
	source, derived, contracts []string
	evidence                   []Artifact
}

func (p *Plan) sortArtifacts(input *contracts.Input, from origin) inputArtifacts {
	var listed inputArtifacts
	for _, artifact := range input.Artifacts {
		name := p.name(artifact.Path)
		switch artifact.Kind {
		case "source":
			listed.source = append(listed.source, name)
		case "derived":
			listed.derived = append(listed.derived, name)
		case "contract":
			listed.contracts = append(listed.contracts, name)
		default:
			p.Named.Files = append(p.Named.Files, name)
			listed.evidence = append(listed.evidence, Artifact{
				Path:   name,
				Role:   reports.RoleEvidence,
				Kind:   artifact.Kind,
				origin: from,
			})
		}
	}
	p.Named.Add(Named{Source: listed.source, Derived: listed.derived})
	return listed
}

// contractsOfInput returns the contracts that an input lists, and its inline one without its rules.
// It returns none if one of them has blocked the run.
func (p *Plan) contractsOfInput(input *contracts.Input, names []string) []*compiled {
	var all []*compiled
	for _, name := range names {
		if contract := p.contract(name); !slices.Contains(all, contract) {
			all = append(all, contract)
		}
	}
	inline := *inlineContract(input)
	inline.ID = cmp.Or(inline.ID, "validation-contract")
	inline.Rules = nil
	if inline.HasCheck() || len(all) == 0 {
		all = append(all, p.compile(&inline))
	}
	if slices.Contains(all, nil) {
		return nil
	}
	return all
}

func inlineContract(input *contracts.Input) *contracts.Contract {
	return cmp.Or(input.Inline, &contracts.Contract{Path: input.Path, Document: data.NewObject(nil, nil)})
}

// applyInlineTerms gives an input's own rules to its main job, which is the first that reconciles.
// The input's policies can tighten each contract's, and never loosen them.
func applyInlineTerms(input *contracts.Input, jobs []*DataJob) {
	inline := inlineContract(input)
	main := jobs[0]
	if at := slices.IndexFunc(jobs, func(j *DataJob) bool { return j.Contract.Reconciles() }); at >= 0 {
		main = jobs[at]
	}
	main.Rules = slices.Concat(main.Rules, inline.Rules, input.Criteria)
	main.jobsOfInput = jobs
	for _, job := range jobs {
		job.Policy = job.Policy.Stricter(inline.MappingPolicy)
		if input.Risk == contracts.High {
			job.Policy = cmp.Or(job.Policy, contracts.PolicyReview)
		}
		job.Contract.WarningsAsErrors = job.Contract.WarningsAsErrors || inline.WarningsAsErrors
	}
}

// allowRailyardWrappers lets the artifacts of an input describe their records, in _meta and the like.
func allowRailyardWrappers(artifacts []Artifact) {
	for i := range artifacts {
		if artifacts[i].beside == stream.BesideNothing {
			artifacts[i].beside = stream.BesideRailyard
		}
	}
}
