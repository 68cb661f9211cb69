package github

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/validator/validator/contracts"
)

var (
	head, older = strings.Repeat("a", 40), strings.Repeat("b", 40)
	pull        = PullRequest{Number: 7, Author: User{"author"}, Head: Branch{SHA: head}}
	byComment   = contracts.Policy{ApproveByComment: true}
)

// The statements of a test are made a minute apart, in order.
const minute = "2026-03-02T12:MM:00Z"

func review(login, state, commit, body string) string {
	const format = `{"user": {"login": %q}, "state": %q, "commit_id": %q, "body": %q, "submitted_at": %q}`
	return fmt.Sprintf(format, login, state, commit, body, minute)
}

func comment(login, body string) string {
	const format = `{"user": {"login": %q}, "body": %q, "created_at": %q, "updated_at": %[3]q}`
	return fmt.Sprintf(format, login, body, minute)
}

func timelineEvent(name string) string {
	return fmt.Sprintf(`{"event": %q, "created_at": %q}`, name, minute)
}

func serve(t *testing.T, handler http.HandlerFunc) Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Client{URL: server.URL, Repository: "shop/prices", Token: "secret"}
}

// conversation answers with one statement a page, and links to the next page at nextPage.
func conversation(nextPage string, statements ...string) http.HandlerFunc {
	lists := map[string][]string{}
	for i, s := range statements {
		path := "issues/7/comments"
		if strings.Contains(s, `"state"`) {
			path = "pulls/7/reviews"
		}
		if strings.Contains(s, `"event"`) {
			path = "issues/7/timeline"
		}
		lists[path] = append(lists[path], strings.ReplaceAll(s, ":MM:", fmt.Sprintf(":%02d:", i)))
	}
	permissions := map[string]string{"writer": "write", "owner": "admin", "author": "admin", "reader": "read"}
	return func(w http.ResponseWriter, r *http.Request) {
		path := strings.TrimPrefix(r.URL.Path, "/repos/shop/prices/")
		page, _ := strconv.Atoi(r.FormValue("page"))
		items := lists[path]
		permission := permissions[strings.TrimSuffix(strings.TrimPrefix(path, "collaborators/"), "/permission")]
		switch {
		case r.Header.Get("Authorization") != "Bearer secret":
			w.WriteHeader(http.StatusUnauthorized)
		case path == "git/commits/"+head:
			fmt.Fprint(w, `{"committer": {"date": "2026-03-02T09:00:00Z"}}`)
		case permission != "":
			fmt.Fprintf(w, `{"permission": %q}`, permission)
		case page == 0:
			http.NotFound(w, r)
		case page > len(items):
			fmt.Fprint(w, "[]")
		default:
			if page < len(items) {
				w.Header().Set("Link", "<"+nextPage+`>; rel="next"`)
			}
			fmt.Fprint(w, "["+items[page-1]+"]")
		}
	}
}

func TestApprover(t *testing.T) {
	approval := review("writer", "APPROVED", head, "")
	line := "/approve " + head
	changes := review("writer", "CHANGES_REQUESTED", head, "")
	named := contracts.Policy{Approvers: []string{"@Reader", "author"}}
	for name, test := range map[string]struct {
		policy       contracts.Policy
		statements   []string
		want, reason string
	}{
		"nobody":       {reason: "from someone with write access"},
		"write access": {statements: []string{approval}, want: "writer"},
		"admin": {
			statements: []string{review("owner", "APPROVED", head, "")},
			want:       "owner",
		},
		"read access": {
			statements: []string{review("reader", "APPROVED", head, "")},
			reason:     "reader has no write access",
		},
		"a bot": {
			statements: []string{review("github-actions[bot]", "APPROVED", head, "")},
			reason:     "has no write access",
		},
		"rebased since": {
			statements: []string{approval, timelineEvent("head_ref_force_pushed")},
			reason:     "writer approved before the last push",
		},
		"retargeted since": {
			statements: []string{approval, timelineEvent("base_ref_changed")},
			reason:     "must approve again",
		},
		"given again after a rebase": {
			statements: []string{approval, timelineEvent("head_ref_force_pushed"), approval, timelineEvent("labeled")},
			want:       "writer",
		},
		"a deleted account": {
			statements: []string{`{"user": null, "state": "APPROVED", "commit_id": "` + head + `"}`},
			reason:     "needs",
		},
		"named": {
			policy:     named,
			statements: []string{review("reader", "APPROVED", head, "")},
			want:       "reader",
		},
		"not named": {
			policy:     named,
			statements: []string{approval},
			reason:     "writer is not among the approvers",
		},
		"the author, though named": {
			policy:     named,
			statements: []string{review("Author", "APPROVED", head, "")},
			reason:     "is the author",
		},
		"an older commit": {
			statements: []string{review("writer", "APPROVED", older, "")},
			reason:     "approved another commit",
		},
		"pending": {
			statements: []string{review("writer", "PENDING", head, "")},
			reason:     "needs",
		},
		"dismissed": {
			statements: []string{review("writer", "DISMISSED", head, "")},
			reason:     "dismissed",
		},
		"withdrawn on a later page": {
			statements: []string{approval, review("reader", "COMMENTED", head, ""), changes},
			reason:     "requested changes",
		},
		"given on a later page": {
			statements: []string{changes, review("reader", "APPROVED", head, ""), approval},
			want:       "writer",
		},
		"a later comment": {
			statements: []string{approval, review("writer", "COMMENTED", head, "one more thing")},
			want:       "writer",
		},
		"another's objection": {
			statements: []string{approval, review("owner", "CHANGES_REQUESTED", head, "")},
			want:       "writer",
		},

		"a comment, with no opting in": {
			statements: []string{comment("writer", line), review("writer", "COMMENTED", head, line)},
			reason:     "needs",
		},
		"the author's comment": {
			policy:     byComment,
			statements: []string{comment("author", line+" \r\nThe rule was wrong.")},
			want:       "author",
		},
		"the author's review comment": {
			policy:     byComment,
			statements: []string{review("author", "COMMENTED", head, line)},
			want:       "author",
		},
		"a pending review comment": {
			policy:     byComment,
			statements: []string{review("author", "PENDING", head, line)},
			reason:     line,
		},
		"a review from before the head": {
			policy:     byComment,
			statements: []string{review("author", "COMMENTED", older, line)},
			reason:     line,
		},
		"a stranger's comment": {
			policy:     byComment,
			statements: []string{comment("stranger", line)},
			reason:     "stranger has no write access",
		},
		"a comment on another commit": {
			policy:     byComment,
			statements: []string{comment("author", "/approve "+older)},
			reason:     line,
		},
		"a comment with a short id": {
			policy:     byComment,
			statements: []string{comment("author", line[:21])},
			reason:     line,
		},
		"a comment that only quotes": {
			policy:     byComment,
			statements: []string{comment("author", "Should I say\n"+line), comment("author", "> "+line)},
			reason:     line,
		},
		"a comment that was withdrawn": {
			policy:     byComment,
			statements: []string{comment("writer", line), changes},
			reason:     "requested changes",
		},
		"a comment after an objection": {
			policy:     byComment,
			statements: []string{changes, comment("writer", line)},
			want:       "writer",
		},
		"an edited comment": {
			policy:     byComment,
			statements: []string{strings.Replace(comment("author", line), "12:MM", "11:MM", 1)},
			reason:     "edited",
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := serve(t, conversation("?page=next", test.statements...))
			got, err := client.Approver(t.Context(), pull, test.policy)
			if got != test.want || (err == nil) != (test.reason == "") ||
				!strings.Contains(fmt.Sprint(err), test.reason) {
				t.Errorf("got %q and %v, want %q and %q", got, err, test.want, test.reason)
			}
		})
	}
}

func TestABrokenAPIIsNoApproval(t *testing.T) {
	approved := conversation("?page=next", review("writer", "APPROVED", head, ""),
		review("reader", "COMMENTED", head, ""))
	failing := func(part string, status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.String(), part) {
				approved(w, r)
				return
			}
			w.Header().Set("Link", `<?page=next>; rel="next"`)
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for reason, handler := range map[string]http.HandlerFunc{
		"502 Bad Gateway":     failing("&page=2", http.StatusBadGateway, ""),
		"pull-requests: read": failing("reviews", http.StatusForbidden, ""),
		"500":                 failing("permission", http.StatusInternalServerError, ""),
		"cannot be read":      failing("&page=2", http.StatusOK, "<html>"),
		"more than 100 pages": failing("reviews", http.StatusOK, "[]"),
		"cannot be reached":   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		got, err := serve(t, handler).Approver(t.Context(), pull, contracts.Policy{})
		if got != "" || !strings.Contains(fmt.Sprint(err), reason) {
			t.Errorf("got %q and %v, want no approval and %q", got, err, reason)
		}
	}
}

func TestTheTokenStaysWithItsHost(t *testing.T) {
	other := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("another host was asked for %s", r.URL) })
	paged := conversation(other.URL, review("reader", "COMMENTED", head, ""), review("writer", "APPROVED", head, ""))
	renamed := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if rest, moved := strings.CutPrefix(r.URL.String(), "/repos/shop/old/"); moved {
			http.Redirect(w, r, "/repos/shop/prices/"+rest, http.StatusMovedPermanently)
		} else {
			paged(w, r)
		}
	})
	renamed.Repository = "shop/old"
	if got, err := renamed.Approver(t.Context(), pull, contracts.Policy{}); got != "writer" {
		t.Errorf("got %q and %v, want writer", got, err)
	}
	redirecting := serve(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	got, err := redirecting.Approver(t.Context(), pull, contracts.Policy{})
	if got != "" || !strings.Contains(fmt.Sprint(err), "302") {
		t.Errorf("got %q and %v, want no approval", got, err)
	}
}

// answering adds fixed answers, by path, to a conversation in which writer has approved at 12:00.
func answering(answers map[string]string) http.HandlerFunc {
	approved := conversation("", review("writer", "APPROVED", head, ""))
	return func(w http.ResponseWriter, r *http.Request) {
		if answer, known := answers[r.URL.Path]; known {
			fmt.Fprint(w, answer)
		} else {
			approved(w, r)
		}
	}
}

func TestAnApprovalFromBeforeUpdateBranch(t *testing.T) {
	updated := pull
	updated.Head.Repo.FullName = "author/prices"
	pushedAt := func(clock string) string {
		return `[{"after": "` + head + `", "timestamp": "2026-03-02T` + clock + `:00Z"}]`
	}
	for name, test := range map[string]struct{ path, answer, want string }{
		"pushed before the review":       {"/repos/author/prices/activity", pushedAt("11:59"), "writer"},
		"pushed after, with an old date": {"/repos/author/prices/activity", pushedAt("12:01"), ""},
		"in a fork that cannot be seen": {
			"/repos/shop/prices/git/commits/" + head, `{"committer": {"date": "2026-03-02T12:01:00Z"}}`, "",
		},
	} {
		client := serve(t, answering(map[string]string{test.path: test.answer}))
		got, err := client.Approver(t.Context(), updated, contracts.Policy{})
		if got != test.want || got == "" && !strings.Contains(fmt.Sprint(err), "must approve again") {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, test.want)
		}
	}
}

func TestATeamApproves(t *testing.T) {
	const team = "/orgs/shop/teams/architects"
	policy := contracts.Policy{Approvers: []string{"@shop/architects"}}
	for name, test := range map[string]struct{ path, answer, want, reason string }{
		"a member":        {team + "/memberships/writer", `{"state": "active"}`, "writer", ""},
		"only invited":    {team + "/memberships/writer", `{"state": "pending"}`, "", "not among the approvers"},
		"no member":       {team, `{}`, "", "not among the approvers"},
		"the job's token": {"", "", "", "`Members: read`"},
	} {
		client := serve(t, answering(map[string]string{test.path: test.answer}))
		got, err := client.Approver(t.Context(), pull, policy)
		if got != test.want || !strings.Contains(fmt.Sprint(err), test.reason) {
			t.Errorf("%s: got %q and %v, want %q and %q", name, got, err, test.want, test.reason)
		}
	}
}

func TestTroubleThatPassesIsWaitedFor(t *testing.T) {
	for name, test := range map[string]struct {
		status int
		header http.Header
		reason string
	}{
		"a bad gateway":      {status: http.StatusBadGateway},
		"a short rate limit": {status: http.StatusForbidden, header: http.Header{"Retry-After": {"0"}}},
		"a long rate limit": {
			http.StatusForbidden,
			http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(time.Now().Unix() + 1790)}},
			"the rate limit of GitHub's API; run the job again in",
		},
		"no permission": {status: http.StatusForbidden, reason: "pull-requests: read"},
	} {
		var requests atomic.Int32
		approved := answering(nil)
		client := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if requests.Add(1) > 2 {
				approved(w, r)
				return
			}
			maps.Copy(w.Header(), test.header)
			w.WriteHeader(test.status)
		})
		_, err := client.Approver(t.Context(), pull, contracts.Policy{})
		if (err == nil) != (test.reason == "") || !strings.Contains(fmt.Sprint(err), test.reason) {
			t.Errorf("%s: got %v, want %q", name, err, test.reason)
		}
	}
}
