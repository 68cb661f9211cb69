package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Workflows lists the built-in contracts that judge the state of a whole workflow.
func Workflows() []string { return []string{"railyard", "run-workflow", "runwield", "xyz-forge"} }

// planProject plans what validator.cue binds, and each workflow that the project uses.
func (p *Plan) planProject() {
	if name := p.request.Workflow; name != "" {
		p.planWorkflow(name)
	} else {
		p.planBindings()
		p.planWorkflowsInUse()
	}
	if len(p.request.Paths) > 0 {
		p.narrowToPaths()
	}
}

func (p *Plan) planBindings() {
	if !p.env.files.Has(contracts.ProjectFile) {
		return
	}
	project, err := p.contracts.Project()
	if err != nil {
		p.refuse(InputValid, contracts.ProjectFile, "project", err)
		return
	}
	p.Project = project
	for _, binding := range project.Bindings {
		request := p.normalize(withSettingsOf(p.request, binding.Request()))
		if err := validateFields(request); err != nil {
			p.refuse(InputValid, contracts.ProjectFile, "project", err)
			continue
		}
		p.planRequest(request, byProject)
	}
	for _, job := range p.Jobs {
		job.Terms().bound = true
	}
	if patterns := project.Policy.Checklists; len(patterns) > 0 {
		p.planChecklists(patterns)
	}
}

// planChecklists plans the check of the bindings in a project's checklists. There may be none yet.
func (p *Plan) planChecklists(patterns []string) {
	names, err := p.filesOfSet(contracts.Set{Files: patterns})
	if err != nil {
		p.refuse(InputValid, "", "", err)
	}
	if len(names) > 0 {
		p.planRequest(reports.Request{Contract: contracts.BuiltinPrefix + "checklist", Paths: names}, byProject)
	}
}

func (p *Plan) planWorkflow(name string) {
	if !slices.Contains(Workflows(), name) {
		problem := requestProblem(fmt.Sprintf("unknown workflow %q", name), suggest.Hint(name, Workflows()))
		p.refuse(InputValid, "", "", problem)
		return
	}
	p.planRequest(reports.Request{Contract: contracts.BuiltinPrefix + name}, byProject)
}

func (p *Plan) planWorkflowsInUse() {
	for _, name := range Workflows() {
		planned := slices.ContainsFunc(p.Jobs, func(job Job) bool {
			return job.Terms().Contract.Path == contracts.BuiltinPrefix+name
		})
		if !planned && p.usesWorkflow(name) {
			p.planWorkflow(name)
		}
	}
}

// A selection is the paths that a request asks for, and which of them have been met.
type selection struct {
	paths []string
	met   map[string]bool
}

// has reports whether one of the paths takes in a location. A file takes in its sheets and tables.
func (s selection) has(location string) bool {
	selected := false
	for _, wanted := range s.paths {
		if glob.Covers(wanted, location) || strings.HasPrefix(location, wanted+"#") {
			s.met[wanted] = true
			selected = true
		}
	}
	return selected
}

// narrowToPaths keeps the jobs and files that the request's paths name. A path that no contract judges blocks the run.
func (p *Plan) narrowToPaths() {
	wanted := selection{paths: p.request.Paths, met: map[string]bool{}}
	wholeProject := p.Project != nil && wanted.has(contracts.ProjectFile)
	var kept []Job
	for _, job := range p.Jobs {
		input := InputOf(job)
		wholeJob := wanted.has(job.Terms().Contract.Path) || input != nil && wanted.has(input.Path) || wholeProject
		touched := false
		for _, artifact := range job.Artifacts() {
			touched = wanted.has(p.env.files.Reveal(artifact.ref())) || touched
		}
		if files, ok := job.(*FileJob); ok && !wholeJob {
			files.Files = slices.DeleteFunc(files.Files, func(file Artifact) bool { return !wanted.has(file.Path) })
		}
		if wholeJob || touched {
			kept = append(kept, job)
		}
	}
	p.Jobs = kept
	for _, name := range wanted.paths {
		if !wanted.met[name] {
			problem := reports.Problemf(reports.Position{Path: name}, "no contract of the project judges this").
				WithHint("add --contract FILE or --contract builtin:NAME, or bind it in " + contracts.ProjectFile)
			p.refuse(InputValid, "", "", problem)
		}
	}
}
