package github

import (
	"context"
	"errors"
	"net/url"
	"time"
)

// A User is an account.
type User struct {
	Login string `json:"login"`
}

// A Branch is one side of a pull request.
type Branch struct {
	Ref  string `json:"ref"`
	SHA  string `json:"sha"`
	Repo struct {
		FullName string `json:"full_name"`
	} `json:"repo"`
}

// A PullRequest is the same in the API and in an event.
type PullRequest struct {
	Number int    `json:"number"`
	Author User   `json:"user"`
	Base   Branch `json:"base"`
	Head   Branch `json:"head"`
	// MergeCommit is the last commit that the merge put on the base branch, once MergedAt is set.
	MergeCommit string `json:"merge_commit_sha"`
	MergedAt    string `json:"merged_at"`
}

// PullRequest returns a pull request as it is now.
func (c Client) PullRequest(ctx context.Context, number int) (PullRequest, error) {
	return get[PullRequest](ctx, c, c.inRepository("pulls/%d", number))
}

// PullRequestsOf returns the pull requests that GitHub associates with a commit.
func (c Client) PullRequestsOf(ctx context.Context, commit string) ([]PullRequest, error) {
	return list[PullRequest](ctx, c, c.inRepository("commits/%s/pulls", commit))
}

// lastChange returns when a pull request got its present head and base. Nobody who spoke earlier has seen it.
//
// The commit of a review cannot tell: after a rebase or "Update branch", GitHub reports the new head as the commit
// of an old review.
func (c Client) lastChange(ctx context.Context, pull PullRequest) (time.Time, error) {
	last, err := c.headPushedAt(ctx, pull)
	if err != nil {
		return time.Time{}, err
	}
	type event struct {
		Name      string    `json:"event"`
		CreatedAt time.Time `json:"created_at"`
	}
	events, err := list[event](ctx, c, c.inRepository("issues/%d/timeline", pull.Number))
	for _, e := range events {
		changesDiff := e.Name == "head_ref_force_pushed" || e.Name == "base_ref_changed"
		if changesDiff && e.CreatedAt.After(last) {
			last = e.CreatedAt
		}
	}
	return last, err
}

// headPushedAt returns when the head commit was pushed to its branch, by GitHub's clock.
// The token cannot see the pushes to a private or deleted fork. There the date of the commit stands in, which
// GitHub sets for "Update branch".
func (c Client) headPushedAt(ctx context.Context, pull PullRequest) (time.Time, error) {
	type push struct {
		After     string    `json:"after"`
		Timestamp time.Time `json:"timestamp"`
	}
	if home := pull.Head.Repo.FullName; home != "" {
		query := "?per_page=100&direction=desc&ref=" + url.QueryEscape("refs/heads/"+pull.Head.Ref)
		pushes, _, err := getPage[[]push](ctx, c, "repos/"+home+"/activity", query)
		if err != nil && !errors.Is(err, errNotFound) && !errors.Is(err, errForbidden) {
			return time.Time{}, err
		}
		for _, each := range pushes {
			if each.After == pull.Head.SHA {
				return each.Timestamp, nil
			}
		}
	}
	type commit struct {
		Committer struct {
			Date time.Time `json:"date"`
		} `json:"committer"`
	}
	head, err := get[commit](ctx, c, c.inRepository("git/commits/%s", pull.Head.SHA))
	return head.Committer.Date, err
}
