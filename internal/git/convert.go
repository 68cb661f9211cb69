package git

// convert gives the files that differ from the index the id that git would store them under.
func (d *disk) convert(files []*workFile) error {
	var differing []*workFile
	for _, file := range files {
		if file.rawID != "" && file.rawID != file.staged.id && file.mode != modeLink {
			differing = append(differing, file)
		}
	}
	if len(differing) == 0 {
		return nil
	}
	scratch, err := d.repo.newScratch(d.settings.autoCRLF)
	if err != nil {
		return err
	}
	defer scratch.remove()
	attributesOf, err := scratch.reader.attributes(pathsOf(differing))
	if err != nil {
		return err
	}
	var text, rewritten []*workFile
	for _, file := range differing {
		has := attributesOf[file.path]
		filtered := d.settings.filters[has["filter"]]
		if filtered && has["filter"] == lfsFilter {
			if err := d.repo.pointTo(file); err != nil {
				return err
			}
			continue
		}
		// Only the filter could say what git would store, so the stamp is all there is to go by.
		if filtered && file.stamp.suggestsUntouched(file.recorded, d.indexWritten) {
			file.id = file.staged.id
			continue
		}
		encoded := has["working-tree-encoding"] != ""
		if file.hasCR || encoded {
			text = append(text, file)
		}
		forcesLineEnds := has["eol"] == "crlf" || has["text"] == "set"
		checkoutRewrites := encoded || has["ident"] != "" || file.hasCR && forcesLineEnds
		if file.staged.id != "" && checkoutRewrites {
			rewritten = append(rewritten, file)
		}
	}
	if err := scratch.normalize(text); err != nil {
		return err
	}
	return d.repo.keepUntouched(scratch, rewritten)
}

// normalize has git apply its rules for line ends and encodings, which depend on what the index holds.
func (s *scratch) normalize(files []*workFile) error {
	if len(files) == 0 {
		return nil
	}
	if err := s.override("-ident"); err != nil {
		return err
	}
	var staged []entry
	for _, file := range files {
		if file.staged.id != "" {
			staged = append(staged, entry{path: file.path, mode: modeFile, id: file.staged.id})
		}
	}
	if err := s.reader.stage(staged); err != nil {
		return err
	}
	paths := nulTerminated(pathsOf(files))
	if _, err := s.reader.output(paths, "update-index", "-z", "--add", "--info-only", "--stdin"); err != nil {
		return err
	}
	records, err := s.reader.records("", "ls-files", "-z", "--stage")
	byPath := filesByPath(files)
	for _, record := range records {
		converted := parseStaged(record)
		if file := byPath[converted.path]; file != nil {
			file.id = converted.id
		}
	}
	return err
}

// keepUntouched gives the staged id back to each file that is exactly what a checkout writes.
// Converting there and back can lose bytes, and with them a committed edit.
func (r *Repo) keepUntouched(s *scratch, files []*workFile) error {
	if err := s.override(""); err != nil {
		return err
	}
	for _, file := range files {
		if file.id == file.staged.id {
			continue
		}
		hash := r.format.hasher("blob", file.size)
		checkout := s.reader.call("cat-file", "--filters", "--path="+file.path, file.staged.id)
		checkout.Stdout = hash
		if err := checkout.Run(); err != nil {
			return checkout.explain(err)
		}
		if sum(hash) == file.rawID {
			file.id = file.staged.id
		}
	}
	return nil
}
