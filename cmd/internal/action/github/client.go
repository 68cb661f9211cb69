// Package github reads pull requests and their approvals from GitHub's REST API.
package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// apiVersion is pinned because later ones lack merge_commit_sha.
	apiVersion     = "2022-11-28"
	requestTimeout = 30 * time.Second
	maxPages       = 100
	maxPageBytes   = 64 << 20
	maxRedirects   = 5
)

var errNotFound = errors.New("404 Not Found")

// A Client reads one repository. It sends the token to the host of URL and to no other.
type Client struct {
	URL        string // of the API
	Repository string // OWNER/NAME
	Token      string
}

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
	pull, _, err := get[PullRequest](ctx, c, fmt.Sprint("pulls/", number), "")
	return pull, err
}

// PullRequestsOf returns the pull requests that GitHub associates with a commit.
func (c Client) PullRequestsOf(ctx context.Context, commit string) ([]PullRequest, error) {
	return list[PullRequest](ctx, c, "commits/"+commit+"/pulls")
}

// list reads every page. It counts them itself, and never goes where a Link header points.
func list[T any](ctx context.Context, c Client, path string) (all []T, err error) {
	for page := 1; page <= maxPages; page++ {
		items, more, err := get[[]T](ctx, c, path, fmt.Sprint("?per_page=100&page=", page))
		all = append(all, items...)
		if err != nil || !more {
			return all, err
		}
	}
	return nil, fmt.Errorf("%s has more than %d pages", path, maxPages)
}

var web = &http.Client{Timeout: requestTimeout, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}}

func get[T any](ctx context.Context, c Client, path, query string) (value T, more bool, err error) {
	request, err := http.NewRequestWithContext(
		ctx,
		http.MethodGet,
		strings.TrimSuffix(c.URL, "/")+"/repos/"+c.Repository+"/"+path+query,
		nil,
	)
	if err != nil {
		return value, false, unreachable(err)
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("X-GitHub-Api-Version", apiVersion)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := web.Do(request)
	if err != nil {
		return value, false, unreachable(err)
	}
	defer response.Body.Close()
	const needs = " (the token needs `pull-requests: read`)"
	switch code := response.StatusCode; code {
	case http.StatusOK:
	case http.StatusNotFound:
		return value, false, fmt.Errorf("GitHub's API answered %w for %s"+needs, errNotFound, path)
	case http.StatusUnauthorized, http.StatusForbidden:
		return value, false, fmt.Errorf("GitHub's API answered %d %s for %s"+needs, code, http.StatusText(code), path)
	default:
		return value, false, fmt.Errorf(
			"GitHub's API answered %d %s for %s; run the job again",
			code,
			http.StatusText(code),
			path,
		)
	}
	if err := json.UnmarshalRead(
		io.LimitReader(response.Body, maxPageBytes),
		&value,
		jsontext.AllowInvalidUTF8(true),
	); err != nil {
		return value, false, fmt.Errorf("the answer of GitHub's API for %s cannot be read; run the job again", path)
	}
	return value, strings.Contains(strings.Join(response.Header.Values("Link"), ","), `rel="next"`), nil
}

func unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("GitHub's API cannot be reached (%w); run the job again", err)
}
