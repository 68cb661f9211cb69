package git_test

import (
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

func withSecret(t *testing.T) (r *gittest.Repo, base string) {
	r = gittest.New(t)
	r.Git("config", "filter.crypt.clean", "tr a-z n-za-m")
	r.Git("config", "filter.crypt.smudge", "tr a-z n-za-m")
	r.Write(".gitattributes", "*.secret filter=crypt\n*.big filter=lfs\n")
	r.Write("a.secret", poem)
	return r, r.Commit("base")
}

func TestAnUntouchedFilteredFileIsUnchanged(t *testing.T) {
	r, base := withSecret(t)
	recheckout(r, "a.secret")
	same(t, summary(must(open(t, r.Dir).Changes(base))), "")
	same(t, must(open(t, r.Dir).WorkTreeID(nil)), r.Git("rev-parse", "HEAD^{tree}"))

	editInDisguise(t, r, "a.secret")
	postdateIndex(t, r)
	same(t, summary(must(open(t, r.Dir).Changes(base))), "modified a.secret +6 -6")
}

func TestFiltered(t *testing.T) {
	tests := map[string]struct {
		edit func(*gittest.Repo)
		want map[string]bool
	}{
		"edited, added and plain": {
			edit: func(r *gittest.Repo) {
				r.Write("a.secret", "edit\n")
				r.Write("b.secret", "new\n")
				r.Write("c.big", "large\n")
				r.Write("d", "plain\n")
			},
			want: map[string]bool{"a.secret": true, "b.secret": true, "c.big": false, "d": false},
		},
		"only by the old commit": {
			edit: func(r *gittest.Repo) {
				r.Remove(".gitattributes")
				r.Write("a.secret", "edit\n")
			},
			want: map[string]bool{".gitattributes": false, "a.secret": true},
		},
		"only by its old name": {
			edit: func(r *gittest.Repo) {
				r.Write("plain", r.Git("cat-file", "blob", "HEAD:a.secret")+"\n")
				r.Remove("a.secret")
			},
			want: map[string]bool{"plain": true},
		},
		"only by the user's own attributes": {
			edit: func(r *gittest.Repo) {
				r.Write(".git/info/attributes", "mine filter=crypt\n")
				r.Write("mine", "new\n")
			},
			want: map[string]bool{"mine": true},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			r, base := withSecret(t)
			test.edit(r)
			got := map[string]bool{}
			for _, change := range must(open(t, r.Dir).Changes(base)) {
				got[change.Path] = change.Filtered
			}
			same(t, got, test.want)
		})
	}
}

func TestSnapshotShowsLFSContentThatIsWhole(t *testing.T) {
	r := gittest.New(t)
	r.TrackWithLFS("*.csv")
	for _, name := range []string{"whole", "missing", "damaged"} {
		r.Write(name+".csv", name)
	}
	r.Write("fixture.txt", pointerTo("whole"))
	base := r.Commit("base")
	same(t, summary(must(open(t, r.Dir).Changes(base))), "")
	stored := func(content string) string {
		digest := reports.Digest([]byte(content))
		return ".git/lfs/objects/" + digest[:2] + "/" + digest[2:4] + "/" + digest
	}
	check(t, os.Remove(r.Path(stored("missing"))))
	check(t, os.Remove(r.Path(stored("damaged"))))
	r.Write(stored("damaged"), "DAMAGED")

	files := must(open(t, r.Dir).Commit(base))
	defer files.Close()
	check(t, fstest.TestFS(files, "whole.csv"))
	want := map[string]string{
		"whole.csv":   "whole",
		"missing.csv": pointerTo("missing"),
		"damaged.csv": pointerTo("damaged"),
		"fixture.txt": pointerTo("whole"),
	}
	for name, content := range want {
		same(t, string(must(fs.ReadFile(files, name))), content)
		same(t, must(files.Stat(name)).Size(), int64(len(content)))
	}
}
