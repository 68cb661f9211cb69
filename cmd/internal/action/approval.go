package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/cmd/internal/action/github"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
)

// maxPushedCommits bounds the commits of a push whose pull requests are looked for.
const maxPushedCommits = 500

// approver returns who has approved the change from base to HEAD, or else why nobody has.
func (c *change) approver(ctx context.Context, base string, policy contracts.Policy) (string, error) {
	pulls, err := c.origins(ctx, base)
	if err != nil {
		return "", err
	}
	var names []string
	for _, pull := range pulls {
		name, err := c.api.Approver(ctx, pull, policy)
		if err != nil {
			return "", err
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", "), nil
}

// origins returns the pull requests that together make up the whole change.
func (c *change) origins(ctx context.Context, base string) ([]github.PullRequest, error) {
	var pull github.PullRequest
	var err error
	switch {
	case c.pull != nil:
		pull, err = c.currentPullRequest(ctx)
	case c.event.name == "merge_group":
		pull, err = c.queued(ctx, base)
	case c.event.name == "push" && c.event.onDefaultBranch():
		return c.merged(ctx, base)
	default:
		hasHead := func(p github.PullRequest) bool { return p.Head.SHA == c.head }
		pull, err = c.pullRequestOf(ctx, c.head, hasHead, "is the head of no pull request into the default branch")
	}
	return []github.PullRequest{pull}, err
}

// currentPullRequest returns the event's pull request as it is now, if that is still what this run has judged.
func (c *change) currentPullRequest(ctx context.Context) (github.PullRequest, error) {
	pull, err := c.api.PullRequest(ctx, c.pull.Number)
	switch {
	case err != nil:
		return pull, err
	case pull.Head.SHA != c.pull.Head.SHA:
		const moved = "pull request %d has moved on to %.12s, and the run for that commit counts"
		return pull, fmt.Errorf(moved, pull.Number, pull.Head.SHA)
	case pull.Base.Ref != c.pull.Base.Ref:
		return pull, fmt.Errorf("pull request %d is now for the branch %s", pull.Number, pull.Base.Ref)
	}
	return pull, nil
}

var queueRef = lazyregexp.New(`^(?:refs/heads/)?gh-readonly-queue/(.+)/pr-([0-9]{1,9})-[0-9a-f]+$`)

// queued returns the pull request that a merge group is named after, if the group adds just that to the base.
func (c *change) queued(ctx context.Context, base string) (github.PullRequest, error) {
	match := queueRef().FindStringSubmatch(c.event.MergeGroup.HeadRef)
	if match == nil {
		return github.PullRequest{}, errors.New("the merge group names no pull request")
	}
	number, _ := strconv.Atoi(match[2]) // it has at most nine digits
	pull, err := c.api.PullRequest(ctx, number)
	if err == nil && pull.Base.Ref != match[1] {
		err = fmt.Errorf("pull request %d is not for the branch %s", number, match[1])
	}
	if err == nil {
		_, err = c.start(c.head, []string{base}, pull)
	}
	return pull, err
}

// merged splits a push into the pull requests whose merges made it. A merge queue can land several at once.
func (c *change) merged(ctx context.Context, base string) (pulls []github.PullRequest, err error) {
	line := []string{c.head} // first parents, oldest first
	for line[0] != base {
		parents, err := c.Parents(line[0])
		if err != nil || len(parents) == 0 || len(line) > maxPushedCommits {
			return nil, errors.New("this push does not come from merged pull requests")
		}
		line = slices.Insert(line, 0, parents[0])
	}
	for last := len(line) - 1; last > 0; {
		commit := line[last]
		isItsMerge := func(p github.PullRequest) bool { return p.MergedAt != "" && p.MergeCommit == commit }
		pull, err := c.pullRequestOf(ctx, commit, isItsMerge,
			"was pushed directly, and is the merge of no pull request")
		if err == nil {
			last, err = c.start(commit, line[:last], pull)
		}
		if err != nil {
			return nil, err
		}
		pulls = append(pulls, pull)
	}
	return pulls, nil
}

// pullRequestOf returns the pull request into the default branch that fits a commit. otherwise says what it
// means that none does. It asks more than once, since GitHub lists none for some seconds after a merge.
func (c *change) pullRequestOf(
	ctx context.Context, commit string, fits func(github.PullRequest) bool, otherwise string,
) (found github.PullRequest, err error) {
	err = c.api.Backoff.Retry(ctx, func() error {
		pulls, err := c.api.PullRequestsOf(ctx, commit)
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			if pull.Base.Ref == c.event.Repository.DefaultBranch && fits(pull) {
				found = pull
				return nil
			}
		}
		return github.Temporary{Err: fmt.Errorf("the commit %.12s %s", commit, otherwise)}
	})
	return found, err
}

// start returns the first of bases onto which merging a pull request gives exactly the files of a commit.
// An approval is inherited on this alone: names, messages and parents can all be made to look right.
func (c *change) start(commit string, bases []string, pull github.PullRequest) (int, error) {
	if err := c.complete(pull.Head.SHA); err != nil {
		return 0, err
	}
	for i, base := range bases {
		if same, err := c.IsMergeOf(commit, base, pull.Head.SHA); same || err != nil {
			return i, err
		}
	}
	return 0, fmt.Errorf("the commit %.12s holds other changes than pull request %d does", commit, pull.Number)
}
