contracts: [{contract: "contracts/invoices.cue"}]
