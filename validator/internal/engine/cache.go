package engine

// cachedContracts bounds a contractCache, since each contract holds on to a CUE context.
const cachedContracts = 32

// A contractCache lets many runs over the same files load a contract once.
type contractCache struct {
	// plans holds one plan for each contract, so that its bindings are that contract's alone.
	plans map[string]*Plan
}

// WithCache returns options whose runs load each contract once between them. That changes none of their reports.
// The runs must not overlap in time, and Files must stay as it is.
func WithCache(options Options) Options {
	options.cache = &contractCache{}
	options.definitions = newDefinitions(options.Limits)
	return options
}

// lend gives a plan a contract and its bindings. It reports false for a contract
// that the plan must load itself, to say what is wrong with it.
func (c *contractCache) lend(p *Plan, name string) bool {
	lender := c.lender(name, p.env.Options)
	contract := lender.contracts.loaded[name]
	if contract == nil {
		p.env.guard.Follow(lender.env.guard)
		return false
	}
	for _, binding := range lender.Bindings() {
		if p.env.files.Bind(binding) != nil {
			return false
		}
	}
	p.contracts.loaded[name] = contract
	p.contracts.texts = append(p.contracts.texts, lender.contracts.texts...)
	return true
}

// lender returns the plan that has tried to load one contract, and nothing else.
func (c *contractCache) lender(name string, options Options) *Plan {
	if lender := c.plans[name]; lender != nil {
		return lender
	}
	if c.plans == nil || len(c.plans) == cachedContracts {
		c.plans = map[string]*Plan{}
	}
	options.cache = nil
	lender := emptyPlan(options)
	lender.contract(name)
	c.plans[name] = lender
	return lender
}
