package git

// FetchLFS fetches the LFS objects of a commit, if the clone holds any LFS object at all. One that holds none was
// checked out without them on purpose. env is as in a FetchRequest.
func (r *Repo) FetchLFS(remote, commit string, env []string) error {
	commit, err := r.Resolve(commit)
	if err != nil {
		return err
	}
	settings, err := r.settings()
	if err != nil || !r.lfsStore(settings).inUse() {
		return err
	}
	c := r.git.with(env...).call("lfs", "fetch", remote, commit)
	err = c.Run()
	said := redact(c.stderr.String(), env)
	c.stderr.Reset()
	c.stderr.WriteString(said)
	return c.explain(err)
}
