contract_id: "checklist"
version:     "1"
description: "A Markdown checklist, whose open boxes may be bound to tests, commands and contracts."

format:   "checklist"
criteria: "*"
