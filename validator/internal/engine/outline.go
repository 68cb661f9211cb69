package engine

import (
	"cmp"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// An Outline is what a contract or an input says of its artifacts. Each is a location or a pattern.
type Outline struct {
	Source, Derived, Lookups []string
	// Files are those that it judges one by one, or draws on as evidence.
	Files []string
	// NeedsSource, NeedsDerived and NeedsFiles say what it leaves for the caller to name.
	NeedsSource, NeedsDerived, NeedsFiles bool
}

// An Outliner loads contracts and inputs to see what they name. It reads no artifact, and belongs to one goroutine.
type Outliner struct {
	plan   *Plan
	inputs map[string]Outline
}

// NewOutliner returns an Outliner over a project.
func NewOutliner(options Options) *Outliner {
	options.Contracts = nil // it loads each contract once as it is
	return &Outliner{plan: emptyPlan(options), inputs: map[string]Outline{}}
}

// Terms lists every contract, import, input and project file that has been loaded.
func (o *Outliner) Terms() []reports.Binding { return o.plan.Bindings() }

// Project returns validator.cue, or nil if the project has none that is usable. It loads all that the file binds.
func (o *Outliner) Project() *contracts.Project {
	project, err := o.plan.loader.Project()
	if err != nil {
		return nil
	}
	for _, binding := range project.Bindings {
		if binding.Input != "" {
			o.Input(binding.Input)
		}
		if binding.Contract != "" {
			o.Contract(binding.Contract)
		}
	}
	return project
}

// Contract outlines a contract. One that cannot be loaded names nothing and needs nothing.
func (o *Outliner) Contract(name string) Outline {
	contract := o.plan.contract(name)
	if contract == nil {
		return Outline{}
	}
	return o.of(contract.Contract)
}

func (o *Outliner) of(c *contracts.Contract) Outline {
	outline := Outline{
		Source:  o.spelt(c.Source.Paths...),
		Derived: o.spelt(c.Derived.Paths...),
		Files:   o.spelt(c.Files...),
	}
	if len(outline.Source) == 0 && c.Reconciles() {
		outline.Source = o.spelt(listOf(c.SourceFile)...)
	}
	for _, lookup := range c.Lookups {
		outline.Lookups = append(outline.Lookups, o.spelt(listOf(lookup.Path)...)...)
	}
	for _, set := range c.Sets {
		outline.Files = append(outline.Files, set.Files...)
		if set.Contract != "" {
			o.plan.contract(set.Contract)
		}
	}
	outline.NeedsSource, outline.NeedsDerived = c.Reconciles() &&
		len(outline.Source) == 0, c.Reconciles() &&
		len(outline.Derived) == 0
	outline.NeedsFiles = !c.Reconciles() && len(outline.Source)+len(outline.Derived)+len(outline.Files) == 0
	return outline
}

func (o *Outliner) spelt(locations ...string) (names []string) {
	for _, location := range locations {
		names = append(names, source.Name(o.plan.files, location))
	}
	return names
}

// Input outlines an input, with its contracts. It needs nothing: it names all of its artifacts.
func (o *Outliner) Input(name string) Outline {
	outline, known := o.inputs[name]
	if known {
		return outline
	}
	input, err := o.plan.loader.Input(o.plan.files.Name(name))
	if err != nil {
		return outline
	}
	var own []Outline
	if input.Inline != nil && o.plan.compile(input.Inline) != nil {
		own = append(own, o.of(input.Inline))
	}
	for _, artifact := range input.Artifacts {
		list := cmp.Or(
			map[string]*[]string{"source": &outline.Source, "derived": &outline.Derived}[artifact.Kind],
			&outline.Files,
		)
		if artifact.Kind == "contract" {
			own = append(own, o.Contract(artifact.Path))
		} else {
			*list = append(*list, o.spelt(artifact.Path)...)
		}
	}
	for _, contract := range own {
		outline.Source, outline.Derived = slices.Concat(
			outline.Source,
			contract.Source,
		), slices.Concat(
			outline.Derived,
			contract.Derived,
		)
		outline.Lookups = append(outline.Lookups, contract.Lookups...)
	}
	o.inputs[name] = outline
	return outline
}
