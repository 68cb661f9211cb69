package validator

import (
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/suggest"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Workflows lists the built-in contracts that judge the state of a whole workflow.
var Workflows = []string{"railyard"}

// planProject plans what validator.cue binds and each workflow that the project uses.
func (p *Plan) planProject() {
	if p.request.Workflow == "" && p.files.Has(contracts.ProjectFile) {
		project, err := p.loader.Project()
		if err != nil {
			p.refuse(InputValid, contracts.ProjectFile, "project", err)
		} else {
			p.Project = project
			for _, binding := range project.Bindings {
				p.planRequest(p.spelt(binding.Request()), false)
			}
		}
	}
	for _, job := range p.Jobs {
		job.bound = true
	}
	p.planWorkflows()
	if len(p.request.Paths) > 0 {
		p.narrow()
	}
}

func (p *Plan) planWorkflows() {
	for _, workflow := range Workflows {
		contract := contracts.BuiltinPrefix + workflow
		planned := slices.ContainsFunc(p.Jobs, func(j *Job) bool { return j.Contract.Path == contract })
		if p.request.Workflow == workflow || p.request.Workflow == "" && !planned && p.uses(contract) {
			p.planRequest(reports.Request{Contract: contract}, false)
		}
	}
	if name := p.request.Workflow; name != "" && !slices.Contains(Workflows, name) {
		p.refuse(InputValid, "", "", reports.Problemf(reports.Position{}, "unknown workflow %q", name).WithHint(suggest.Hint(name, Workflows)))
	}
}

// uses takes a folder that cannot be listed for a sign, so that the workflow's own run gives the reason.
func (p *Plan) uses(workflow string) bool {
	contract := p.contract(workflow)
	return contract != nil && slices.ContainsFunc(contract.Detect, func(pattern string) bool {
		found, err := p.files.Glob(tree.Ref{Path: pattern})
		return len(found) > 0 || err != nil
	})
}

// narrow keeps the jobs and files that the request's paths name. A path that no contract judges blocks the run.
func (p *Plan) narrow() {
	covered := map[string]bool{}
	named := func(name string) (yes bool) {
		for _, wanted := range p.request.Paths {
			if wanted == "." || name == wanted || strings.HasPrefix(name, wanted+"/") || strings.HasPrefix(name, wanted+"#") || matchesAny([]string{wanted}, name) {
				covered[wanted], yes = true, true
			}
		}
		return yes
	}
	wholeProject := p.Project != nil && named(contracts.ProjectFile)
	p.Jobs = slices.DeleteFunc(p.Jobs, func(job *Job) bool {
		whole := named(job.Contract.Path) || job.Input != nil && named(job.Input.Path) || wholeProject
		touched := false
		for _, artifact := range job.Artifacts() {
			touched = named(artifact.Path) || touched
		}
		if !whole {
			job.Files = slices.DeleteFunc(job.Files, func(file Artifact) bool { return !named(file.Path) })
		}
		return !whole && !touched
	})
	for _, wanted := range p.request.Paths {
		if !covered[wanted] {
			p.refuse(InputValid, "", "", reports.Problemf(reports.Position{Path: wanted}, "no contract of the project judges this").
				WithHint("add --contract FILE or --contract builtin:NAME, or bind it in "+contracts.ProjectFile))
		}
	}
}
