-- Version 6 of the database. This file never changes: a later version is the next numbered file.

-- The webhooks that this node has yet to deliver.
CREATE TABLE webhooks (
  number INTEGER PRIMARY KEY,
  match TEXT NOT NULL,     -- Its id.
  ended INTEGER NOT NULL,  -- Or else it started.
  due_at INTEGER NOT NULL, -- In milliseconds since 1970.
  failures INTEGER NOT NULL DEFAULT 0,
  object TEXT NOT NULL,
  UNIQUE (match, ended)
) STRICT;

CREATE INDEX webhooks_by_due_time ON webhooks (due_at);
