package action

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"github.com/validator/validator/cmd/internal/action/github"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/lazyregexp"
)

var commitID = lazyregexp.New(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// A checkout is the job's clone. It fetches what it is asked about and lacks.
type checkout struct {
	*git.Repo
	head string
	// fetch gets commits from origin. A depth of 0 is the whole history.
	fetch func(depth int, refspec string) error
}

func openCheckout(ctx context.Context, dir string, credentials []string, backoff github.Backoff) (*checkout, error) {
	repo, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		problem := problemf("the workspace holds no git repository")
		return nil, problem.WithHint("run actions/checkout first, on a runner that has git")
	}
	if err != nil {
		return nil, err
	}
	fetch := func(depth int, refspec string) error {
		request := git.FetchRequest{Remote: "origin", Refspecs: []string{refspec}, Depth: depth, Env: credentials}
		return backoff.Retry(ctx, func() error {
			if err := repo.Fetch(request); err != nil {
				problem := problemf("the history that the gate needs cannot be fetched: %v", err)
				problem.Hint = "give the token `contents: read`, or set `fetch-depth: 0` in actions/checkout"
				return github.Temporary{Err: problem}
			}
			return nil
		})
	}
	head, err := repo.Resolve("HEAD")
	return &checkout{Repo: repo, head: head, fetch: fetch}, err
}

// gitCredentials returns variables that give git the token for one server.
func gitCredentials(getenv func(string) string, token string) []string {
	if token == "" {
		return nil
	}
	header := "http." + strings.TrimSuffix(getenv("GITHUB_SERVER_URL"), "/") + "/.extraHeader"
	basic := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
	return gitVariables(getenv,
		git.Setting{Key: header, Value: ""}, // drops the one that actions/checkout may have left: GitHub refuses two
		git.Setting{Key: header, Value: "Authorization: Basic " + basic},
		git.Setting{Key: "http.followRedirects", Value: "false"}, // git would take the header along
	)
}

// complete makes sure that the clone has the whole history of a commit and of HEAD.
func (c *checkout) complete(commit string) error {
	if !commitID().MatchString(commit) {
		return problemf("the event names %q where a commit belongs", commit).WithHint("set the input base")
	}
	return c.fetchUnlessComplete(commit, commit, 0)
}

// fetchUnlessComplete fetches a refspec, unless the clone has all its history and has ref.
func (c *checkout) fetchUnlessComplete(ref, refspec string, depth int) error {
	shallow, err := c.Shallow()
	if err != nil {
		return err
	}
	_, missing := c.Resolve(ref)
	if shallow || missing != nil {
		return c.fetch(depth, refspec)
	}
	return nil
}

// descendsFrom reports whether a commit is in the history of HEAD. For a parent, it fetches no more than that.
func (c *checkout) descendsFrom(commit string) (bool, error) {
	known := func() bool {
		yes, _ := c.IsAncestor(commit, c.head) // a clone that cannot tell is deepened
		return yes && commitID().MatchString(commit)
	}
	if known() {
		return true, nil
	}
	parents, err := c.Parents(c.head)
	if err == nil && len(parents) > 0 && parents[0] == commit {
		err = c.fetch(2, c.head)
	} else if err == nil {
		err = c.complete(commit)
	}
	return err == nil && known(), err
}

// tip returns the commit at a branch of origin, with its whole history.
func (c *checkout) tip(branch string) (base, error) { return c.fetchTip(branch, 0) }

// shallowTip is tip, but adds no history to a shallow clone.
func (c *checkout) shallowTip(branch string) (base, error) { return c.fetchTip(branch, 1) }

func (c *checkout) fetchTip(branch string, depth int) (base, error) {
	if branch == "" {
		return base{}, problemf("the event does not name the branch that sets the terms").WithHint("set the input base")
	}
	ref := "refs/remotes/origin/" + branch
	if err := c.fetchUnlessComplete(ref, "+refs/heads/"+branch+":"+ref, depth); err != nil {
		return base{}, err
	}
	commit, err := c.Resolve(ref)
	return base{commit: commit, branch: branch}, err
}
