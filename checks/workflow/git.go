package workflow

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/reports"
)

// gitDoc ends the documentation of each check that asks git.
const gitDoc = " Outside git, and where a shallow clone cannot tell, the rule is blocked." + placeDoc

// fullID keeps names such as HEAD, which prove nothing, from standing for a commit.
var fullID = regexp.MustCompile(`^(?i:[0-9a-f]{40}|[0-9a-f]{64})$`)

// overHistory is overItems for a check that asks git.
func overHistory[T any](required []string, judge func(*pass, []T) error) func(*checks.Pass) error {
	return overItems(required, func(p *pass, items []T) error {
		if p.History == nil {
			return checks.ErrNoHistory()
		}
		return judge(p, items)
	})
}

// lacksBranch blocks an item on a branch that the clone does not have.
func (p *pass) lacksBranch(at place, branch string) {
	at.Key = branch
	at.Message = ""
	at.Hint = "fetch the branch; if it was merged and deleted, name the branch that it went into"
	p.Report(reports.OutcomeBlocked, p.violation(at, "this clone has no such branch, of its own or on origin"))
}

// GitAncestor reports each commit that has not reached its branch.
var GitAncestor = &checks.Check{
	ID:    "git_ancestor",
	Title: "every commit has reached its branch",
	Fix:   "merge the commit into the branch, or correct the record of it",
	Doc: "Each item has a `commit`, by its full id, and a `branch`. The commit must be the tip or an ancestor of " +
		"that branch, in this clone or on origin. A tag is no branch. A branch that the clone lacks blocks the " +
		"item." + gitDoc,
	Args: []string{"items"},
	Run:  overHistory([]string{"commit", "branch"}, gitAncestor),
}

type merge struct {
	place
	Commit string `json:"commit"`
	Branch string `json:"branch"`
}

func gitAncestor(p *pass, merges []merge) error {
	for _, m := range merges {
		reached, err := p.History.Reached(m.Branch, m.Commit)
		switch {
		case errors.Is(err, checks.ErrNotInHistory):
			p.lacksBranch(m.place, m.Branch)
		case err != nil:
			return err
		case !reached:
			p.mismatch(m.place, "a commit that is on "+m.Branch, m.Commit)
		}
	}
	return nil
}

// GitDelivered reports each commit that changed nothing that counts.
var GitDelivered = &checks.Check{
	ID:    "git_delivered",
	Title: "every delivery changed something",
	Fix:   "record the commit that holds the work",
	Doc: "Each item has the full ids `commit` and `since`. From their merge base, the commit must have changed a " +
		"path of the project that is not among or beneath those in `besides`. If `since` is the merge of that " +
		"commit, its first parent is taken. An id that the repository lacks is a violation." + gitDoc,
	Args: []string{"items"},
	Run:  overHistory([]string{"commit", "since"}, gitDelivered),
}

type delivery struct {
	place
	Commit  string   `json:"commit"`
	Since   string   `json:"since"`
	Besides []string `json:"besides"`
}

func gitDelivered(p *pass, deliveries []delivery) error {
	paths := make([][]string, len(deliveries))
	faults := make([]error, len(deliveries))
	// Each answer takes a run of git. The faults are taken in order below, and History ends with the run.
	_ = parallel.Each(context.Background(), len(deliveries), func(_, i int) error {
		d := deliveries[i]
		faults[i] = checks.ErrNotInHistory
		if fullID.MatchString(d.Since) && fullID.MatchString(d.Commit) {
			paths[i], faults[i] = p.History.Delivered(d.Since, d.Commit)
		}
		return nil
	})
	for i, d := range deliveries {
		span := d.Since + "..." + d.Commit
		switch {
		case errors.Is(faults[i], checks.ErrNotInHistory):
			p.mismatch(d.place, "two related commits of this repository", span)
		case faults[i] != nil:
			return faults[i]
		case len(paths[i]) == 0:
			p.mismatch(d.place, "a change", "none in "+span)
		case !slices.ContainsFunc(paths[i], func(path string) bool { return !covers(d.Besides, path) }):
			p.mismatch(d.place, "a change outside "+strings.Join(d.Besides, ", "), "none in "+span)
		}
	}
	return nil
}

// GitPublished reports each text that a branch does not hold.
var GitPublished = &checks.Check{
	ID:    "git_published",
	Title: "every record is on its branch",
	Fix:   "merge the record into the branch",
	Doc: "Each item has a `branch`, a pattern `files` and a `text`. At the tip of that branch, in this clone or on " +
		"origin, one of those files must hold the text. A branch that the clone lacks blocks the item." + gitDoc,
	Args: []string{"items"},
	Run:  overHistory([]string{"branch", "files", "text"}, gitPublished),
}

type publication struct {
	place
	Branch string `json:"branch"`
	Files  string `json:"files"`
	Text   string `json:"text"`
}

func gitPublished(p *pass, publications []publication) error {
	for _, item := range publications {
		holdsText := func(text string) bool { return strings.Contains(text, item.Text) }
		texts, err := p.History.Texts(item.Branch, item.Files)
		switch {
		case errors.Is(err, checks.ErrNotInHistory):
			p.lacksBranch(item.place, item.Branch)
		case err != nil:
			return err
		case item.Text == "" || !slices.ContainsFunc(texts, holdsText):
			p.mismatch(item.place, "a value that "+item.Files+" holds on "+item.Branch, item.Text)
		}
	}
	return nil
}

// GitSubjectsLack reports each commit whose subject holds a forbidden text.
var GitSubjectsLack = &checks.Check{
	ID:    "git_subjects_lack",
	Title: "no commit has a forbidden subject",
	Fix:   "take the commits listed out of the history",
	Doc: "Each item has `texts`. The subject of the head commit or an ancestor that holds one of them is a " +
		"violation." + gitDoc,
	Args: []string{"items"},
	Run:  overHistory([]string{"texts"}, gitSubjectsLack),
}

type ban struct {
	place
	Texts []string `json:"texts"`
}

func gitSubjectsLack(p *pass, bans []ban) error {
	subjects, err := p.History.Subjects()
	for _, b := range bans {
		for _, subject := range subjects {
			if slices.ContainsFunc(b.Texts, func(text string) bool { return strings.Contains(subject, text) }) {
				p.mismatch(b.place, "no such commit", subject)
			}
		}
	}
	return err
}
