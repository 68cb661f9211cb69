package engine

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
)

// definitions holds #Contract, #Input and #Project as compiled schemas. Compiling one takes several times
// as long as loading a contract, so it is done once for all the files of a plan, or of a cache.
// It belongs to one goroutine.
type definitions struct {
	loader  *contracts.Loader
	schemas map[string]*schema.Schema
}

func newDefinitions(limits data.Limits) *definitions {
	return &definitions{
		loader:  &contracts.Loader{Guard: &contracts.Guard{Limits: limits}},
		schemas: map[string]*schema.Schema{},
	}
}

// conform returns each way in which the document at a path breaks a definition.
func (d *definitions) conform(name string, document data.Value, path string) error {
	if d.schemas[name] == nil {
		definition, err := d.loader.Definition(name)
		if err != nil {
			return err
		}
		compiled, err := schema.FromCUE(definition, d.loader.Guard)
		if err != nil {
			return err
		}
		d.schemas[name] = compiled
	}
	return d.schemas[name].Conform(document, path)
}
