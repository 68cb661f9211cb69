package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A storageFlag is one setting of a request that says how a table was saved.
type storageFlag struct {
	isDerived bool
	setting   reports.Storage // with one field set
}

func storageFlags(r reports.Request) []storageFlag {
	var flags []storageFlag
	for _, setting := range r.Storage.Each() {
		flags = append(flags, storageFlag{setting: setting})
	}
	for _, setting := range r.DerivedStorage.Each() {
		flags = append(flags, storageFlag{isDerived: true, setting: setting})
	}
	return flags
}

// name returns the flag as it is typed.
func (f storageFlag) name() string {
	name := strings.ReplaceAll(f.setting.Given()[0], "_", "-")
	if f.isDerived {
		return "--derived-" + name
	}
	return "--" + name
}

// key tells the flag from the same one with another value.
func (f storageFlag) key() string { return fmt.Sprint(f.name(), f.setting) }

// target returns the settings of a contract that the flag goes to, or nil if the request reads no such data under it.
func (f storageFlag) target(c *contracts.Contract, r reports.Request) *contracts.Storage {
	listsFiles := len(r.Paths) > 0 && !isForProject(r)
	hasSource := c.Reconciles() || !listsFiles && len(r.Source)+len(c.Source.Paths) > 0
	hasDerived := c.Reconciles() || !listsFiles && len(r.Derived)+len(c.Derived.Paths) > 0
	switch {
	case f.isDerived && hasDerived:
		return &c.Derived.Storage
	case f.isDerived:
		return nil
	case hasSource:
		return &c.Source.Storage
	case hasDerived, len(c.Sets) > 0:
		return nil
	}
	return &c.Storage
}

// applyStorage fills in how a contract's tables were saved from the request, and notes each flag that is then in force.
func (p *Plan) applyStorage(c *contracts.Contract, r reports.Request) {
	for _, flag := range storageFlags(r) {
		if target := flag.target(c, r); target != nil && target.Add(flag.setting) {
			p.inForce = append(p.inForce, flag.key())
		}
	}
}

// unusedStorageFlags names the flags of a request that no job follows.
func (p *Plan) unusedStorageFlags(r reports.Request) []string {
	var unused []string
	for _, flag := range storageFlags(r) {
		if !slices.Contains(p.inForce, flag.key()) {
			unused = append(unused, flag.name())
		}
	}
	return unused
}

// A redaction is what a reader must know of the fields that a contract redacts.
type redaction struct {
	inForce bool
	columns []string // those that every record of the data set must have
}

func redactionOf(c *contracts.Contract, role reports.Role) redaction {
	var r redaction
	for _, mapping := range c.Mappings {
		r.inForce = r.inForce || mapping.Redact
		switch {
		case !mapping.Redact || mapping.Optional:
		case role == reports.RoleSource:
			r.columns = append(r.columns, mapping.SourcePath)
		case role == reports.RoleDerived:
			r.columns = append(r.columns, cmp.Or(mapping.DerivedPath, mapping.SourcePath))
		}
	}
	r.inForce = r.inForce || c.Focus != nil && c.Focus.Redact
	return r
}
