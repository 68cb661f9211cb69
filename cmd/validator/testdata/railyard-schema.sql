-- The tables of Railyard's workflow database, version 2.
CREATE TABLE domain_epic (
  id INTEGER PRIMARY KEY AUTOINCREMENT, epic_id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, status TEXT NOT NULL, priority TEXT NOT NULL, source TEXT, summary TEXT,
  blocked_by_epic_ids_json TEXT NOT NULL DEFAULT '[]', blocked_by_external_json TEXT NOT NULL DEFAULT '[]', preferred_entrypoints_json TEXT NOT NULL DEFAULT '[]',
  done_definition_json TEXT NOT NULL DEFAULT '[]', notes_json TEXT NOT NULL DEFAULT '[]',
  linked_ticket_id TEXT, completed_at TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL);
CREATE TABLE domain_ticket (
  id INTEGER PRIMARY KEY AUTOINCREMENT, ticket_id TEXT NOT NULL UNIQUE, epic_id TEXT NOT NULL, task_mode TEXT NOT NULL, task_type TEXT, priority TEXT NOT NULL,
  inbox_path TEXT NOT NULL, outbox_path TEXT, status TEXT NOT NULL, next_actor TEXT NOT NULL, runner_result TEXT, review_result TEXT,
  supersedes_ticket_id TEXT, parent_ticket_id TEXT, summary TEXT, claimed_by TEXT, claimed_at TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL);
CREATE TABLE system_epic (
  id INTEGER PRIMARY KEY AUTOINCREMENT, epic_id TEXT NOT NULL UNIQUE, title TEXT NOT NULL, status TEXT NOT NULL, priority TEXT NOT NULL, source TEXT, summary TEXT,
  blocked_by_epic_ids_json TEXT NOT NULL DEFAULT '[]', blocked_by_external_json TEXT NOT NULL DEFAULT '[]', preferred_entrypoints_json TEXT NOT NULL DEFAULT '[]',
  done_definition_json TEXT NOT NULL DEFAULT '[]', notes_json TEXT NOT NULL DEFAULT '[]',
  linked_ticket_id TEXT, completed_at TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL);
CREATE TABLE system_ticket (
  id INTEGER PRIMARY KEY AUTOINCREMENT, ticket_id TEXT NOT NULL UNIQUE, epic_id TEXT NOT NULL, task_mode TEXT NOT NULL, task_type TEXT, priority TEXT NOT NULL,
  inbox_path TEXT NOT NULL, outbox_path TEXT, status TEXT NOT NULL, next_actor TEXT NOT NULL, runner_result TEXT, review_result TEXT,
  supersedes_ticket_id TEXT, parent_ticket_id TEXT, summary TEXT, claimed_by TEXT, claimed_at TEXT, created_at TEXT NOT NULL, updated_at TEXT NOT NULL);
CREATE TABLE workflow_event (
  id INTEGER PRIMARY KEY AUTOINCREMENT, lane TEXT NOT NULL, object_type TEXT NOT NULL, object_id TEXT NOT NULL, actor TEXT, action TEXT NOT NULL,
  from_status TEXT, to_status TEXT, payload_json TEXT NOT NULL DEFAULT '{}', created_at TEXT NOT NULL);
CREATE TABLE schema_version (component TEXT PRIMARY KEY, version INTEGER NOT NULL, updated_at TEXT NOT NULL);
INSERT INTO schema_version VALUES ('railyard', 2, '2026-01-01 00:00:00');
