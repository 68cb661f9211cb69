package action

import (
	"strings"
	"testing"

	"github.com/validator/validator/reports"
)

const approved = "approved by maintainer"

func TestApprovalOfAPullRequest(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.moveGoalposts)
	j := h.pullJob("pull_request_review", p)
	j.run().is(reports.HumanReview, "pull request 1 needs an approving review")
	h.approve(p)
	j.run().is(reports.Pass, approved)
	h.pushJob("work-1", p.head).run().is(reports.Pass, approved)

	offline := j.with()
	offline.env["GITHUB_API_URL"] = ""
	offline.run().is(reports.HumanReview, "cannot be reached")

	h.answer("pulls/1", h.open(2, h.addNote("a")).json)
	j.run().is(reports.HumanReview, "has moved on")

	wrong := h.open(3, h.moveGoalposts, h.doWrongWork)
	h.approve(wrong)
	h.pullJob("pull_request", wrong).run().is(reports.Fail)
}

func TestTheBaseNamesTheApprovers(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	h.setPolicy(`approvers: ["architect"]`)
	p := h.open(1, func() { h.replace("validator.cue", `approvers: ["architect"]`, `approvers: ["maintainer"]`) })
	h.approve(p)
	h.pullJob("pull_request", p).run().is(reports.HumanReview, "maintainer is not among the approvers")
}

func TestALoneMaintainerApprovesByComment(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	h.answer("collaborators/author/permission", object{"permission": "admin"})
	comment := func(p *pull, path string) {
		h.answer(path, []object{
			{
				"user":         object{"login": "author"},
				"state":        "COMMENTED",
				"commit_id":    p.head,
				"submitted_at": "2026-03-02T12:00:00Z",
				"body":         "/approve " + p.head,
			},
		})
	}
	optIn := h.open(1, func() { h.setPolicy("approve_by_comment: true") })
	comment(optIn, "pulls/1/reviews")
	h.pullJob("pull_request_review", optIn).run().is(reports.HumanReview)

	h.land(optIn, "merge")
	p := h.open(2, h.moveGoalposts)
	h.pullJob("pull_request", p).run().is(reports.HumanReview, "/approve "+p.head)
	comment(p, "pulls/2/reviews")
	h.pullJob("pull_request_review", p).run().is(reports.Pass, "approved by author")
}

func TestTheMergeQueueInheritsApproval(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	tip := h.Git("rev-parse", "main")
	p := h.open(1, h.moveGoalposts)
	ahead := h.open(2, h.addNote("a"))
	entry := h.mergeOnto(tip, ahead)
	group := h.mergeOnto(entry, p)
	h.queueJob(p, entry, group).run().is(reports.HumanReview, "needs an approving review")
	h.approve(p)
	h.queueJob(p, entry, group).run().is(reports.Pass, approved).hasBase(entry)

	h.queueJob(p, tip, group).run().is(reports.HumanReview, "holds other changes than pull request 1")
	smuggling := h.mergeOnto(entry, p, func() { h.replace(contractFile, `=~"^[0-9]{5}$"`, "string") })
	h.queueJob(p, entry, smuggling).run().is(reports.HumanReview, "holds other changes than pull request 1")
	h.queueJob(p, entry, group).in(h.checkOut(entry)).run().is(reports.Blocked, "the checkout is at")
}

func TestThePushAfterAMergeInheritsApproval(t *testing.T) {
	t.Parallel()
	for _, method := range []string{"merge", "squash", "rebase"} {
		h := newHub(t, "")
		p := h.open(1, h.moveGoalposts, h.addNote("a"))
		next := h.open(2, h.addNote("b"), h.addNote("c"))
		h.replace(contractFile, `version:     "1"`, `version:     "2"`) // so that the file has to be merged
		before := h.Commit("Move on")
		h.land(p, method)
		h.pushJob("main", before).run().is(reports.HumanReview, "needs an approving review")
		h.approve(p)
		h.pushJob("main", before).run().is(reports.Pass, approved)

		h.land(next, method)
		h.pushJob("main", before).run().is(reports.HumanReview, "pull request 2 needs")
		h.approve(next)
		h.pushJob("main", before).run().is(reports.Pass, approved)
	}
}

func TestAPushCannotBorrowApproval(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		push   func(*hub, *pull)
		reason string
	}{
		"of a pull request that is still open": {func(h *hub, p *pull) {
			h.Git("merge", "--quiet", p.head)
		}, "pushed directly"},
		"for a commit after the merge": {func(h *hub, p *pull) {
			h.land(p, "merge")
			h.moveGoalposts()
			h.answer("commits/"+h.Commit("Merge pull request #1")+"/pulls", []object{p.json})
		}, "pushed directly"},
		"for a commit before the merge": {func(h *hub, p *pull) {
			h.moveGoalposts()
			h.Commit("Loosen the contract")
			h.land(p, "merge")
		}, "pushed directly"},
		"for an edit in the merge": {func(h *hub, p *pull) {
			h.Git("merge", "--quiet", h.mergeOnto("main", p, h.moveGoalposts))
			h.markMerged(p)
		}, "holds other changes"},
		"of a pull request into another branch": {func(h *hub, p *pull) {
			p.json["base"].(object)["ref"] = "sandbox"
			h.land(p, "merge")
		}, "pushed directly"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, "")
			before := h.Git("rev-parse", "main")
			p := h.open(1, func() { h.replace(contractFile, `version:     "1"`, `version:     "2"`) })
			h.approve(p)
			test.push(h, p)
			h.pushJob("main", before).run().is(reports.HumanReview, test.reason)
		})
	}
}

func TestThePullRequestOfAFreshMergeIsWaitedFor(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	before := h.Git("rev-parse", "main")
	p := h.open(1, h.moveGoalposts)
	h.approve(p)
	h.land(p, "squash")
	h.lags["commits/"+h.Git("rev-parse", "main")+"/pulls"] = 3
	h.pushJob("main", before).run().is(reports.Pass, approved)
}

func TestTheSummarySaysWhatToPress(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, h.moveGoalposts)
	waiting := h.pullJob("pull_request", p).run().is(reports.HumanReview)
	h.approve(p)
	reviewed := h.pullJob("pull_request_review", p).run().is(reports.Pass)
	for _, o := range []*outcome{waiting, reviewed} {
		if !strings.Contains(o.summary, "**Re-run jobs**") {
			t.Errorf("the summary names no button:\n%s", o.summary)
		}
	}
}
