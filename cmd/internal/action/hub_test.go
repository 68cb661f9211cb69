package action

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/gittest"
)

const (
	token      = "ghs_tokenOfTheJob"
	repository = "shop/prices"

	contractFile = "contracts/prices.cue"
	derivedFile  = "out/prices.jsonl"
	resultFile   = "docs/domain/outbox/DOMAIN-002.result.json"
	recordFile   = "evidence/DOMAIN-002.validator-record.json"
)

// An object is JSON as GitHub writes it, spelt apart from the types that read it.
type object = map[string]any

// A hub stands in for GitHub on a loopback port: a private repository behind real git, and the REST API.
// Its main branch holds examples/railyard, before the work on DOMAIN-002.
type hub struct {
	*gittest.Repo
	t      *testing.T
	url    string
	folder string // of the project, with a slash at the end unless empty

	mutex   sync.Mutex
	answers map[string]any
	// lags holds, by path, how many more requests come before the answer is known.
	lags map[string]int
}

func newHub(t *testing.T, folder string) *hub {
	h := &hub{Repo: gittest.New(t), t: t, folder: folder, answers: map[string]any{}, lags: map[string]int{}}
	must(t, os.CopyFS(h.Path(folder), os.DirFS("../../../examples/railyard")))
	h.Remove(folder + resultFile)
	h.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	h.Commit("Start")
	git, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{
		Path: git,
		Args: []string{"http-backend"},
		Root: "/" + repository,
		Env:  []string{"GIT_PROJECT_ROOT=" + h.Path(".git"), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, isAPI := strings.CutPrefix(r.URL.Path, "/api/repos/"+repository+"/")
		h.mutex.Lock()
		answer, known := h.answers[path]
		if h.lags[path] > 0 {
			h.lags[path]--
			known = false
		}
		h.mutex.Unlock()
		switch given := strings.Join(r.Header.Values("Authorization"), ","); {
		case !isAPI && given == "Basic "+basic(token):
			backend.ServeHTTP(w, r)
		case given != "Bearer "+token:
			http.Error(w, "refused "+given, http.StatusForbidden)
		case known:
			_ = json.MarshalWrite(w, answer)
		case strings.HasSuffix(path, "s"), strings.HasSuffix(path, "timeline"): // a list
			fmt.Fprint(w, "[]")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	h.answer("collaborators/maintainer/permission", object{"permission": "write"})
	return h
}

func basic(token string) string {
	return base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	return string(content)
}

func example(t *testing.T, name string) string {
	return readFile(t, filepath.Join("../../../examples/railyard", name))
}

func (h *hub) answer(path string, value any) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.answers[path] = value
}

func (h *hub) replace(name, old, now string) {
	h.t.Helper()
	content := readFile(h.t, h.Path(h.folder+name))
	if !strings.Contains(content, old) {
		h.t.Fatalf("%s does not hold %q", name, old)
	}
	h.Write(h.folder+name, strings.Replace(content, old, now, 1))
}

func (h *hub) setPolicy(policy string) {
	h.Write(h.folder+"validator.cue", example(h.t, "validator.cue")+"policy: {"+policy+"}\n")
	h.Commit("Set the policy")
}

// doWork is the honest work on DOMAIN-002.
func (h *hub) doWork() {
	h.Write(h.folder+resultFile, example(h.t, resultFile))
	h.replace(derivedFile, "24.5", "24.50")
}

func (h *hub) doWrongWork() {
	h.doWork()
	h.replace(derivedFile, "9.95", "9.59")
}

func (h *hub) moveGoalposts() { h.replace(contractFile, "number & >0", "number") }

func (h *hub) addNote(name string) func() { return func() { h.Write("notes/"+name+".txt", name) } }

// A pull is a pull request into main.
type pull struct {
	number int
	head   string
	json   object
}

func (p *pull) branch() string { return fmt.Sprint("work-", p.number) }

// open makes a pull request with one commit for each edit, and leaves main checked out.
func (h *hub) open(number int, edits ...func()) *pull {
	p := &pull{number: number}
	lagging := h.Git("rev-parse", "main") // base.sha stays at this when main moves on
	h.Git("switch", "--quiet", "--create", p.branch(), "main")
	for i, edit := range edits {
		edit()
		p.head = h.Commit(fmt.Sprint("Work ", number, ".", i))
	}
	h.Git("switch", "--quiet", "main")
	p.json = object{
		"number": number, "user": object{"login": "author"}, "merged_at": nil, "merge_commit_sha": nil,
		"base": object{"ref": "main", "sha": lagging, "repo": object{"full_name": repository}},
		"head": object{"ref": fmt.Sprint("work-", number), "sha": p.head, "repo": object{"full_name": repository}},
	}
	h.answer(fmt.Sprint("pulls/", number), p.json)
	h.answer("commits/"+p.head+"/pulls", []object{p.json})
	h.answer("git/commits/"+p.head, object{"committer": object{"date": "2026-03-02T11:00:00Z"}})
	return p
}

func (h *hub) approve(p *pull) {
	h.answer(fmt.Sprint("pulls/", p.number, "/reviews"), []object{
		{
			"user":         object{"login": "maintainer"},
			"state":        "APPROVED",
			"commit_id":    p.head,
			"submitted_at": "2026-03-02T12:00:00Z",
		},
	})
}

// mergeOnto returns a merge of a pull request that no branch holds. extra edits what the merge commit holds.
func (h *hub) mergeOnto(base string, p *pull, extra ...func()) string {
	h.Git("switch", "--quiet", "--detach", base)
	h.Git("merge", "--quiet", "--no-ff", "--no-commit", p.head)
	for _, edit := range extra {
		edit()
	}
	merge := h.Commit("Merge")
	h.Git("switch", "--quiet", "main")
	return merge
}

// land merges a pull request into main with one of GitHub's three buttons.
func (h *hub) land(p *pull, method string) {
	switch method {
	case "merge":
		h.Git("merge", "--quiet", "--no-ff", "--no-edit", p.head)
	case "squash":
		h.Git("merge", "--quiet", "--squash", p.head)
		h.Commit("Squash")
	case "rebase":
		h.Git("cherry-pick", "main.."+p.head)
	}
	h.markMerged(p)
}

func (h *hub) markMerged(p *pull) {
	commit := h.Git("rev-parse", "main")
	h.mutex.Lock()
	p.json["merged_at"] = "2026-03-02T13:00:00Z"
	p.json["merge_commit_sha"] = commit
	h.mutex.Unlock()
	h.answer("commits/"+commit+"/pulls", []object{p.json})
}

// checkOut does what actions/checkout does by default.
func (h *hub) checkOut(commit string) *gittest.Repo {
	clone := gittest.New(h.t)
	clone.Git("fetch", "--quiet", "--depth=1", "file://"+h.Dir, commit+":refs/remotes/pull/merge")
	clone.Git("switch", "--quiet", "--detach", commit)
	clone.Git("remote", "add", "origin", h.url+"/"+repository)
	return clone
}
