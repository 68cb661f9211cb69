package engine

import (
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Workflows lists the built-in contracts that judge the state of a whole workflow.
var Workflows = []string{"railyard", "run-workflow", "runwield", "xyz-forge"}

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
		if p.request.Workflow == workflow || p.request.Workflow == "" && !planned && p.uses(workflow) {
			p.planRequest(reports.Request{Contract: contract}, false)
		}
	}
	if name := p.request.Workflow; name != "" && !slices.Contains(Workflows, name) {
		p.refuse(
			InputValid,
			"",
			"",
			reports.Problemf(reports.Position{}, "unknown workflow %q", name).WithHint(suggest.Hint(name, Workflows)),
		)
	}
}

// uses takes a folder that cannot be listed or a file that cannot be read for a sign, so that the workflow's
// own run gives the reason.
func (p *Plan) uses(workflow string) bool {
	signs, err := p.loader.Detection(workflow)
	if err != nil {
		return true
	}
	unbound := tree.New(p.options.Files, p.options.Limits) // what is only looked at is no part of the report
	return slices.ContainsFunc(signs.Detect, func(pattern string) bool {
		found, err := unbound.Glob(tree.Ref{Path: pattern})
		if err != nil || len(found) == 0 || signs.DetectText == "" {
			return err != nil || len(found) > 0
		}
		text := regexp.MustCompile(signs.DetectText)
		return slices.ContainsFunc(found, func(name string) bool {
			content, err := unbound.ReadFile(tree.Ref{Path: name})
			return err != nil || text.Match(content)
		})
	})
}

// narrow keeps the jobs and files that the request's paths name. A path that no contract judges blocks the run.
func (p *Plan) narrow() {
	covered := map[string]bool{}
	named := func(name string) (yes bool) {
		for _, wanted := range p.request.Paths {
			if wanted == "." || name == wanted || strings.HasPrefix(name, wanted+"/") ||
				strings.HasPrefix(name, wanted+"#") ||
				matchesAny([]string{wanted}, name) {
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
			p.refuse(
				InputValid,
				"",
				"",
				reports.Problemf(reports.Position{Path: wanted}, "no contract of the project judges this").
					WithHint("add --contract FILE or --contract builtin:NAME, or bind it in "+contracts.ProjectFile),
			)
		}
	}
}
