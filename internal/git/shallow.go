package git

const shallowHint = "fetch the history: `git fetch --unshallow origin " +
	"'+refs/heads/*:refs/remotes/origin/*'`, or `fetch-depth: 0` in actions/checkout"

// lacking returns the error for history that is not there, with the fix for a shallow clone if this is one.
func (r *Repo) lacking(hint, format string, args ...any) error {
	shallow, err := r.Shallow()
	switch {
	case err != nil:
		return err
	case shallow:
		return problemf(format+" in this shallow clone", args...).WithHint(shallowHint)
	default:
		return problemf(format, args...).WithHint(hint)
	}
}

// Shallow reports whether the clone lacks part of its history.
func (r *Repo) Shallow() (bool, error) {
	answer, err := r.git.line("rev-parse", "--is-shallow-repository")
	return answer == "true", err
}

// Complete returns an error, with the fix, if the clone lacks part of its history. what says what is needed.
func (r *Repo) Complete(what string) error {
	shallow, err := r.Shallow()
	if shallow {
		return problemf("this shallow clone cannot tell %s", what).WithHint(shallowHint)
	}
	return err
}
