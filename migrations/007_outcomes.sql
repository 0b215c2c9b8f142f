-- Version 7 of the database. This file never changes: a later version is the next numbered file.

-- Who beat whom in each match that counts for ratings. Rows are only ever added, and outlast their
-- matches. One with nothing but a match's id voids that match's outcome, whichever came first.
CREATE TABLE outcomes (
  number INTEGER PRIMARY KEY,
  ended_at INTEGER NOT NULL, -- In milliseconds since 1970, or 0.
  match TEXT NOT NULL,       -- Its id.
  ladder TEXT NOT NULL,      -- GAME/MODE
  seats TEXT NOT NULL,       -- A line each: ID SIDE PLACE NAME
  UNIQUE (ended_at, match)
) STRICT;

-- The keys of the matches from before this version that have yet to be given their outcomes.
CREATE TABLE unrated (first INTEGER NOT NULL, last INTEGER NOT NULL) STRICT;

INSERT INTO unrated SELECT 1, key FROM matches WHERE key > 0 ORDER BY key DESC LIMIT 1;
