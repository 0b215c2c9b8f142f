-- Version 1 of the database. This file never changes: a later version is the next numbered file.
-- Times are in seconds since 1970 unless they say otherwise.

-- One row.
CREATE TABLE server (
  seed BLOB NOT NULL,           -- The secret that the server's key is made from.
  upload_bytes INTEGER NOT NULL -- The size of all uploaded replays.
) STRICT;

-- Games ------------------------------------------------------------------------------------------

CREATE TABLE builds (
  hash TEXT PRIMARY KEY,
  wasm BLOB NOT NULL
) STRICT;

-- Each rules version that was ever installed.
CREATE TABLE editions (
  key INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  fingerprint TEXT NOT NULL, -- Of the native module that was last accepted.
  description TEXT NOT NULL, -- Its object in /api/games.
  UNIQUE (name, version)
) STRICT;

-- Players ----------------------------------------------------------------------------------------

CREATE TABLE names (
  name TEXT PRIMARY KEY, -- Folded.
  owner BLOB,            -- A public key; NULL if the name was banned before anyone took it.
  banned INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX banned_owners ON names (owner) WHERE banned;

-- Matches ----------------------------------------------------------------------------------------

-- Those whose end is public. A match that is in no list has a negative key, so that the keys in
-- cursors do not betray it by a gap.
CREATE TABLE matches (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  edition INTEGER NOT NULL REFERENCES editions,
  dated INTEGER NOT NULL, -- When it started or, for an upload, arrived.
  size INTEGER NOT NULL,  -- Of the replay.
  ticks INTEGER NOT NULL,
  digest TEXT,            -- Of a replay that came as a file.
  object TEXT NOT NULL    -- As the API gives it.
) STRICT;

CREATE INDEX matches_by_edition ON matches (edition, dated);
CREATE INDEX matches_by_digest ON matches (digest) WHERE digest IS NOT NULL;

CREATE TRIGGER upload_added AFTER INSERT ON matches WHEN new.key < 0 AND new.digest IS NOT NULL
BEGIN
  UPDATE server SET upload_bytes = upload_bytes + new.size;
END;

CREATE TRIGGER match_removed AFTER DELETE ON matches
BEGIN
  UPDATE server SET upload_bytes = upload_bytes - old.size
    WHERE old.key < 0 AND old.digest IS NOT NULL;
  DELETE FROM ranks WHERE match = old.key;
END;

-- Replays, live or ended, in pieces: one grows, and is read from any offset, at no cost in its size.
CREATE TABLE parts (
  match INTEGER NOT NULL,
  start INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (match, start)
) STRICT;

-- The keys whose parts belong to no match. A large replay is written and removed over many short
-- transactions, and is noted here meanwhile.
CREATE TABLE strays (match INTEGER PRIMARY KEY) STRICT;

-- Matches that are being played, or whose end is still behind its delay.
CREATE TABLE live (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  edition INTEGER NOT NULL REFERENCES editions,
  rankable INTEGER NOT NULL,
  delay INTEGER NOT NULL, -- In seconds.
  tick INTEGER NOT NULL,
  reached_at INTEGER NOT NULL, -- When it got to that tick, in microseconds since 1970.
  object TEXT NOT NULL,        -- As last shown.
  ending TEXT,                 -- Its final object.
  resumed_tick INTEGER NOT NULL DEFAULT 0,
  stalls INTEGER NOT NULL DEFAULT 0, -- Restarts since it last advanced.
  crashes INTEGER NOT NULL DEFAULT 0 -- Of the server, while it ran this match.
) STRICT;

-- A row for each commit, with what every live match gained. Emptied into `parts` now and then.
CREATE TABLE journal (
  written_at INTEGER NOT NULL, -- In microseconds since 1970.
  entries BLOB NOT NULL
) STRICT;

-- Search -----------------------------------------------------------------------------------------

-- A listed match stands on a shelf of each facet, and on one for each player. Every shelf is kept
-- in all three orders, so a page is a merge of the first rows of a few shelves.
CREATE TABLE shelves (
  key INTEGER PRIMARY KEY,
  facet INTEGER NOT NULL, -- rp_facet
  label ANY NOT NULL,
  size INTEGER NOT NULL,
  UNIQUE (facet, label)
) STRICT;

CREATE TABLE listings (
  shelf INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  match INTEGER NOT NULL,
  score INTEGER NOT NULL,
  ticks INTEGER NOT NULL,
  kind INTEGER NOT NULL, -- The match's shelf of that facet.
  names TEXT,            -- On the facets `all` and `kind`: loosely folded, each on a line.
  PRIMARY KEY (shelf, started_at, match)
) STRICT, WITHOUT ROWID;

CREATE INDEX listings_by_score ON listings (shelf, score, match, ticks, kind, names);
CREATE INDEX listings_by_ticks ON listings (shelf, ticks, match, score, kind, names);

-- Every ending of each player's loosely folded name: a part of a name begins one of them.
CREATE TABLE suffixes (
  suffix TEXT NOT NULL,
  shelf INTEGER NOT NULL,
  PRIMARY KEY (suffix, shelf)
) STRICT, WITHOUT ROWID;

-- Leaderboards -----------------------------------------------------------------------------------

-- Every result that counts, so that the next best can take a deleted one's place.
CREATE TABLE ranks (
  edition INTEGER NOT NULL,
  mode TEXT NOT NULL,
  player TEXT NOT NULL,  -- Folded.
  cost INTEGER NOT NULL, -- The score, negated if the highest wins.
  match INTEGER NOT NULL,
  name TEXT NOT NULL,
  score INTEGER NOT NULL,
  PRIMARY KEY (edition, mode, player, cost, match)
) STRICT, WITHOUT ROWID;

CREATE INDEX ranks_by_match ON ranks (match);

-- Each player's first row in `ranks`.
CREATE TABLE bests (
  edition INTEGER NOT NULL,
  mode TEXT NOT NULL,
  player TEXT NOT NULL,
  cost INTEGER NOT NULL,
  match INTEGER NOT NULL,
  name TEXT NOT NULL,
  score INTEGER NOT NULL,
  PRIMARY KEY (edition, mode, player)
) STRICT, WITHOUT ROWID;

CREATE INDEX bests_in_order ON bests (edition, mode, cost, match, name, score);
CREATE INDEX bests_by_match ON bests (match);

CREATE TRIGGER rank_added AFTER INSERT ON ranks
BEGIN
  INSERT INTO bests
    VALUES (new.edition, new.mode, new.player, new.cost, new.match, new.name, new.score)
    ON CONFLICT DO UPDATE SET cost = new.cost, match = new.match, name = new.name, score = new.score
    WHERE (new.cost, new.match) < (cost, match);
END;

CREATE TRIGGER rank_removed AFTER DELETE ON ranks
BEGIN
  DELETE FROM bests WHERE edition = old.edition AND mode = old.mode AND player = old.player;
  INSERT INTO bests
    SELECT * FROM ranks WHERE edition = old.edition AND mode = old.mode AND player = old.player
    ORDER BY cost, match LIMIT 1;
END;

-- Clusters ---------------------------------------------------------------------------------------

-- These stay empty until the database joins a cluster, which gives this table its row.
CREATE TABLE cluster (
  noting INTEGER NOT NULL -- 0 within a transaction that takes in other nodes' changes.
) STRICT;

-- What began on this node, in order. It is kept once sent, in case NATS loses it.
CREATE TABLE changes (
  number INTEGER PRIMARY KEY,
  kind TEXT NOT NULL, -- Of an rp_item.
  name TEXT NOT NULL
) STRICT;

-- How far this node has read each stream.
CREATE TABLE positions (
  reader TEXT PRIMARY KEY,
  sequence INTEGER NOT NULL,
  stored_at INTEGER NOT NULL -- NATS's stamp on that message.
) STRICT, WITHOUT ROWID;

-- Matches that must not come back.
CREATE TABLE deleted (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Of two nodes' words on a name, the higher stamp holds. A claim adds one, while a ban or a release
-- takes the time, so that it outweighs any claim that was made in ignorance of it.
CREATE TABLE name_stamps (name TEXT PRIMARY KEY, stamp INTEGER NOT NULL) STRICT, WITHOUT ROWID;

-- Inserting here notes a change. Numbers follow the clock, so a restored backup repeats none.
CREATE VIEW news (kind, name, is_order) AS SELECT NULL, NULL, NULL;

CREATE TRIGGER news_noted INSTEAD OF INSERT ON news WHEN (SELECT noting FROM cluster)
BEGIN
  INSERT INTO changes VALUES (
    max(coalesce((SELECT max(number) FROM changes), 0) + 1, unixepoch() * 1000000),
    new.kind, new.name);
  INSERT INTO deleted SELECT new.name WHERE new.kind = 'match' AND new.is_order
    ON CONFLICT DO NOTHING;
  INSERT INTO name_stamps
    SELECT new.name, max(1, new.is_order * unixepoch() * 1000000) WHERE new.kind = 'name'
    ON CONFLICT DO UPDATE SET stamp = max(stamp + 1, excluded.stamp);
END;

CREATE TRIGGER build_is_news AFTER INSERT ON builds
BEGIN INSERT INTO news VALUES ('build', new.hash, 0); END;

CREATE TRIGGER edition_is_news AFTER INSERT ON editions
BEGIN INSERT INTO news VALUES ('edition', new.name || '.' || new.version, 0); END;

CREATE TRIGGER match_is_news AFTER INSERT ON matches
BEGIN INSERT INTO news VALUES ('match', new.id, 0); END;

CREATE TRIGGER deletion_is_news AFTER DELETE ON matches
BEGIN INSERT INTO news VALUES ('match', old.id, 1); END;

CREATE TRIGGER name_is_news AFTER INSERT ON names
BEGIN INSERT INTO news VALUES ('name', new.name, new.banned); END;

CREATE TRIGGER ban_is_news AFTER UPDATE ON names
BEGIN INSERT INTO news VALUES ('name', new.name, 1); END;

CREATE TRIGGER release_is_news AFTER DELETE ON names
BEGIN INSERT INTO news VALUES ('name', old.name, 1); END;
