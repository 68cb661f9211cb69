package action

import (
	"context"
	"strings"

	"github.com/validator/validator/cmd/internal/action/github"
)

// A change is the work that an event asks about, in a checkout that is known to hold it.
type change struct {
	*checkout
	event event
	api   github.Client
	// pull is set for the events of a pull request.
	pull *github.PullRequest
	// mergedOnto is the first parent of HEAD, where HEAD is the test merge that started the workflow.
	mergedOnto string
}

// findChange fails unless the checkout holds what the event is about.
func findChange(ctx context.Context, clone *checkout, e event, api github.Client) (*change, error) {
	c := &change{checkout: clone, event: e, api: api}
	switch {
	case e.aboutPullRequest():
		if err := c.findPullRequest(ctx); err != nil {
			return nil, err
		}
		return c, c.holdsPullRequest()
	case e.name == "merge_group":
		return c, c.holds(e.MergeGroup.Head)
	case e.name == "push" && e.Deleted:
		return nil, problemf(
			"this push deletes %s, so there is nothing to judge",
			e.ref,
		).WithHint(
			"run the workflow only on a push to the default branch",
		)
	case e.name == "push":
		return c, c.holds(e.commit)
	default:
		return c, nil
	}
}

func (c *change) holds(commit string) error {
	if c.head != commit {
		return problemf(
			"the checkout is at %.12s, and this %s is of %.12s",
			c.head,
			c.event.name,
			commit,
		).WithHint(
			"give actions/checkout no ref, and commit nothing before this step",
		)
	}
	return nil
}

func (c *change) findPullRequest(ctx context.Context) error {
	c.pull = c.event.PullRequest
	switch {
	case c.pull != nil:
		return nil
	case c.event.Issue.PullRequest == nil:
		return problemf(
			"this %s is not about a pull request",
			c.event.name,
		).WithHint(
			"give the job `if: github.event.issue.pull_request`",
		)
	}
	pull, err := c.api.PullRequest(ctx, c.event.Issue.Number)
	c.pull = &pull
	return err
}

// holdsPullRequest accepts the head commit, or a merge of just that into a commit of the base branch.
func (c *change) holdsPullRequest() error {
	head := c.pull.Head.SHA
	wrong := problemf(
		"the checkout is at %.12s, which is neither the head %.12s of pull request %d nor its merge into %s",
		c.head,
		head,
		c.pull.Number,
		c.pull.Base.Ref,
	).
		WithHint(
			"give actions/checkout no ref, and commit nothing before this step",
		)
	if c.event.privileged() {
		wrong.Hint = "use the event pull_request, or have actions/checkout take the pull " +
			"request's head commit from this repository"
	}
	origin, err := c.Origin()
	if err != nil {
		return err
	}
	if fork := c.pull.Head.Repo.FullName; !strings.EqualFold(fork, c.api.Repository) && isAddressOf(origin, fork) {
		return problemf(
			"the checkout is of the fork %s, whose branches cannot set the terms",
			fork,
		).WithHint(
			"give actions/checkout no repository",
		)
	}
	parents, err := c.Parents(c.head)
	switch {
	case err != nil || c.head == head:
		return err
	case len(parents) != 2 || parents[1] != head:
		return wrong
	case c.head == c.event.commit && !c.event.privileged():
		c.mergedOnto = parents[0]
		return nil
	}
	// GitHub does not vouch for this merge, so the author may have made it.
	tip, err := c.tip(c.pull.Base.Ref)
	if err != nil {
		return err
	}
	honest, err := c.IsAncestor(parents[0], tip)
	if honest {
		honest, err = c.IsMergeOf(c.head, parents[0], head)
	}
	if err == nil && !honest {
		return wrong
	}
	return err
}

func isAddressOf(address, repository string) bool {
	address = strings.TrimSuffix(
		strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(address, ":", "/")), "/"),
		".git",
	)
	return repository != "" && strings.HasSuffix(address, "/"+strings.ToLower(repository))
}

// base returns the commit that sets the terms. named is the input base.
func (c *change) base(named string) (string, error) {
	switch e := c.event; {
	case named != "":
		return c.named(named)
	case c.mergedOnto != "":
		return c.ancestor(c.mergedOnto)
	case c.pull != nil:
		return c.tip(c.pull.Base.Ref)
	case e.name == "merge_group":
		return c.ancestor(e.MergeGroup.Base)
	case e.name == "push" && e.onDefaultBranch():
		return c.beforePush()
	case e.onDefaultBranch() && c.head == e.commit:
		return c.head, nil
	default: // on any other branch, the commit before a push is the author's own
		return c.tip(e.Repository.DefaultBranch)
	}
}

const checkByHand = "review it, then start the workflow by hand to check the project as it is; " +
	"the next change is judged against it"

func (c *change) beforePush() (string, error) {
	switch before := c.event.Before; {
	case strings.Trim(before, "0") == "":
		return "", problemf(
			"this push creates the default branch, so no earlier commit sets the terms",
		).WithHint(
			checkByHand,
		)
	case c.event.Forced:
		return "", problemf("this force push rewrites the history that sets the terms").WithHint(checkByHand)
	default:
		return c.ancestor(before)
	}
}

// ancestor refuses a base that HEAD does not build on: the gate would judge their merge, which will never exist.
func (c *change) ancestor(base string) (string, error) {
	descends, err := c.descendsFrom(base)
	if err == nil && !descends {
		err = problemf("this %s does not build on its base %.12s", c.event.name, base).WithHint(checkByHand)
	}
	return base, err
}
