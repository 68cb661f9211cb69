package git_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/internal/gittest"
)

// withSubmodules returns a repository whose project, app, has the submodule lib, which has the submodule deep.
func withSubmodules(t *testing.T) (r, lib *gittest.Repo, base string) {
	deep := gittest.New(t)
	deep.Write("d", "d\n")
	deep.Commit("deep")
	origin := gittest.New(t)
	origin.Write("l", poem)
	origin.AddSubmodule("deep", deep)
	origin.Commit("lib")
	r = gittest.New(t)
	r.Write("app/a", "a\n")
	lib = r.AddSubmodule("app/lib", origin)
	return r, lib, r.Commit("base")
}

func TestChangesInsideASubmodule(t *testing.T) {
	type repo = *gittest.Repo
	const elsewhere = "1234567890123456789012345678901234567890"
	tests := map[string]struct {
		edit   func(r, lib repo)
		from   string // the base, if empty
		want   string
		opaque bool
	}{
		"committed, uncommitted and nested": {
			edit: func(_, lib repo) {
				lib.Git("mv", "l", "m")
				lib.Commit("move")
				lib.Write("new", "n\n")
				lib.Write("deep/d", "edit\n")
			},
			want: "modified lib/deep +1 -1; modified lib/deep/d +1 -1; renamed lib/l>lib/m +0 -0; added lib/new +1 -0",
		},
		"another commit with the same files": {
			edit: func(_, lib repo) { lib.Commit("empty") },
		},
		"added": {
			edit: func(r, _ repo) {
				r.Git("rm", "--cached", "app/lib")
				r.Git("commit", "--message=without")
			},
			from: "HEAD",
			want: "added lib/.gitmodules +3 -0; added lib/deep +1 -0; added lib/deep/d +1 -0; added lib/l +6 -0",
		},
		"deleted": {
			edit: func(r, _ repo) { r.Git("rm", "app/lib") },
			want: "deleted lib/.gitmodules +0 -3; deleted lib/deep +0 -1; " +
				"deleted lib/deep/d +0 -1; deleted lib/l +0 -6",
		},
		"moved": {
			edit: func(r, lib repo) {
				lib.Git("rm", "deep", "l")
				lib.Write("k", "k\n")
				lib.Git("rm", "--force", ".gitmodules")
				lib.Commit("flat")
				r.Commit("flat")
				r.Git("mv", "app/lib", "app/other")
			},
			from: "HEAD",
			want: "renamed lib/k>other/k +0 -0",
		},
		"deleted, with its repository": {
			edit: func(r, _ repo) {
				r.Git("rm", "app/lib")
				r.Remove(".git/modules")
			},
			opaque: true,
		},
		"not checked out": {
			edit: func(r, _ repo) {
				r.Git("submodule", "deinit", "app/lib")
				r.Git("update-index", "--cacheinfo", "160000,"+elsewhere+",app/lib")
			},
			opaque: true,
		},
		"old commit is missing": {
			edit: func(r, _ repo) {
				r.Git("update-index", "--cacheinfo", "160000,"+elsewhere+",app/lib")
				r.Git("commit", "--message=elsewhere")
			},
			from:   "HEAD",
			opaque: true,
		},
		"nested one is not checked out": {
			edit: func(_, lib repo) {
				lib.Git("submodule", "deinit", "deep")
				lib.Git("update-index", "--cacheinfo", "160000,"+elsewhere+",deep")
			},
			want:   "modified lib/deep +1 -1",
			opaque: true,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, lib, from := withSubmodules(t)
			test.edit(r, lib)
			if test.from != "" {
				from = test.from
			}
			before := r.State()
			changes := must(open(t, r.Path("app")).Changes(from))
			same(t, r.State(), before)
			submodule := changes[len(changes)-1] // after ../.gitmodules
			same(t, submodule.Submodule, true)
			same(t, summary(submodule.Inside), test.want)
			same(t, submodule.Opaque, test.opaque)
		})
	}
}

func TestSnapshotShowsSubmodulesThatAreCheckedOut(t *testing.T) {
	r, lib, base := withSubmodules(t)
	lib.Write("l", "edit\n")
	lib.Commit("edit")
	repo := open(t, r.Path("app"))
	files := must(repo.Commit(base))
	defer files.Close()
	check(t, fstest.TestFS(files, "a", "lib/l", "lib/deep/d"))
	same(t, string(must(fs.ReadFile(files, "lib/l"))), poem)

	whole := must(repo.WholeCommit(base))
	defer whole.Close()
	check(t, fstest.TestFS(whole, ".gitmodules", "app/lib/deep/d"))

	r.Git("submodule", "deinit", "--force", "app/lib")
	bare := must(repo.Commit(base))
	defer bare.Close()
	same(t, len(must(bare.ReadDir("lib"))), 0)
}

func TestBetweenLooksInsideSubmodules(t *testing.T) {
	r, lib, base := withSubmodules(t)
	lib.Write("l", "edit\n")
	lib.Write("new", "")
	lib.Commit("edit")
	r.Remove("app/a")
	r.Write("outside", "")
	same(t, must(open(t, r.Path("app")).Between(base, r.Commit("next"))), []string{"a", "lib", "lib/l", "lib/new"})
}

func TestAnErrorInASubmoduleNamesTheWholePath(t *testing.T) {
	r, lib, _ := withSubmodules(t)
	check(t, os.Remove(lib.Path("deep/.git")))
	_, err := open(t, r.Path("app")).WorkTree()
	wantProblem(t, err, "lib/deep: the submodule is not checked out", "git submodule update")
}
