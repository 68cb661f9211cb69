package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// objectionToRole returns why a person may not approve, or "". approvers holds accounts, and teams as org/team.
func (c Client) objectionToRole(ctx context.Context, login string, approvers []string) (string, error) {
	if len(approvers) == 0 {
		return c.objectionToAccess(ctx, login)
	}
	objection := "is not among the approvers"
	for _, approver := range approvers {
		approver = strings.TrimPrefix(approver, "@")
		if strings.EqualFold(approver, login) {
			return "", nil
		}
		organization, team, isTeam := strings.Cut(approver, "/")
		if !isTeam {
			continue
		}
		isMember, err := c.isMember(ctx, organization, team, login)
		switch {
		case isMember:
			return "", nil
		case errors.Is(err, errNotFound), errors.Is(err, errForbidden):
			objection = fmt.Sprintf("may be in the team %s, but the token cannot see that team: check its name, "+
				"and set the input `token` to one with the organization permission `Members: read`, "+
				"which GITHUB_TOKEN never has", approver)
		case err != nil:
			return "", err
		}
	}
	return objection, nil
}

// isMember reports whether a person is in a team. It is an error if the token cannot see the team.
func (c Client) isMember(ctx context.Context, organization, team, login string) (bool, error) {
	type membership struct {
		State string `json:"state"` // "pending" until an invitation is accepted
	}
	teamPath := "orgs/" + url.PathEscape(organization) + "/teams/" + url.PathEscape(team)
	member, err := get[membership](ctx, c, teamPath+"/memberships/"+url.PathEscape(login))
	if errors.Is(err, errNotFound) {
		// GitHub answers the same for a stranger to the team as for a team that the token cannot see.
		_, err = get[struct{}](ctx, c, teamPath)
	}
	return member.State == "active", err
}

func (c Client) objectionToAccess(ctx context.Context, login string) (string, error) {
	type access struct {
		Permission string `json:"permission"`
	}
	granted, err := get[access](ctx, c, c.inRepository("collaborators/%s/permission", url.PathEscape(login)))
	switch {
	case err != nil && !errors.Is(err, errNotFound):
		return "", err
	case granted.Permission == "admin" || granted.Permission == "write":
		return "", nil
	default:
		return "has no write access", nil
	}
}
