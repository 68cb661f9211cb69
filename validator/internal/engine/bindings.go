package engine

import (
	"path"
	"slices"
	"sync"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/ticket"
)

var bindingsUsable = &checks.Check{
	ID:    "bindings_usable",
	Title: "each binding of a criterion can work",
	Fix:   "correct the binding, or add what it names",
	Doc: "In tickets and checklists. It fails on an empty or misspelt binding, a `command:` that the policy lacks, " +
		"a `test:` where no command reports its tests, and a `contract:` that does not load or has no files to " +
		"judge. A test need not exist yet.",
}

// A bindingJudge says whether bindings can work in a project. Many goroutines may use it.
type bindingJudge struct {
	env *environment

	mutex   sync.Mutex
	project *contracts.Project // nil until the first binding is met
	faults  map[ticket.Binding]*reports.Problem
}

// checkBindings reports each binding among a document's criteria that can never work.
func (f *fileJudge) checkBindings(document checks.Document, tally *reports.Tally) {
	criteria := ticket.CriteriaOf(document.Value.Field("sections").Field(f.Contract.Criteria), document.Path)
	if f.Contract.Criteria == "*" {
		// A ticked box has been judged by the gate, under the policy of its time.
		criteria = slices.DeleteFunc(ticket.BoxesOf(document.Value, document.Path), func(c ticket.Criterion) bool {
			return c.Ticked
		})
		tally.Checked(bindingsUsable.Rule(), document.Path)
	}
	for _, c := range criteria {
		for _, meant := range c.Misspelt() {
			tally.Add(bindingsUsable.Rule(), reports.Failed, reports.Violation{
				Position: c.At,
				Message:  "this looks like a binding, and binds nothing",
				Hint:     "write `" + meant.String() + "`",
			})
		}
		for _, binding := range c.Bindings {
			tally.Checked(bindingsUsable.Rule(), document.Path)
			if fault := f.env.bindings.faultOf(binding); fault != nil {
				tally.Add(bindingsUsable.Rule(), reports.Failed, reports.Violation{
					Position: c.At,
					Message:  fault.Message,
					Hint:     fault.Hint,
				})
			}
		}
	}
}

func (j *bindingJudge) faultOf(binding ticket.Binding) *reports.Problem {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.project == nil {
		j.project = j.loadProject()
		j.faults = map[ticket.Binding]*reports.Problem{}
	}
	fault, known := j.faults[binding]
	if !known {
		fault = binding.Fault(j.project.Policy)
		if fault == nil && binding.Kind == ticket.ContractBinding {
			fault = j.contractFault(binding.Name)
		}
		j.faults[binding] = fault
	}
	return fault
}

// loadProject returns an empty project where there is no usable one. A run of the whole project says why not.
func (j *bindingJudge) loadProject() *contracts.Project {
	if j.env.files.Has(contracts.ProjectFile) {
		if project, err := newContractStore(j.env).Project(); err == nil {
			return project
		}
	}
	return &contracts.Project{}
}

// contractFault says why a contract cannot be run. The files that it judges need not exist yet.
func (j *bindingJudge) contractFault(name string) *reports.Problem {
	options := j.env.Options
	options.cache = nil // other goroutines may be running
	p := emptyPlan(options)
	name = p.env.files.Name(name)
	if p.contracts.Classify(name) == contracts.InputFile {
		return nil
	}
	p.planRequest(reports.Request{Contract: name}, byProject)
	for _, binding := range p.Bindings() {
		_ = j.env.files.Bind(binding) // a file that has changed since blocks the run where it is read
	}
	isBound := slices.ContainsFunc(j.project.Bindings, func(b contracts.Binding) bool {
		return path.Clean(b.Contract) == name
	})
	switch needs := p.Named; {
	case p.contracts.loaded[name] == nil:
		reason := p.refusals.Tally.Entries()[0].Violations[0]
		return reports.Problemf(reports.Position{}, "the contract does not load: %s", reason).
			WithHint("add the contract with the ticket, and give its path from the project root")
	case (needs.NeedsFiles || needs.NeedsSource || needs.NeedsDerived) && !isBound:
		return reports.Problemf(reports.Position{}, "nothing says which files %s judges", name).
			WithHint("name them in the contract, or bind it in " + contracts.ProjectFile)
	default:
		return nil
	}
}
