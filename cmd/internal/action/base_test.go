package action

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/validator/validator/reports"
)

func TestPullRequestTakesTheTipOfItsBaseBranch(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.doWork)
	h.moveGoalposts() // someone else's change, which a diff from base.sha would take in
	tip := h.Commit("Loosen the contract")
	for _, event := range []string{"pull_request", "pull_request_review"} {
		j := h.pullJob(event, p)
		j.run().is(reports.Pass).hasBase(tip)
		if j.clone.Git("rev-parse", "--is-shallow-repository") != "true" {
			t.Error("the whole history was fetched")
		}
	}
	h.pullJob("pull_request", p).in(h.checkOut(p.head)).run().is(reports.Pass).hasBase(tip)
	h.pullJob("pull_request", p).in(h.checkOut(tip)).run().is(reports.Blocked, "neither the head")
}

func TestAnAuthorsOwnMergeSetsNoTerms(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	tip := h.Git("rev-parse", "main")
	loose := h.open(1, h.moveGoalposts)
	p := h.open(2, h.addNote("a"))
	h.approve(p)
	for _, merge := range []string{h.mergeOnto(loose.head, p), h.mergeOnto("main", p, h.moveGoalposts)} {
		h.pullJob("pull_request", p).in(h.checkOut(merge)).run().is(reports.Blocked, "neither the head")
	}

	merging := h.open(3, func() {
		h.Git("merge", "--quiet", loose.head)
		h.Git("merge", "--quiet", "--no-ff", "--no-commit", p.head)
	})
	h.pullJob("pull_request", merging).in(h.checkOut(merging.head)).run().is(reports.HumanReview).hasBase(tip)
}

func TestPrivilegedEvents(t *testing.T) {
	t.Parallel()
	for _, event := range []string{"pull_request_target", "issue_comment"} {
		h := newHub(t, "")
		ran := filepath.Join(t.TempDir(), "ran")
		h.setPolicy(`commands: unit: {run: ["git", "init", ` + strconv.Quote(ran) + `]}`)
		p := h.open(1, h.doWrongWork)
		h.privilegedJob(event, p).run().is(reports.Blocked, "neither the head")
		h.privilegedJob(event, p).with("PATHS=.").run().is(reports.Blocked, "neither the head")
		h.privilegedJob(event, p).with("BASE=main").run().is(reports.Blocked, "neither the head")
		atHead := h.privilegedJob(event, p).in(h.checkOut(p.head))
		atHead.run().is(reports.Fail, "9.59", "nothing shows that the command ran")
		h.privilegedJob(event, p).in(h.checkOut(h.mergeOnto("main", p))).run().is(reports.Fail, "9.59")
		if _, err := os.Stat(ran); err == nil {
			t.Fatal("a command ran under", event)
		}
		h.pullJob("pull_request", p).run().is(reports.Fail)
		_, err := os.Stat(ran)
		must(t, err)
	}
}

func TestAForkSetsNoTerms(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.doWork)
	p.json["head"].(object)["repo"] = object{"full_name": "stranger/prices"}
	j := h.privilegedJob("pull_request_target", p).in(h.checkOut(p.head))
	j.run().is(reports.Pass)
	j.clone.Git("remote", "set-url", "origin", h.url+"/Stranger/prices.git")
	j.run().is(reports.Blocked, "the fork stranger/prices")
}

func TestPush(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	start := h.Git("rev-parse", "main")
	zeros := strings.Repeat("0", len(start))
	h.pushJob("main", zeros).run().is(reports.Blocked, "creates the default branch")

	p := h.open(1, h.moveGoalposts, h.addNote("a"))
	for _, before := range []string{zeros, h.Git("rev-parse", p.head+"^")} {
		h.pushJob("work-1", before).run().is(reports.HumanReview).hasBase(start)
	}

	h.doWork()
	h.Commit("Work")
	h.Commit("Nothing")
	h.pushJob("main", start).run().is(reports.Pass, "DOMAIN-002").hasBase(start)
	h.pushJob("main", start).in(h.checkOut(start)).run().is(reports.Blocked, "the checkout is at")

	dropped := h.Git("rev-parse", "main")
	h.Git("reset", "--quiet", "--hard", start)
	forced := h.pushJob("main", dropped)
	forced.run().is(reports.Blocked, "does not build on its base")
	forced.payload["forced"] = true
	forced.run().is(reports.Blocked, "force push")
	forced.payload["deleted"] = true
	forced.run().is(reports.Blocked, "deletes")
	h.pushJob("main", strings.Repeat("1", len(start))).run().is(reports.Blocked, "cannot be fetched")
	h.pushJob("main", "HEAD").run().is(reports.Blocked, "where a commit belongs")
}

func TestOtherEventsTakeTheDefaultBranch(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	tip := h.Git("rev-parse", "main")
	p := h.open(1, h.moveGoalposts)
	h.job("workflow_dispatch", "refs/heads/main", tip, object{}).run().is(reports.Pass).hasBase(tip)
	h.job("workflow_dispatch", "refs/heads/work-1", p.head, object{}).run().is(reports.HumanReview).hasBase(tip)
	h.job("push", "refs/tags/main", p.head, object{"before": p.head}).run().is(reports.HumanReview).hasBase(tip)
	comment := h.job("issue_comment", "refs/heads/main", tip, object{"issue": object{"number": 7}})
	comment.run().is(reports.Blocked, "not about a pull request")
}

func TestNamedBase(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	start := h.Git("rev-parse", "main")
	h.Git("branch", "release")
	h.moveGoalposts()
	h.Commit("Loosen the contract")
	j := h.pullJob("pull_request", h.open(1, h.addNote("a")))
	for _, base := range []string{start, "release", "origin/release"} {
		j.with("BASE=" + base).run().is(reports.HumanReview).hasBase(start)
	}
	j.with("BASE=HEAD~1").run().is(reports.Blocked, "name a branch")
	j.with("BASE=relaese").run().is(reports.Blocked, "relaese")
}

func TestFetchCredentials(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.doWork)
	expired := h.pullJob("pull_request", p).with("TOKEN=ghs_expiredToken")
	expired.run().is(reports.Blocked, "cannot be fetched", "fetch-depth: 0")

	persisted := h.pullJob("pull_request", p)
	persisted.clone.Git("config", "http."+h.url+"/.extraheader", "AUTHORIZATION: basic "+basic("of the checkout"))
	persisted.run().is(reports.Pass)

	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the token reached another server")
		}
		http.NotFound(w, r)
	}))
	defer other.Close()
	elsewhere := h.pullJob("pull_request", p)
	elsewhere.clone.Git("remote", "set-url", "origin", other.URL+"/"+repository)
	elsewhere.run().is(reports.Blocked, "cannot be fetched")

	complete := h.Clone()
	complete.Git("switch", "--quiet", "--detach", p.head)
	complete.Git("remote", "set-url", "origin", other.URL+"/"+repository)
	h.pullJob("pull_request", p).in(complete).run().is(reports.Pass)
}

func TestARetargetedPullRequestIsNotJudgedByItsOldBase(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	stacked := h.open(1, h.moveGoalposts)
	p := h.open(2, func() { h.Git("merge", "--quiet", stacked.head) }, h.addNote("a"))
	staleMerge := h.mergeOnto(stacked.head, p)
	retargeted := h.job("pull_request", "refs/pull/2/merge", staleMerge, object{"pull_request": p.json})
	retargeted.run().is(reports.Blocked, "the base branch has changed", "--allow-empty")

	// The event of the run from before the change still names the old base.
	earlier := maps.Clone(p.json)
	earlier["base"] = object{"ref": "work-1"}
	old := h.job("pull_request", "refs/pull/2/merge", staleMerge, object{"pull_request": earlier})
	old.run().is(reports.Pass).hasBase(stacked.head)
	old.env["GITHUB_RUN_ATTEMPT"] = "2"
	old.run().is(reports.Blocked, "the base branch has changed")
	old.env["GITHUB_API_URL"] = ""
	old.run().is(reports.Blocked, "must look up the base branch")
}

func TestAMergeIntoAnOldCommitGetsTodaysTerms(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.addNote("a"))
	j := h.pullJob("pull_request", p)
	h.setPolicy(`protected: ["notes/**"]`)
	j.run().is(reports.HumanReview, "notes/a.txt").hasBase(h.Git("rev-parse", "main"))
}

func TestTheTestMergeOfAnEarlierHead(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	stale := h.mergeOnto("main", h.open(1, h.addNote("a")))
	j := h.job("pull_request", "refs/pull/2/merge", stale, object{"pull_request": h.open(2, h.addNote("b")).json})
	j.run().is(reports.Blocked, "that of an earlier head")
}

func TestAWorkspaceWithAnotherOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a folder away, as the runner of a container job does")
	}
	h := newHub(t, "")
	j := h.pullJob("pull_request", h.open(1, h.doWork))
	const nobody = 65534
	must(t, os.Chown(j.clone.Dir, nobody, nobody))
	env := maps.Clone(j.env)
	env["GITHUB_ACTIONS"] = "true"
	env["GITHUB_WORKSPACE"] = j.clone.Dir
	if o := j.start(env, nil); o.report.Verdict != reports.Blocked {
		t.Fatalf("git does not mind the owner:\n%s", o.log)
	}
	setenv := func(name, value string) error {
		t.Setenv(name, value)
		env[name] = value
		return nil
	}
	j.start(env, setenv).is(reports.Pass)
}
