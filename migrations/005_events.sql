-- This file never changes: a later version of the database is the next numbered file.

-- What a match is grouped under.
ALTER TABLE matches ADD COLUMN event INTEGER; -- rp_event_key
ALTER TABLE matches ADD COLUMN room TEXT;     -- Its code.

CREATE INDEX matches_by_event ON matches (event, dated) WHERE event IS NOT NULL;
CREATE INDEX matches_by_room ON matches (room, dated) WHERE room IS NOT NULL;

-- Players whom a studio's tickets vouch for.
CREATE TABLE subjects (
  player TEXT PRIMARY KEY,
  subject TEXT NOT NULL, -- The studio's own id for them.
  name TEXT NOT NULL     -- As their last ticket gave it. Theirs here may differ.
) STRICT, WITHOUT ROWID;

-- API tokens. Rows are only added, so that a cluster's nodes agree: a name's newest row holds.
CREATE TABLE tokens (
  hash TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  made_at INTEGER NOT NULL, -- In microseconds since 1970.
  revokes INTEGER NOT NULL  -- It stands for no token, and only ends the one before.
) STRICT, WITHOUT ROWID;

CREATE VIEW valid_tokens AS SELECT * FROM tokens AS own WHERE NOT revokes AND NOT EXISTS (
  SELECT 1 FROM tokens WHERE name = own.name AND (made_at, hash) > (own.made_at, own.hash));

CREATE INDEX tokens_by_name ON tokens (name, made_at);

CREATE TRIGGER token_is_news AFTER INSERT ON tokens
BEGIN INSERT INTO news VALUES ('token', new.hash, 0); END;
