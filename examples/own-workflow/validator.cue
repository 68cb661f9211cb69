contracts: [{contract: "contracts/changes.cue"}]
