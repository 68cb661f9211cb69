package reports

import (
	"errors"
	"maps"
	"slices"
)

// A ShardPart is a Part as a shard's report stores it.
type ShardPart struct {
	PartFacts
	// Entries is what the shard found in its own share of the work. A merge adds these up.
	Entries []Entry `json:"entries"`
	// Common is what it found besides. Every shard reads all input, so the others find this too.
	Common []Entry `json:"common_entries,omitempty"`
}

// forMerging returns the part as a shard's report stores it.
func (p *Part) forMerging() ShardPart {
	stored := ShardPart{PartFacts: p.PartFacts}
	for _, entry := range p.Tally.Entries() {
		if entry.Share {
			entry.Share = false
			stored.Entries = append(stored.Entries, entry)
		} else {
			stored.Common = append(stored.Common, entry)
		}
	}
	return stored
}

// withoutRepeats returns the common entries of one part of all shards, each once.
func withoutRepeats(shards [][]ShardPart, part int) ([]Entry, error) {
	var entries []Entry
	seen := map[string]bool{}
	for _, shard := range shards {
		for _, entry := range shard[part].Common {
			text, err := Encode(&entry)
			if err != nil {
				return nil, err
			}
			if !seen[string(text)] {
				seen[string(text)] = true
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}

// MergeShards adds up the parts of all shards of one run, which list the same parts in the same order.
func MergeShards(shards [][]ShardPart) ([]*Part, error) {
	var parts []*Part
	for n, shard := range shards {
		if n > 0 && len(shard) != len(parts) {
			return nil, errors.New("the shards ran different contracts")
		}
		for i, stored := range shard {
			if n == 0 {
				parts = append(parts, NewPart(stored.ContractID, stored.ContractVersion))
				parts[i].WarningsAsErrors = stored.WarningsAsErrors
				parts[i].Artifacts = map[string]Summary{}
			}
			if err := parts[i].merge(stored); err != nil {
				return nil, err
			}
		}
	}
	for i, part := range parts {
		common, err := withoutRepeats(shards, i)
		if err != nil {
			return nil, err
		}
		part.Tally.Merge(common...)
	}
	return parts, nil
}

func (p *Part) merge(stored ShardPart) error {
	if stored.ContractID != p.ContractID || stored.ContractVersion != p.ContractVersion ||
		stored.WarningsAsErrors != p.WarningsAsErrors {
		return errors.New("the shards ran different contracts")
	}
	maps.Copy(p.Artifacts, stored.Artifacts)
	p.Notes = append(p.Notes, stored.Notes...)
	p.TablesLeftOut = stored.TablesLeftOut // every shard lists the same tables
	for _, command := range stored.Commands {
		if !slices.Contains(p.Commands, command) {
			p.Commands = append(p.Commands, command)
		}
	}
	if len(stored.References) > len(p.References) {
		p.References = stored.References // every shard counts all records
	}
	p.Tally.Merge(stored.Entries...)
	switch {
	case stored.Reconciliation == nil:
		return nil
	case p.Reconciliation == nil:
		first := *stored.Reconciliation
		first.Fields = slices.Clone(first.Fields)
		p.Reconciliation = &first
		return nil
	default:
		return p.Reconciliation.merge(stored.Reconciliation)
	}
}
