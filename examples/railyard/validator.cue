// Railyard's layout is found with no configuration. These contracts are run as well.
contracts: [
	{contract: "contracts/prices.cue"},
	{contract: "contracts/owned-ticket.cue", files: ["docs/*/inbox/*.md"]},
]
