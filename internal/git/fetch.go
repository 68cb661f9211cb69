package git

import (
	"strconv"
	"strings"

	"github.com/validator/validator/reports"
)

// A FetchRequest says what to fetch.
type FetchRequest struct {
	Remote   string   // a name or URL
	Refspecs []string // refspecs or full commit ids
	// Depth is how many commits of each ref a shallow clone gets; 0 is the whole history.
	// A complete clone is never made shallow.
	Depth int
	// Env holds extra NAME=value variables, such as a token in GIT_CONFIG_VALUE_0.
	// Their values appear in no argument list and no error.
	Env []string
}

// Fetch is the only call that writes to the repository. It fetches no tags or submodules.
func (r *Repo) Fetch(request FetchRequest) error {
	shallow, err := r.Shallow()
	if err != nil {
		return err
	}
	args := []string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules",
		"--no-auto-maintenance", "--no-write-fetch-head",
	}
	if shallow && request.Depth > 0 {
		args = append(args, "--depth="+strconv.Itoa(request.Depth))
	} else if shallow {
		args = append(args, "--unshallow")
	}
	args = append(args, "--end-of-options", request.Remote)
	args = append(args, request.Refspecs...)
	c := r.git.with(request.Env...).call(args...)
	err = c.Run()
	said := redact(c.stderr.String(), request.Env)
	c.stderr.Reset()
	c.stderr.WriteString(said)
	return c.explain(err)
}

// redact hides each word of a value on its own, since a server may echo a token without its header.
func redact(text string, env []string) string {
	const shortestSecret = 6
	for _, variable := range env {
		_, value, _ := strings.Cut(variable, "=")
		for word := range strings.FieldsSeq(value) {
			if len(word) >= shortestSecret {
				text = strings.ReplaceAll(text, word, reports.Redacted)
			}
		}
	}
	return text
}

// Origin returns the address of the remote origin, or "" if there is none.
func (r *Repo) Origin() (string, error) {
	address, _, err := r.git.ask("config", "--get", "remote.origin.url")
	return address, err
}
