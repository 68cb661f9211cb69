import "github.com/validator/validator/contracts/runwield"

runwield

contract_id: "runwield"
version:     "1"
description: "RunWield's plans and epics, and what git proves of their delivery."

// Many projects have this folder. Only RunWield's front matter has these fields.
detect: ["docs/plans/**/*.md"]
detect_text: #"\A\x{FEFF}?\s*---[ \t\r]*\n(?:(?:[^-\n].*|-[^-\n].*)?\n)*?(?:planId:|classification: *["']?(?:PLANNED_CHANGE|QUICK_FIX|PROJECT|FEATURE)\b)"#
