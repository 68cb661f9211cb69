contracts: [{contract: "contracts/orders.cue"}]
