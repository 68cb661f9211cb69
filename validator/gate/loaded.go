package gate

import (
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// loadedTerms plans each contract and input once, to see what it names.
type loadedTerms struct {
	options  engine.Options
	named    map[string]engine.Named
	bindings []reports.Binding
}

func newLoadedTerms(options engine.Options) *loadedTerms {
	return &loadedTerms{options: options, named: map[string]engine.Named{}}
}

func (l *loadedTerms) plan(request reports.Request) engine.Named {
	key := request.Contract + request.Input
	if _, known := l.named[key]; !known {
		plan := engine.NewPlan(request, l.options)
		l.named[key], l.bindings = plan.Named, append(l.bindings, plan.Bindings()...)
	}
	return l.named[key]
}

func (l *loadedTerms) Terms() []reports.Binding       { return l.bindings }
func (l *loadedTerms) Input(name string) engine.Named { return l.plan(reports.Request{Input: name}) }
func (l *loadedTerms) Contract(name string) engine.Named {
	return l.plan(reports.Request{Contract: name})
}

func (l *loadedTerms) Project() *contracts.Project {
	plan := engine.NewPlan(reports.Request{}, l.options)
	l.bindings = append(l.bindings, plan.Bindings()...)
	return plan.Project
}
