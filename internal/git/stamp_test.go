package git_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/validator/validator/internal/gittest"
)

// postdateIndex makes the index newer than every file, so that its stamps are believed.
func postdateIndex(t *testing.T, r *gittest.Repo) {
	written := time.Now().Add(time.Hour)
	check(t, os.Chtimes(r.Path(".git/index"), written, written))
}

// editInDisguise changes a file's content and keeps its size, inode and time.
func editInDisguise(t *testing.T, r *gittest.Repo, name string) {
	written := must(os.Stat(r.Path(name))).ModTime()
	time.Sleep(20 * time.Millisecond) // a tick of the file system's clock
	r.Write(name, strings.Replace(poem, "one", "ONE", 1))
	check(t, os.Chtimes(r.Path(name), written, written))
}

func TestNoStampHidesAnEdit(t *testing.T) {
	preparations := map[string][]string{
		"nothing":          {"status"},
		"no ctime":         {"config", "core.trustctime", "false"},
		"minimal stat":     {"config", "core.checkStat", "minimal"},
		"assume unchanged": {"update-index", "--assume-unchanged", "a"},
		"skip worktree":    {"update-index", "--skip-worktree", "a"},
		"index version 4":  {"update-index", "--index-version=4"},
		"split index":      {"update-index", "--split-index"},
	}
	for name, command := range preparations {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t)
			r.Write("a", poem)
			past := time.Now().Add(-time.Hour)
			check(t, os.Chtimes(r.Path("a"), past, past))
			base := r.Commit("base")
			r.Git(command...)
			editInDisguise(t, r, "a")
			r.Git("status") // writes the index again
			postdateIndex(t, r)
			same(t, summary(must(open(t, r.Dir).Changes(base))), "modified a +1 -1")
		})
	}
}

// A clean filter that is then removed leaves an entry whose stamp fits a file that its content does not.
// So this shows when the file is read.
func TestAStampIsBelievedOnlyIfTheIndexIsNewer(t *testing.T) {
	r := gittest.New(t)
	r.Write("a", poem)
	r.Write(".git/info/attributes", "a filter=upper\n")
	r.Git("config", "filter.upper.clean", "tr a-z A-Z")
	base := r.Commit("base")
	r.Remove(".git/info/attributes")

	postdateIndex(t, r)
	same(t, summary(must(open(t, r.Dir).Changes(base))), "")
	written := must(os.Stat(r.Path("a"))).ModTime()
	check(t, os.Chtimes(r.Path(".git/index"), written, written))
	same(t, summary(must(open(t, r.Dir).Changes(base))), "modified a +6 -6")
}

func TestAStagedEditInsideAnIdentIsSeen(t *testing.T) {
	r := gittest.New(t)
	r.Write(".gitattributes", "a ident\n")
	r.Write("a", "$Id$\n")
	base := r.Commit("base")
	r.Write("a", "$Id: hidden() $\n")
	r.Git("add", "a")
	postdateIndex(t, r)
	same(t, summary(must(open(t, r.Dir).Changes(base))), "modified a +1 -1")
}
