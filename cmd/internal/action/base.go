package action

import "strings"

// A base is the commit that sets the terms.
type base struct {
	commit string
	// branch is the branch of origin whose tip the commit is, if it was found that way.
	branch string
}

// base finds the commit that sets the terms. named is the input base.
func (c *change) base(named string) (base, error) {
	e := c.event
	switch {
	case named != "":
		return c.named(named)
	case c.pull != nil:
		return c.pullRequestBase()
	case e.name == "merge_group":
		return c.ancestor(e.MergeGroup.Base)
	case e.name == "push" && e.onDefaultBranch():
		return c.beforePush()
	case e.onDefaultBranch() && c.head == e.commit:
		return base{commit: c.head}, nil
	default: // on any other branch, the commit before a push is the author's own
		return c.tip(e.Repository.DefaultBranch)
	}
}

// pullRequestBase returns the tip of the base branch. The first parent of a test merge is not believed: after the
// base branch of a pull request is changed, GitHub keeps the merge into the old one until the next push.
func (c *change) pullRequestBase() (base, error) {
	branch := c.pull.Base.Ref
	if c.mergedOnto == "" {
		return c.tip(branch)
	}
	// Most often the merge is onto the tip, and then no history has to be fetched.
	tip, err := c.shallowTip(branch)
	if err != nil {
		return base{}, err
	}
	if tip.commit == c.mergedOnto {
		_, err := c.ancestor(tip.commit)
		return tip, err
	}
	tip, err = c.tip(branch)
	if err != nil {
		return base{}, err
	}
	onBranch, err := c.IsAncestor(c.mergedOnto, tip.commit)
	if err == nil && !onBranch {
		const stale = "the checkout is a merge into %.12s, which is no commit of %s: the base branch has changed"
		err = problemf(stale, c.mergedOnto, branch).WithHint(pushAgain)
	}
	return tip, err
}

// named returns the commit that the input base names.
func (c *change) named(name string) (base, error) {
	if commitID().MatchString(name) {
		_, err := c.descendsFrom(name) // for what it fetches
		return base{commit: name}, err
	}
	branch := strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "origin/")
	if branch == "HEAD" || strings.ContainsAny(branch, "~^:*{ ") {
		return base{}, problemf("the input base is %q", name).WithHint("name a branch, or give a full commit id")
	}
	return c.tip(branch)
}

const checkByHand = "review it, then start the workflow by hand to check the project as it is; " +
	"the next change is judged against it"

func (c *change) beforePush() (base, error) {
	isNewBranch := strings.Trim(c.event.Before, "0") == ""
	switch {
	case isNewBranch:
		problem := problemf("this push creates the default branch, so no earlier commit sets the terms")
		return base{}, problem.WithHint(checkByHand)
	case c.event.Forced:
		return base{}, problemf("this force push rewrites the history that sets the terms").WithHint(checkByHand)
	default:
		return c.ancestor(c.event.Before)
	}
}

// ancestor refuses a base that HEAD does not build on: the gate would judge their merge, which will never exist.
func (c *change) ancestor(commit string) (base, error) {
	descends, err := c.descendsFrom(commit)
	if err == nil && !descends {
		err = problemf("this %s does not build on its base %.12s", c.event.name, commit).WithHint(checkByHand)
	}
	return base{commit: commit}, err
}
