package action

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/git"
)

var commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// A checkout is the job's clone. It fetches what it is asked about and lacks.
type checkout struct {
	*git.Repo
	head        string
	credentials []string
}

func openCheckout(ctx context.Context, dir string, credentials []string) (*checkout, error) {
	repo, err := git.Open(ctx, dir)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, problemf(
			"the workspace holds no git repository",
		).WithHint(
			"run actions/checkout first, on a runner that has git",
		)
	} else if err != nil {
		return nil, err
	}
	head, err := repo.Resolve("HEAD")
	return &checkout{Repo: repo, head: head, credentials: credentials}, err
}

// gitCredentials returns variables that give git the token for one server, after any settings that the job
// passes in the same way.
func gitCredentials(getenv func(string) string, token string) []string {
	if token == "" {
		return nil
	}
	header := "http." + strings.TrimSuffix(getenv("GITHUB_SERVER_URL"), "/") + "/.extraHeader"
	count, _ := strconv.Atoi(getenv("GIT_CONFIG_COUNT")) // unset is none
	var env []string
	for _, setting := range [][2]string{
		{header, ""}, // drops the one that actions/checkout may have left: GitHub refuses two
		{header, "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+token))},
		{"http.followRedirects", "false"}, // git would take the header along
	} {
		env = append(
			env,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]),
		)
		count++
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", count))
}

func (c *checkout) fetch(depth int, refspecs ...string) error {
	err := c.Fetch(git.FetchRequest{Remote: "origin", Refspecs: refspecs, Depth: depth, Env: c.credentials})
	if err != nil {
		return problemf("the history that the gate needs cannot be fetched: %v", err).
			WithHint("give the token `contents: read`, or set `fetch-depth: 0` in actions/checkout")
	}
	return nil
}

// complete makes sure that the clone has the whole history of a commit and of HEAD.
func (c *checkout) complete(commit string) error {
	if !commitID.MatchString(commit) {
		return problemf("the event names %q where a commit belongs", commit).WithHint("set the input base")
	}
	return c.fetchUnlessComplete(commit, commit)
}

func (c *checkout) fetchUnlessComplete(ref, refspec string) error {
	shallow, err := c.Shallow()
	if _, missing := c.Resolve(ref); err == nil && (shallow || missing != nil) {
		return c.fetch(0, refspec)
	}
	return err
}

// descendsFrom reports whether a commit is in the history of HEAD. For a parent, it fetches no more than that.
func (c *checkout) descendsFrom(commit string) (bool, error) {
	known := func() bool {
		yes, _ := c.IsAncestor(commit, c.head) // a clone that cannot tell is deepened
		return yes && commitID.MatchString(commit)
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
func (c *checkout) tip(branch string) (string, error) {
	if branch == "" {
		return "", problemf("the event does not name the branch that sets the terms").WithHint("set the input base")
	}
	ref := "refs/remotes/origin/" + branch
	if err := c.fetchUnlessComplete(ref, "+refs/heads/"+branch+":"+ref); err != nil {
		return "", err
	}
	return c.Resolve(ref)
}

// named returns the commit that the input base names.
func (c *checkout) named(base string) (string, error) {
	if commitID.MatchString(base) {
		_, err := c.descendsFrom(base)
		return base, err
	}
	branch := strings.TrimPrefix(strings.TrimPrefix(base, "refs/heads/"), "origin/")
	if branch == "HEAD" || strings.ContainsAny(branch, "~^:*{ ") {
		return "", problemf("the input base is %q", base).WithHint("name a branch, or give a full commit id")
	}
	return c.tip(branch)
}
