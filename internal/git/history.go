package git

import (
	"cmp"
	"errors"
	"os/exec"
	"slices"
	"strings"
)

const shallowHint = "fetch the history: `git fetch --unshallow origin " +
	"'+refs/heads/*:refs/remotes/origin/*'`, or `fetch-depth: 0` in actions/checkout"

// Resolve returns the full id of the commit that a ref, id or revision expression names.
// A name that two refs share is refused, so that a tag cannot stand in for a branch.
func (r *Repo) Resolve(ref string) (string, error) {
	c := r.git.call("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	out, err := c.Output()
	commit := strings.TrimSpace(string(out))
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && (!exited || r.git.ctx.Err() != nil) {
		return "", c.explain(err)
	}
	if strings.Contains(c.stderr.String(), "is ambiguous") {
		return "", problemf("%q names more than one thing in this repository", ref).
			WithHint("give the full name, such as refs/remotes/origin/main, or delete the tag or branch that shares it")
	}
	if err == nil && !strings.HasPrefix(commit, "^") {
		return commit, nil
	}
	return "", r.lacking(
		"check the name with `git branch --all`, and fetch it if it is missing",
		"no commit is named %q",
		ref,
	)
}

// lacking returns the error for history that is not there, with the fix for a shallow clone if this is one.
func (r *Repo) lacking(hint, format string, args ...any) error {
	shallow, err := r.Shallow()
	switch {
	case err != nil:
		return err
	case shallow:
		return problemf(format+" in this shallow clone", args...).WithHint(shallowHint)
	default:
		return problemf(format, args...).WithHint(hint)
	}
}

func (r *Repo) resolveBoth(a, b string) (string, string, error) {
	a, errA := r.Resolve(a)
	b, errB := r.Resolve(b)
	return a, b, cmp.Or(errA, errB)
}

// Shallow reports whether the clone lacks part of its history.
func (r *Repo) Shallow() (bool, error) {
	answer, err := r.git.line("rev-parse", "--is-shallow-repository")
	return answer == "true", err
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
		WithHint(
			"name the branch that the change will be merged into with --base REF, and fetch it if this clone lacks it",
		)
}

// Branch returns the short name of the branch that is checked out, or "" when HEAD is detached.
func (r *Repo) Branch() (string, error) {
	ref, _, err := r.git.ask("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, "refs/heads/"), err
}

// Parents returns the ids of a commit's parents in order, also those that a shallow clone lacks.
func (r *Repo) Parents(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	object, err := r.git.line("cat-file", "commit", commit)
	var parents []string
	for _, line := range strings.Split(object, "\n")[1:] { // they follow the tree
		parent, ok := strings.CutPrefix(line, "parent ")
		if !ok {
			break
		}
		parents = append(parents, parent)
	}
	return parents, err
}

// MergeBase returns the best common ancestor of two commits. Having none is an error.
func (r *Repo) MergeBase(a, b string) (string, error) {
	first, second, err := r.resolveBoth(a, b)
	if err != nil {
		return "", err
	}
	base, found, err := r.git.ask("merge-base", first, second)
	if found || err != nil {
		return base, err
	}
	return "", r.lacking("choose a --base that the change was branched from", "%s and %s have no common ancestor", a, b)
}

// IsAncestor reports whether a is b or one of its ancestors. Where a shallow clone cannot tell, it fails.
func (r *Repo) IsAncestor(a, b string) (bool, error) {
	first, second, err := r.resolveBoth(a, b)
	if err != nil {
		return false, err
	}
	if _, yes, err := r.git.ask("merge-base", "--is-ancestor", first, second); yes || err != nil {
		return yes, err
	}
	shallow, err := r.Shallow()
	if shallow {
		_, err = r.MergeBase(a, b)
	}
	return false, err
}

// Subjects returns the subject of a commit and of each ancestor that the clone has, newest first.
func (r *Repo) Subjects(commit string) ([]string, error) {
	commit, err := r.Resolve(commit)
	if err != nil {
		return nil, err
	}
	return r.log("%s", commit)
}

// An Author is who a commit says wrote it. Anyone can write any name; .mailmap is not applied.
type Author struct{ Name, Email string }

// Authors returns the distinct authors of the commits that to has and from lacks, sorted.
func (r *Repo) Authors(from, to string) ([]Author, error) {
	from, to, err := r.resolveBoth(from, to)
	if err != nil {
		return nil, err
	}
	lines, err := r.log("%an%x00%ae", from+".."+to)
	slices.Sort(lines)
	var authors []Author
	for _, line := range slices.Compact(lines) {
		name, email, _ := strings.Cut(line, "\x00")
		authors = append(authors, Author{Name: name, Email: email})
	}
	return authors, err
}

func (r *Repo) log(format, commits string) ([]string, error) {
	out, err := r.git.output(
		"",
		"rev-list",
		"--topo-order",
		"--no-commit-header",
		"--encoding=UTF-8",
		"--format="+format,
		commits,
		"--",
	)
	return terminated(out, "\n"), err
}
