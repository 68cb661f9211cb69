package git

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

// Resolve returns the full id of the commit that a ref, id or revision expression names.
// A name that two refs share is refused, so that a tag cannot stand in for a branch.
func (r *Repo) Resolve(ref string) (string, error) {
	c := r.git.call("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	out, err := c.Output()
	commit := strings.TrimSpace(string(out))
	_, exited := errors.AsType[*exec.ExitError](err)
	ranToItsEnd := err == nil || exited && r.git.ctx.Err() == nil
	if !ranToItsEnd {
		return "", c.explain(err)
	}
	if strings.Contains(c.stderr.String(), "is ambiguous") {
		return "", problemf("%q names more than one thing in this repository", ref).
			WithHint("give the full name, such as refs/remotes/origin/main, or delete the tag or branch that shares it")
	}
	negated := strings.HasPrefix(commit, "^") // git takes ^main too, which excludes a commit
	if err == nil && !negated {
		return commit, nil
	}
	const hint = "check the name with `git branch --all`, and fetch it if it is missing"
	return "", r.lacking(hint, "no commit is named %q", ref)
}

func (r *Repo) resolveBoth(a, b string) (string, string, error) {
	a, errA := r.Resolve(a)
	b, errB := r.Resolve(b)
	return a, b, cmp.Or(errA, errB)
}

// DefaultBranch returns a full ref: the target of origin/HEAD, or else the first that exists of
// origin/main, origin/master, main, master, and init.defaultBranch on origin and locally.
func (r *Repo) DefaultBranch() (string, error) {
	const origin, local = "refs/remotes/origin/", "refs/heads/"
	head, _, headErr := r.git.ask("symbolic-ref", "--quiet", origin+"HEAD")
	configured, _, configErr := r.git.ask("config", "--get", "init.defaultBranch")
	if err := cmp.Or(headErr, configErr); err != nil {
		return "", err
	}
	candidates := []string{
		origin + "main",
		origin + "master",
		local + "main",
		local + "master",
		origin + configured,
		local + configured,
	}
	if head != "" {
		candidates = slices.Insert(candidates, 0, head)
	}
	for _, ref := range candidates {
		if _, exists, err := r.git.ask("show-ref", "--verify", "--quiet", "--", ref); exists || err != nil {
			return ref, err
		}
	}
	return "", problemf("the repository has no default branch: no origin/HEAD, main or master").
		WithHint("name the branch that the change will be merged into with --base REF, " +
			"and fetch it if this clone lacks it")
}

// Branch returns the short name of the branch that is checked out, or "" when HEAD is detached.
func (r *Repo) Branch() (string, error) {
	ref, _, err := r.git.ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Tips returns the commits at a branch here and at its copy on origin, for those of the two that exist.
func (r *Repo) Tips(branch string) ([]string, error) {
	refs, err := r.git.output("", "for-each-ref", "--format=%(objectname) %(refname)",
		"refs/heads", "refs/remotes/origin")
	var tips []string
	for _, line := range terminated(refs, "\n") {
		commit, ref, _ := strings.Cut(line, " ")
		if ref == "refs/heads/"+branch || ref == "refs/remotes/origin/"+branch {
			tips = append(tips, commit)
		}
	}
	return tips, err
}
