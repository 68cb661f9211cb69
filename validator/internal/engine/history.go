package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/tree"
)

// OpenHistory returns the history of the project in dir. The change is the working tree against its
// merge base with the ref base, or with the default branch if base is "". Git runs only when a rule asks, within ctx.
func OpenHistory(ctx context.Context, dir, base string) checks.History {
	h := &gitHistory{}
	h.repo = sync.OnceValues(func() (*git.Repo, error) {
		repo, err := git.Open(ctx, dir)
		if errors.Is(err, git.ErrNoRepository) {
			err = checks.ErrNoHistory()
		}
		return repo, err
	})
	h.fork = func() (string, error) {
		return remember(h, question{"fork"}, func(repo *git.Repo) (string, error) {
			found, err := repo.FindBase(base)
			return found.Fork, err
		})
	}
	return h
}

// OpenBase returns the project in dir as it is at its merge base with a ref.
func OpenBase(ctx context.Context, dir, ref string) (Root, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	base, err := repo.FindBase(ref)
	if err != nil {
		return nil, err
	}
	snapshot, err := repo.Commit(base.Fork)
	if err != nil {
		return nil, err
	}
	return snapshot, nil
}

// A gitHistory answers the questions of checks.History from a repository.
type gitHistory struct {
	repo    func() (*git.Repo, error)
	fork    func() (string, error) // the commit at which the change left its base
	answers sync.Map               // by question
}

// A question is a name and its arguments.
type question [3]string

// remember asks git each question once, so that a run sees one state and a hundred plans cost one walk.
func remember[T any](h *gitHistory, q question, ask func(*git.Repo) (T, error)) (T, error) {
	answer, _ := h.answers.LoadOrStore(q, sync.OnceValues(func() (none T, err error) {
		repo, err := h.repo()
		if err != nil {
			return none, err
		}
		return ask(repo)
	}))
	return answer.(func() (T, error))()
}

func (h *gitHistory) Head() (string, error) {
	return remember(h, question{"head"}, func(repo *git.Repo) (string, error) { return repo.Resolve("HEAD") })
}

func (h *gitHistory) Branch() (string, error) {
	return remember(h, question{"branch"}, (*git.Repo).Branch)
}

func (h *gitHistory) Changed() ([]string, error) {
	return remember(h, question{"changed"}, func(repo *git.Repo) ([]string, error) {
		fork, err := h.fork()
		if err != nil {
			return nil, err
		}
		changes, err := repo.Changes(fork)
		var paths []string
		for _, change := range changes {
			paths = append(paths, change.Path, cmp.Or(change.OldPath, change.Path))
		}
		return projectPaths(paths), err
	})
}

// projectPaths sorts paths, and drops repeats and those outside the project root.
func projectPaths(paths []string) []string {
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return strings.HasPrefix(path, "../") })
}

func (h *gitHistory) Subjects() ([]string, error) {
	head, err := h.Head()
	if err != nil {
		return nil, err
	}
	return h.subjectsUpTo(head)
}

func (h *gitHistory) subjectsUpTo(commit string) ([]string, error) {
	return remember(h, question{"subjects", commit}, func(repo *git.Repo) ([]string, error) {
		if err := h.complete(); err != nil {
			return nil, err
		}
		return repo.Subjects(commit)
	})
}

// complete fails in a shallow clone, where what is not found may yet exist.
func (h *gitHistory) complete() error {
	_, err := remember(h, question{"complete"}, func(repo *git.Repo) (bool, error) {
		return true, repo.Complete("what the history holds")
	})
	return err
}

// tips returns the commits at a branch, here and on origin. It fails if there are none.
func (h *gitHistory) tips(branch string) ([]string, error) {
	return remember(h, question{"tips", branch}, func(repo *git.Repo) ([]string, error) {
		tips, err := repo.Tips(branch)
		if err == nil && len(tips) == 0 {
			err = cmp.Or(h.complete(), checks.ErrNotInHistory)
		}
		return slices.Compact(tips), err
	})
}

func (h *gitHistory) Reached(branch, commit string) (bool, error) {
	reached, err := remember(h, question{"reached", branch}, func(repo *git.Repo) (map[string]bool, error) {
		tips, err := h.tips(branch)
		if err != nil {
			return nil, err
		}
		reached := map[string]bool{}
		for _, tip := range tips {
			ancestors, err := repo.Ancestors(tip)
			if err != nil {
				return nil, err
			}
			for _, ancestor := range ancestors {
				reached[ancestor] = true
			}
		}
		return reached, nil
	})
	if err != nil {
		return false, err
	}
	if reached[strings.ToLower(commit)] {
		return true, nil
	}
	return false, h.complete()
}

func (h *gitHistory) Texts(branch, pattern string) ([]string, error) {
	return remember(h, question{"texts", branch, pattern}, func(repo *git.Repo) ([]string, error) {
		tips, err := h.tips(branch)
		if err != nil {
			return nil, err
		}
		var texts []string
		for _, tip := range tips {
			more, err := textsAt(repo, tip, pattern)
			if err != nil {
				return nil, err
			}
			texts = append(texts, more...)
		}
		return texts, nil
	})
}

func textsAt(repo *git.Repo, commit, pattern string) ([]string, error) {
	snapshot, err := repo.Commit(commit)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	files := tree.New(snapshot, nil)
	names, err := files.Glob(tree.Ref{Path: pattern})
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(names))
	for i, name := range names {
		content, err := files.ReadFile(tree.Ref{Path: name})
		if err != nil {
			return nil, err
		}
		texts[i] = string(content)
	}
	return texts, nil
}

func (h *gitHistory) Delivered(since, commit string) ([]string, error) {
	return remember(h, question{"delivered", since, commit}, func(repo *git.Repo) ([]string, error) {
		paths, err := h.changedSince(repo, since, commit)
		if err != nil || len(paths) > 0 {
			return paths, err
		}
		// A tool that runs again after its merge records that merge as the earlier state of the branch.
		parents, err := repo.Parents(since)
		if err != nil {
			return nil, err
		}
		isMergeOfCommit := len(parents) > 1 && slices.Contains(parents[1:], strings.ToLower(commit))
		if !isMergeOfCommit {
			return nil, nil
		}
		return h.changedSince(repo, parents[0], commit)
	})
}

func (h *gitHistory) changedSince(repo *git.Repo, since, commit string) ([]string, error) {
	paths, err := repo.ChangedSince(since, commit)
	if err == nil {
		return projectPaths(paths), nil
	}
	// Where a history has crossed merges, there are several merge bases and git must pick one first.
	fork, err := repo.MergeBase(since, commit)
	if err != nil {
		return nil, cmp.Or(h.complete(), checks.ErrNotInHistory)
	}
	paths, err = repo.ChangedSince(fork, commit)
	return projectPaths(paths), err
}

func (h *gitHistory) AtBase() checks.History { return baseHistory{h} }

// A baseHistory is the history as it was before the change: on no branch, and with nothing changed.
type baseHistory struct{ *gitHistory }

func (b baseHistory) Head() (string, error)      { return b.fork() }
func (b baseHistory) Branch() (string, error)    { return "", nil }
func (b baseHistory) Changed() ([]string, error) { return nil, nil }

func (b baseHistory) Subjects() ([]string, error) {
	fork, err := b.fork()
	if err != nil {
		return nil, err
	}
	return b.subjectsUpTo(fork)
}
