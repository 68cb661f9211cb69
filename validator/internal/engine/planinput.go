package engine

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// planInput plans a job for each contract of a Railyard input.
func (p *Plan) planInput(r reports.Request, typed bool) {
	input, err := p.loader.Input(p.files.Name(r.Input))
	if err != nil {
		p.refuse(InputValid, p.files.Name(r.Input), "input", err)
		return
	}
	paths := map[string][]string{}
	var others []Artifact
	for _, artifact := range input.Artifacts {
		name := source.Name(p.files, artifact.Path)
		paths[artifact.Kind] = append(paths[artifact.Kind], name)
		switch artifact.Kind {
		case "source", "derived":
		case "contract":
			if typed {
				p.typed = append(p.typed, name)
			}
		default:
			others = append(others, Artifact{Path: name, Role: reports.RoleEvidence, Kind: artifact.Kind, typed: typed})
		}
	}
	jobs := p.jobsOf(input, append(paths["contract"], listOf(r.Contract)...), r)
	for _, job := range jobs {
		job.Input, job.Evidence = input, others
		if input.Risk == contracts.High {
			job.Policy = cmp.Or(job.Policy, contracts.PolicyReview)
		}
		if err := job.locateSides(paths["source"], paths["derived"], typed); err != nil {
			p.refuse(InputValid, "", "", err)
			return
		}
	}
	p.Jobs = append(p.Jobs, jobs...)
}

// jobsOf gives the inline rules to the main contract. The inline policy can tighten each contract's, and never
// loosen it.
func (p *Plan) jobsOf(input *contracts.Input, names []string, r reports.Request) []*Job {
	var jobs []*Job
	for _, name := range names {
		contract := p.contract(name)
		if contract == nil {
			return nil
		}
		if !slices.ContainsFunc(jobs, func(j *Job) bool { return j.Contract.Path == contract.Path }) {
			jobs = append(jobs, p.newJob(contract, r))
		}
	}
	inline := cmp.Or(input.Inline, &contracts.Contract{Path: input.Path, Document: data.NewObject(nil, nil)})
	apart := *inline
	apart.ID, apart.Rules = cmp.Or(inline.ID, "validation-contract"), nil
	if apart.HasCheck() || len(jobs) == 0 {
		contract := p.compile(&apart)
		if contract == nil {
			return nil
		}
		jobs = append(jobs, p.newJob(contract, r))
	}
	main := jobs[max(slices.IndexFunc(jobs, func(j *Job) bool { return j.Contract.Reconciles() }), 0)]
	main.Rules, main.main = slices.Concat(main.Rules, inline.Rules, input.Criteria), true
	for _, job := range jobs {
		job.Policy = job.Policy.Stricter(inline.MappingPolicy)
		job.Contract.WarningsAsErrors = job.Contract.WarningsAsErrors || inline.WarningsAsErrors
	}
	return jobs
}
