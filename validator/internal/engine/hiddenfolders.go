package engine

import (
	"slices"
	"sync"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
)

// folderHider returns a function that spells a location without the value of any name=value folder that a
// contract redacts.
func (p *Plan) folderHider(c *contracts.Contract, like Artifact) func(location string) string {
	if !like.redaction.inForce {
		return func(location string) string { return location }
	}
	redacts := sync.OnceValue(func() func(string) bool { return reconcile.Redacts(c) })
	isRedacted := func(column string) bool { return redacts()(column) }
	return func(location string) string {
		like.Path = location
		return source.HidePartitions(p.env.files, like.ref(), isRedacted)
	}
}

// hideLocations returns locations as hide spells them, and has the stored request spell them so too.
func (p *Plan) hideLocations(locations []string, hide func(string) string) []string {
	hidden := slices.Clone(locations)
	spellings := map[string]string{}
	for i, location := range locations {
		name := p.name(location)
		if spelt := hide(name); spelt != name {
			hidden[i] = spelt
			spellings[name] = spelt
		}
	}
	if len(spellings) > 0 {
		p.request.Source = respelt(p.request.Source, spellings)
		p.request.Derived = respelt(p.request.Derived, spellings)
	}
	return hidden
}

func respelt(names []string, spellings map[string]string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		if spelt, found := spellings[name]; found {
			names[i] = spelt
		}
	}
	return names
}
