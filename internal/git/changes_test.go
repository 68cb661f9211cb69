package git_test

import (
	"os"
	"strings"
	"testing"

	"github.com/validator/validator/internal/gittest"
)

func TestChanges(t *testing.T) {
	type repo = *gittest.Repo
	crlf := strings.ReplaceAll(poem, "\n", "\r\n")
	tests := map[string]struct {
		base, edit func(repo)
		want       string
		unlikeGit  bool // git would commit another tree
	}{
		"nothing": {
			edit: func(repo) {},
		},
		"committed, staged, unstaged and untracked": {
			edit: func(r repo) {
				r.Write("c", "c\n")
				r.Commit("c")
				r.Write("dir.s", "s\n")
				r.Git("add", "dir.s")
				r.Write("a", poem+"seven\n")
				r.Write("dir0", "u")
				r.Remove("dir/b")
			},
			want: "modified a +1 -0; added c +1 -0; added dir.s +1 -0; deleted dir/b +0 -1; added dir0 +1 -0",
		},
		"odd names": {
			edit: func(r repo) {
				r.Remove("a")
				r.Write("é 日本.txt", poem+"x\n")
				r.Write("--help", "h\n")
				r.Write(":(top)\t\"*\n", "q\n")
			},
			want: "added --help +1 -0; added :(top)\t\"*\n +1 -0; renamed a>é 日本.txt +1 -0",
		},
		"mode": {
			edit: func(r repo) { r.Chmod("a", 0o755) },
			want: "modified a +0 -0",
		},
		"mode not kept": {
			edit: func(r repo) {
				r.Git("config", "core.fileMode", "false")
				r.Chmod("a", 0o755)
			},
		},
		"link for file": {
			edit: func(r repo) { r.Link("a", "dir/b") },
			want: "modified a +1 -6",
		},
		"links not kept": {
			base: func(r repo) { r.Link("l", "a") },
			edit: func(r repo) {
				r.Git("config", "core.symlinks", "false")
				recheckout(r, "l")
			},
		},
		"folder for file": {
			edit: func(r repo) {
				r.Remove("a")
				r.Write("a/x", "x\n")
			},
			want: "deleted a +0 -6; added a/x +1 -0",
		},
		"file for folder": {
			edit: func(r repo) {
				r.Remove("dir")
				r.Write("dir", "x\n")
			},
			want: "added dir +1 -0; deleted dir/b +0 -1",
		},
		"link for folder": {
			edit: func(r repo) {
				r.Write(".git/x/b", "b\n")
				r.Link("dir", ".git/x")
			},
			want: "added dir +1 -0; deleted dir/b +0 -1",
		},
		"ignored": {
			edit: func(r repo) {
				r.Write(".gitignore", "a\nlog\n")
				r.Write("log", "l")
				r.Write("a", "")
			},
			want: "added .gitignore +2 -0; modified a +0 -6",
		},
		"ignore file that hides itself": {
			edit: func(r repo) {
				r.Write("dir/.gitignore", "*\n")
				r.Write("dir/conftest.py", "x")
				r.Write(".venv/.gitignore", "*\n")
			},
			want:      "added dir/.gitignore +1 -0",
			unlikeGit: true,
		},
		"assume unchanged": {
			edit: func(r repo) {
				r.Git("update-index", "--assume-unchanged", "a")
				r.Write("a", "")
			},
			want:      "modified a +0 -6",
			unlikeGit: true,
		},
		"skip worktree": {
			edit: func(r repo) {
				r.Git("update-index", "--skip-worktree", "a", "dir/b")
				r.Write("a", "")
				r.Remove("dir/b")
			},
			want:      "modified a +0 -6; deleted dir/b +0 -1",
			unlikeGit: true,
		},
		"sparse checkout": {
			edit: func(r repo) {
				r.Git("sparse-checkout", "set", "--sparse-index", "other")
				r.Write("a", "")
			},
			want: "modified a +0 -6",
		},
		"same size and time": {
			edit: func(r repo) {
				r.Git("config", "core.trustctime", "false")
				written := must(os.Stat(r.Path("a"))).ModTime()
				r.Write("a", strings.Replace(poem, "one", "ONE", 1))
				check(t, os.Chtimes(r.Path("a"), written, written))
			},
			want:      "modified a +1 -1",
			unlikeGit: true,
		},
		"binary attribute": {
			base: func(r repo) { r.Write(".gitattributes", "* binary\n") },
			edit: func(r repo) { r.Write("a", poem+"x\ny\n") },
			want: "modified a +2 -0",
		},
		"NUL byte": {
			edit: func(r repo) { r.Write("a", "\x00\n"+poem+"x\n") },
			want: "modified a +2 -0",
		},
		"CRLF checkout": {
			edit: func(r repo) {
				r.Git("config", "core.autocrlf", "true")
				recheckout(r, "a")
			},
		},
		"CRLF checkout edited": {
			edit: func(r repo) {
				r.Git("config", "core.autocrlf", "true")
				r.Write("a", crlf+"x\r\n")
				r.Write("n\"\n", "n\r\n")
			},
			want: "modified a +1 -0; added n\"\n +1 -0",
		},
		"CRLF stored": {
			base: func(r repo) { r.Write("a", crlf) },
			edit: func(r repo) {
				r.Git("config", "core.autocrlf", "true")
				r.Write("a", crlf+"x\r\n")
			},
			want: "modified a +1 -0",
		},
		"CRLF as an edit": {
			edit: func(r repo) { r.Write("a", crlf) },
			want: "modified a +6 -6",
		},
		"CRLF by attribute": {
			base: func(r repo) { r.Write(".gitattributes", "a eol=crlf\n") },
			edit: func(r repo) { recheckout(r, "a") },
		},
		"committed edit that an attribute would undo": {
			edit: func(r repo) {
				r.Write("a", strings.Replace(poem, "\n", "\r\n", 1))
				r.Commit("edit")
				r.Write(".gitattributes", "a text eol=crlf\n")
				recheckout(r, "a")
			},
			want:      "added .gitattributes +1 -0; modified a +1 -1",
			unlikeGit: true,
		},
		"UTF-16 checkout": {
			base: func(r repo) {
				r.Write(".gitattributes", "w working-tree-encoding=UTF-16LE\n")
				r.Write("w", "a\x00\n\x00")
			},
			edit: func(r repo) { r.Write("w", "a\x00\n\x00b\x00\n\x00") },
			want: "modified w +1 -0",
		},
		"ident checkout": {
			base: func(r repo) {
				r.Write(".gitattributes", "a ident\n")
				r.Write("a", "$Id$\n")
			},
			edit: func(r repo) { recheckout(r, "a") },
		},
		"edit inside an ident": {
			base: func(r repo) {
				r.Write(".gitattributes", "a ident\n")
				r.Write("a", "$Id$\r\n")
			},
			edit:      func(r repo) { r.Write("a", "$Id: hidden() $\r\n") },
			want:      "modified a +1 -1",
			unlikeGit: true,
		},
		"LFS checkout": {
			base: func(r repo) {
				r.Write(".gitattributes", "a filter=lfs\n")
				r.Write("a", pointerTo(poem))
			},
			edit: func(r repo) {
				r.Git("config", "filter.lfs.clean", "git-lfs clean -- %f")
				r.Write("a", poem)
			},
			unlikeGit: true,
		},
		"submodule not checked out": {
			base: addSubmodule,
			edit: func(r repo) {
				r.Remove("sub")
				check(t, os.Mkdir(r.Path("sub"), 0o777))
			},
		},
		"submodule untouched": {
			base: addSubmodule,
			edit: func(repo) {},
		},
		"submodule edited": {
			base:      addSubmodule,
			edit:      func(r repo) { r.Write("sub/s", "edit") },
			want:      "modified sub +1 -1",
			unlikeGit: true,
		},
		"submodule moved": {
			base:      addSubmodule,
			edit:      func(r repo) { r.Git("-C", "sub", "commit", "--allow-empty", "-m", "on") },
			want:      "modified sub +1 -1",
			unlikeGit: true,
		},
	}
	for name, test := range tests {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(name+"/"+format, func(t *testing.T) {
				r := gittest.New(t, "--object-format="+format)
				r.Write("a", poem)
				r.Write("dir/b", "b\n")
				if test.base != nil {
					test.base(r)
				}
				base := r.Commit("base")
				test.edit(r)
				before := r.State()
				repo := open(t, r.Dir)
				same(t, summary(must(repo.Changes(base))), test.want)
				id := must(repo.WorkTreeID(nil))
				same(t, r.State(), before)
				if !test.unlikeGit {
					same(t, id, r.Git("rev-parse", r.Commit("edit")+"^{tree}"))
					same(t, must(repo.WorkTreeID(nil)), id)
				}
			})
		}
	}
}
