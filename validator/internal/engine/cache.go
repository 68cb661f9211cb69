package engine

// cachedContracts bounds a ContractCache: each contract holds on to a CUE context.
const cachedContracts = 32

// A ContractCache lets many runs over the same files load a contract once, and changes none of their reports.
// The zero value is empty. The runs must not overlap in time.
type ContractCache struct {
	// plans holds one plan for each contract, so that its bindings are that contract's alone.
	plans map[string]*Plan
}

// lend gives a plan a contract and its bindings. It reports false for one that the plan must load itself, to
// say what is wrong with it.
func (c *ContractCache) lend(p *Plan, name string) bool {
	lender := c.plans[name]
	if lender == nil {
		if c.plans == nil || len(c.plans) == cachedContracts {
			c.plans = map[string]*Plan{}
		}
		options := p.options
		options.Contracts = nil
		lender = emptyPlan(options)
		lender.contract(name)
		c.plans[name] = lender
	}
	if lender.loaded[name] == nil {
		p.loader.Guard.Follow(lender.loader.Guard)
		return false
	}
	for _, binding := range lender.Bindings() {
		if p.files.Bind(binding) != nil {
			return false
		}
	}
	p.loaded[name], p.texts = lender.loaded[name], append(p.texts, lender.texts...)
	return true
}
