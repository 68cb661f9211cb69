// Package github reads pull requests and their approvals from GitHub's REST API.
package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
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

var (
	errNotFound  = errors.New("404 Not Found")
	errForbidden = errors.New("403 Forbidden")
)

// A Client reads one repository. It sends the token to the host of URL and to no other.
type Client struct {
	URL        string // of the API
	Repository string // OWNER/NAME
	Token      string
	Backoff    Backoff
}

// inRepository returns the API's path for something of the client's repository.
func (c Client) inRepository(format string, args ...any) string {
	return "repos/" + c.Repository + "/" + fmt.Sprintf(format, args...)
}

// list reads every page. It counts them itself, and never goes where a Link header points.
func list[T any](ctx context.Context, c Client, path string) ([]T, error) {
	var all []T
	for page := 1; page <= maxPages; page++ {
		items, more, err := getPage[[]T](ctx, c, path, fmt.Sprint("?per_page=100&page=", page))
		all = append(all, items...)
		if err != nil || !more {
			return all, err
		}
	}
	return nil, fmt.Errorf("%s has more than %d pages", path, maxPages)
}

func get[T any](ctx context.Context, c Client, path string) (T, error) {
	value, _, err := getPage[T](ctx, c, path, "")
	return value, err
}

// getPage reads one answer, and asks again after trouble that may pass. more says whether a next page exists.
func getPage[T any](ctx context.Context, c Client, path, query string) (value T, more bool, err error) {
	err = c.Backoff.Retry(ctx, func() error {
		response, err := c.send(ctx, path+query)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if err := checkStatus(response, path); err != nil {
			return err
		}
		var answer T
		body := io.LimitReader(response.Body, maxPageBytes)
		if json.UnmarshalRead(body, &answer, jsontext.AllowInvalidUTF8(true)) != nil {
			return Temporary{
				Err: fmt.Errorf("the answer of GitHub's API for %s cannot be read; run the job again", path),
			}
		}
		value = answer
		more = strings.Contains(strings.Join(response.Header.Values("Link"), ","), `rel="next"`)
		return nil
	})
	return value, more, err
}

// followOnSameHost follows the redirect of a renamed repository, and none that would take the token elsewhere.
func followOnSameHost(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(earlier) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

func (c Client) send(ctx context.Context, path string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(c.URL, "/")+"/"+path, nil)
	if err != nil {
		return nil, unreachable(err)
	}
	request.Header.Set("Accept", "application/vnd.github+json")
	request.Header.Set("X-GitHub-Api-Version", apiVersion)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	web := &http.Client{Timeout: requestTimeout, CheckRedirect: followOnSameHost}
	response, err := web.Do(request)
	if err != nil {
		return nil, Temporary{Err: unreachable(err)}
	}
	return response, nil
}

func unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("GitHub's API cannot be reached (%w); run the job again", err)
}

// checkStatus words any answer but a success.
func checkStatus(response *http.Response, path string) error {
	const refused = "GitHub's API answered %w for %s (the token needs `contents: read` and `pull-requests: read`)"
	code := response.StatusCode
	status := fmt.Errorf("%d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusOK:
		return nil
	case isRateLimit(response):
		return rateLimitError(response.Header)
	case code == http.StatusNotFound:
		return fmt.Errorf(refused, errNotFound, path)
	case code == http.StatusForbidden:
		return fmt.Errorf(refused, errForbidden, path)
	case code == http.StatusUnauthorized:
		return fmt.Errorf(refused, status, path)
	}
	err := fmt.Errorf("GitHub's API answered %w for %s; run the job again", status, path)
	if code >= http.StatusInternalServerError {
		return Temporary{Err: err}
	}
	return err
}

// isRateLimit tells a rate limit from a lack of permission: GitHub answers both with 403.
func isRateLimit(response *http.Response) bool {
	header := response.Header
	saysWait := header.Get("X-Ratelimit-Remaining") == "0" || header.Get("Retry-After") != ""
	return response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusForbidden && saysWait
}

func rateLimitError(header http.Header) error {
	wait := time.Minute // what GitHub advises where it names no time
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if reset, err := strconv.ParseInt(header.Get("X-Ratelimit-Reset"), 10, 64); err == nil {
		wait = time.Until(time.Unix(reset, 0))
	}
	minutes := max(1, (wait+time.Minute-1)/time.Minute) // rounded up
	err := fmt.Errorf("the token has reached the rate limit of GitHub's API; run the job again in %d min", minutes)
	return Temporary{Err: err, Wait: wait}
}
