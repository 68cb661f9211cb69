package action

import (
	"context"
	"fmt"
	"strings"

	"github.com/validator/validator/cmd/internal/action/github"
)

const (
	checkOutByDefault = "give actions/checkout no ref, and commit nothing before this step"
	pushAgain         = "push a commit to the pull request (`git commit --allow-empty` will do), " +
		"so that GitHub makes its test merge again"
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
		problem := problemf("this push deletes %s, so there is nothing to judge", e.ref)
		return nil, problem.WithHint("run the workflow only on a push to the default branch")
	case e.name == "push":
		return c, c.holds(e.commit)
	default:
		return c, nil
	}
}

func (c *change) holds(commit string) error {
	if c.head == commit {
		return nil
	}
	problem := problemf("the checkout is at %.12s, and this %s is of %.12s", c.head, c.event.name, commit)
	return problem.WithHint(checkOutByDefault)
}

func (c *change) findPullRequest(ctx context.Context) error {
	switch {
	case c.event.PullRequest != nil && c.event.isRerun:
		// A job that is run again gets its old event, and the base branch may have changed since.
		current, err := c.api.PullRequest(ctx, c.event.PullRequest.Number)
		if err != nil {
			return fmt.Errorf("a job that is run again must look up the base branch: %w", err)
		}
		c.pull = c.event.PullRequest
		c.pull.Base = current.Base
		return nil
	case c.event.PullRequest != nil:
		c.pull = c.event.PullRequest
		return nil
	case c.event.Issue.PullRequest == nil:
		problem := problemf("this %s is not about a pull request", c.event.name)
		return problem.WithHint("give the job `if: github.event.issue.pull_request`")
	default:
		pull, err := c.api.PullRequest(ctx, c.event.Issue.Number)
		c.pull = &pull
		return err
	}
}

// holdsPullRequest accepts the head commit, or a merge of just that into a commit of the base branch.
func (c *change) holdsPullRequest() error {
	if err := c.refuseFork(); err != nil {
		return err
	}
	head := c.pull.Head.SHA
	if c.head == head {
		return nil
	}
	parents, err := c.Parents(c.head)
	if err != nil {
		return err
	}
	if len(parents) != 2 || parents[1] != head {
		return c.wrongCheckout()
	}
	if c.isTestMerge() {
		c.mergedOnto = parents[0]
		return nil
	}
	// GitHub does not vouch for this merge, so the author may have made it.
	tip, err := c.tip(c.pull.Base.Ref)
	if err != nil {
		return err
	}
	honest, err := c.IsAncestor(parents[0], tip.commit)
	if honest {
		honest, err = c.IsMergeOf(c.head, parents[0], head)
	}
	if err == nil && !honest {
		return c.wrongCheckout()
	}
	return err
}

// isTestMerge reports whether the checkout is the merge that GitHub made for the event.
func (c *change) isTestMerge() bool { return c.head == c.event.commit && !c.event.privileged() }

func (c *change) wrongCheckout() error {
	const message = "the checkout is at %.12s, which is neither the head %.12s of pull request %d nor its merge into %s"
	problem := problemf(message, c.head, c.pull.Head.SHA, c.pull.Number, c.pull.Base.Ref)
	switch {
	case c.event.privileged():
		return problem.WithHint("use the event pull_request: under this one, actions/checkout takes the default " +
			"branch, and refuses the head of a fork")
	case c.isTestMerge():
		return problem.WithHint("GitHub's test merge is that of an earlier head: " + pushAgain)
	default:
		return problem.WithHint(checkOutByDefault)
	}
}

// refuseFork refuses a clone whose origin is the author's fork.
func (c *change) refuseFork() error {
	origin, err := c.Origin()
	if err != nil {
		return err
	}
	fork := c.pull.Head.Repo.FullName
	if strings.EqualFold(fork, c.api.Repository) || !isAddressOf(origin, fork) {
		return nil
	}
	problem := problemf("the checkout is of the fork %s, whose branches cannot set the terms", fork)
	return problem.WithHint("give actions/checkout no repository")
}

// isAddressOf reports whether an HTTPS or SSH address is that of the repository OWNER/NAME.
func isAddressOf(address, repository string) bool {
	address = strings.ToLower(strings.ReplaceAll(address, ":", "/"))
	address = strings.TrimSuffix(address, "/")
	address = strings.TrimSuffix(address, ".git")
	return repository != "" && strings.HasSuffix(address, "/"+strings.ToLower(repository))
}
