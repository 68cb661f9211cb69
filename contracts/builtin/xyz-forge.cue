import "github.com/validator/validator/contracts/xyzforge"

xyzforge

contract_id: "xyz-forge"
version:     "1"
description: "XYZ Forge's marathon plans, relays, receipts and claims."

detect: [
	"MARATHON.yaml",
	"PROJECT/*/*/MARATHON.yaml",
	"marathon-system/*/RELAY.md",
	"phases/*/RELAY.md",
	".xyz/receipts/*.json",
	".tick/events/*.jsonl",
]
