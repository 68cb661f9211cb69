package github

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/contracts"
)

// A statement is a review or a comment.
type statement struct {
	User User   `json:"user"`
	Body string `json:"body"`
	// A review has these.
	State       string    `json:"state"`
	Commit      string    `json:"commit_id"`
	SubmittedAt time.Time `json:"submitted_at"`
	// A comment has these.
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

func (s statement) madeAt() time.Time {
	if s.State == "" {
		return s.CreatedAt
	}
	return s.SubmittedAt
}

func (s statement) startsWith(line string) bool {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(s.Body), "\n")
	return strings.TrimSpace(firstLine) == line
}

// approvingLine names the whole commit, since an author can make another with the same short id.
func approvingLine(commit string) string { return "/approve " + commit }

// Approver returns who has approved the head commit of a pull request under a policy, or else why nobody has.
func (c Client) Approver(ctx context.Context, pull PullRequest, policy contracts.Policy) (string, error) {
	statements, err := c.statements(ctx, pull.Number, policy.ApproveByComment)
	if err != nil {
		return "", err
	}
	var lastChange time.Time
	if len(statements) > 0 {
		lastChange, err = c.lastChange(ctx, pull)
		if err != nil {
			return "", err
		}
	}
	objections := objectionsTo(statements, pull, lastChange, policy)
	var reasons []string
	for _, login := range slices.Sorted(maps.Keys(objections)) {
		objection := objections[login]
		if objection == "" {
			objection, err = c.objectionToRole(ctx, login, policy.Approvers)
			if err != nil {
				return "", err
			}
		}
		if objection == "" {
			return login, nil
		}
		reasons = append(reasons, login+" "+objection)
	}
	return "", errors.New(strings.Join(append([]string{wanted(pull, policy)}, reasons...), "; "))
}

// statements returns what was said on a pull request, oldest first.
func (c Client) statements(ctx context.Context, number int, withComments bool) ([]statement, error) {
	var comments []statement
	reviews, err := list[statement](ctx, c, c.inRepository("pulls/%d/reviews", number))
	if err == nil && withComments {
		comments, err = list[statement](ctx, c, c.inRepository("issues/%d/comments", number))
	}
	all := slices.Concat(comments, reviews) // within one second, a request for changes has the last word
	slices.SortStableFunc(all, func(a, b statement) int { return a.madeAt().Compare(b.madeAt()) })
	return all, err
}

// objectionsTo holds, for each person who took a stand, why the last one is no approval, or "" if it is.
func objectionsTo(
	statements []statement, pull PullRequest, lastChange time.Time, policy contracts.Policy,
) map[string]string {
	objections := map[string]string{}
	for _, s := range statements {
		login := s.User.Login
		hasLine := policy.ApproveByComment && s.startsWith(approvingLine(pull.Head.SHA))
		isReviewOfHead := s.Commit == pull.Head.SHA
		isComment := s.State == ""
		approves := s.State == "APPROVED" && isReviewOfHead ||
			s.State == "COMMENTED" && isReviewOfHead && hasLine ||
			isComment && s.UpdatedAt.Equal(s.CreatedAt) && hasLine
		objection, spoke := objections[login]
		hasApproved := spoke && objection == ""
		switch {
		case login == "": // the account was deleted
		case s.State == "CHANGES_REQUESTED":
			objections[login] = "has requested changes"
		case s.State == "DISMISSED":
			objections[login] = "had a review dismissed"
		case s.State == "APPROVED" && strings.EqualFold(login, pull.Author.Login):
			objections[login] = "is the author"
		case approves && !s.madeAt().After(lastChange):
			objections[login] = "approved before the last push or change of base branch, and must approve again"
		case approves:
			objections[login] = ""
		case hasApproved: // a later remark withdraws nothing
		case s.State == "APPROVED":
			objections[login] = fmt.Sprintf("approved another commit, %.12s", s.Commit)
		case isComment && hasLine: // anyone with write access can edit a comment
			objections[login] = "has an approving comment that was edited, and must write a new one"
		}
	}
	return objections
}

// wanted says what would approve a pull request.
func wanted(pull PullRequest, policy contracts.Policy) string {
	who := "someone with write access"
	if len(policy.Approvers) > 0 {
		who = strings.Join(policy.Approvers, " or ")
	}
	text := fmt.Sprintf("pull request %d needs an approving review of %.12s from %s", pull.Number, pull.Head.SHA, who)
	if policy.ApproveByComment {
		return text + ", or their review comment `" + approvingLine(pull.Head.SHA) + "`"
	}
	return text + ", other than its author"
}
