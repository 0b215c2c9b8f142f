-- Version 4 of the database. This file never changes: a later version is the next numbered file.
--
-- Names become players. The id of one who was known only by name is made from that name, so every
-- node of a cluster gives them the same, and the stored matches need no rewriting. The functions on
-- names are those of server/storage/schema.c.

-- Players ----------------------------------------------------------------------------------------

CREATE TABLE players (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  folded TEXT NOT NULL,
  renamed INTEGER NOT NULL,      -- Their matches show `name`, whatever they were played under.
  former_names TEXT NOT NULL,    -- Those that they last gave up, folded, each ending a line.
  banned_until INTEGER NOT NULL, -- Or 0.
  link_code TEXT NOT NULL,       -- Or ''.
  link_expires_at INTEGER NOT NULL,
  stamp INTEGER NOT NULL         -- Of two nodes' records of a player, the higher holds.
) STRICT, WITHOUT ROWID;

CREATE TABLE devices (
  player TEXT NOT NULL,
  key BLOB NOT NULL,
  added_at INTEGER NOT NULL,     -- Or 0.
  banned_until INTEGER NOT NULL, -- The player's.
  PRIMARY KEY (player, key)
) STRICT, WITHOUT ROWID;

-- Those who hold their name. The rest were released, and only have a past.
CREATE VIEW holders AS SELECT * FROM players
  WHERE banned_until > unixepoch() OR EXISTS (SELECT 1 FROM devices WHERE player = id);

-- Names that share a skeleton look alike. The server fills this when it has a new Unicode version.
CREATE TABLE skeletons (
  skeleton TEXT NOT NULL,
  player TEXT NOT NULL,
  PRIMARY KEY (skeleton, player)
) STRICT, WITHOUT ROWID;

ALTER TABLE server ADD COLUMN unicode_version TEXT;

-- A name is spelled as in its newest match.
INSERT INTO players
  SELECT id_of_name(folded),
         coalesce((SELECT value ->> 'name' FROM matches, json_each(object, '$.players')
                   WHERE matches.key = (SELECT match FROM shelves JOIN listings ON shelf = key
                                        WHERE facet = 4 AND label = folded
                                        ORDER BY started_at DESC LIMIT 1)
                     AND fold(value ->> 'name') = folded), folded),
         folded, 0, '', iif(banned, 253402300799, 0), '', 0, coalesce(stamp, names.name IS NOT NULL)
  FROM (SELECT name AS folded FROM names UNION SELECT name FROM name_stamps
        UNION SELECT player FROM bests)
    LEFT JOIN names ON names.name = folded LEFT JOIN name_stamps ON name_stamps.name = folded
  ORDER BY 1;

INSERT INTO devices
  SELECT id_of_name(name), owner, 0, iif(banned, 253402300799, 0) FROM names
  WHERE owner IS NOT NULL ORDER BY 1;

CREATE INDEX players_by_name ON players (folded);
CREATE INDEX renamed_players ON players (id, name) WHERE renamed;
CREATE INDEX banned_players ON players (banned_until) WHERE banned_until > 0;
CREATE INDEX players_by_link_code ON players (link_code) WHERE link_code != '';
CREATE INDEX devices_by_key ON devices (key, banned_until);
CREATE INDEX skeletons_by_player ON skeletons (player);

-- Search -----------------------------------------------------------------------------------------

-- A player's shelf is now labelled with their id, and imported seats have shelves of their own.
ALTER TABLE shelves ADD COLUMN name TEXT; -- What a player's `suffixes` were made from.
ALTER TABLE shelves ADD COLUMN wins INTEGER NOT NULL DEFAULT 0;

-- Players whose name is not yet right in `suffixes` and in their listings after this one.
CREATE TABLE stale_shelves (
  shelf INTEGER PRIMARY KEY,
  started_at INTEGER NOT NULL DEFAULT -9223372036854775807,
  match INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TEMP TABLE import_kinds AS SELECT key FROM shelves WHERE facet = 1 AND label LIKE '%/import';
CREATE TEMP TABLE guests (old INTEGER PRIMARY KEY, new INTEGER, label TEXT, size INTEGER);
INSERT INTO guests
  SELECT key, key + (SELECT max(key) FROM shelves), label, count(*)
  FROM shelves CROSS JOIN listings ON shelf = key
  WHERE facet = 4 AND kind IN import_kinds GROUP BY key;

UPDATE shelves SET name = fold_loosely(label), label = id_of_name(label) WHERE facet = 4;
INSERT INTO shelves SELECT new, 4, id_of_guest(label), size, fold_loosely(label), 0 FROM guests;
INSERT INTO suffixes SELECT suffix, new FROM suffixes CROSS JOIN guests ON old = shelf;
UPDATE listings SET shelf = (SELECT new FROM guests WHERE old = shelf)
  WHERE shelf IN (SELECT old FROM guests) AND kind IN import_kinds;
UPDATE shelves SET size = shelves.size - guests.size FROM guests WHERE old = key;
DELETE FROM suffixes WHERE shelf IN (SELECT key FROM shelves WHERE size = 0);
DELETE FROM shelves WHERE size = 0;
DROP TABLE guests;
DROP TABLE import_kinds;

INSERT INTO stale_shelves (shelf) SELECT key FROM shelves WHERE name != search_form(name);

-- The tests on the text spare most objects from being parsed twice.
UPDATE shelves SET wins = won FROM (
  SELECT id_of_name(name) AS player, count(*) AS won
  FROM (SELECT fold(value ->> 'name') AS name FROM matches, json_each(object, '$.players')
        WHERE matches.key > 0 AND instr(object, '},{"name":') AND value ->> 'place' = 1
          AND instr(object, '"status":"finished","started_at"')
          AND instr(object, '"source":"online","ranked"'))
  GROUP BY name)
  WHERE facet = 4 AND label = player;

-- Leaderboards -----------------------------------------------------------------------------------

DROP TRIGGER match_removed;
DROP TRIGGER rank_added;
DROP TRIGGER rank_removed;
ALTER TABLE ranks RENAME TO named_ranks;

-- Every result that counts, so that the next best can take a deleted one's place.
CREATE TABLE ranks (
  edition INTEGER NOT NULL,
  mode TEXT NOT NULL,
  player TEXT NOT NULL,  -- An id, as in `bests` from now on.
  cost INTEGER NOT NULL, -- The score, negated if the highest wins.
  match INTEGER NOT NULL,
  name TEXT NOT NULL,    -- As played.
  score INTEGER NOT NULL,
  PRIMARY KEY (edition, mode, player, cost, match)
) STRICT, WITHOUT ROWID;

-- In the new order, which is many times quicker.
CREATE TEMP TABLE entrants AS
  SELECT edition, mode, id_of_name(player) AS id, player FROM bests ORDER BY 1, 2, 3;
INSERT INTO ranks SELECT edition, mode, id, cost, match, name, score
  FROM entrants CROSS JOIN named_ranks USING (edition, mode, player);
DROP TABLE entrants;
DROP TABLE named_ranks;
CREATE INDEX ranks_by_match ON ranks (match);

CREATE TEMP TABLE named_bests AS SELECT * FROM bests;
DELETE FROM bests;
INSERT INTO bests SELECT edition, mode, id_of_name(player), cost, match, name, score
  FROM named_bests ORDER BY 1, 2, 3;
DROP TABLE named_bests;

-- Each board is cut into blocks of up to 512 bests, so that a place is the sizes of the blocks
-- above it and a count within one. A board's first block begins before any cost.
CREATE TABLE blocks (
  edition INTEGER NOT NULL,
  mode TEXT NOT NULL,
  cost INTEGER NOT NULL, -- With `match`, where it begins.
  match INTEGER NOT NULL,
  size INTEGER NOT NULL,
  PRIMARY KEY (edition, mode, cost, match)
) STRICT, WITHOUT ROWID;

INSERT INTO blocks
  SELECT edition, mode, iif(block, cost, -9223372036854775807), iif(block, match, 0), size
  FROM (SELECT edition, mode, block, min(place), cost, match, count(*) AS size
        FROM (SELECT *, place / 256 AS block
              FROM (SELECT edition, mode, cost, match,
                           rank() OVER (PARTITION BY edition, mode ORDER BY cost, match) AS place
                    FROM bests))
        GROUP BY edition, mode, block);

CREATE TRIGGER match_removed AFTER DELETE ON matches
BEGIN
  UPDATE server SET upload_bytes = upload_bytes - old.size
    WHERE old.key < 0 AND old.digest IS NOT NULL;
  DELETE FROM ranks WHERE match = old.key;
END;

CREATE TRIGGER rank_added AFTER INSERT ON ranks
BEGIN
  DELETE FROM bests WHERE edition = new.edition AND mode = new.mode AND player = new.player
    AND (new.cost, new.match) < (cost, match);
  INSERT INTO bests
    VALUES (new.edition, new.mode, new.player, new.cost, new.match, new.name, new.score)
    ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER rank_removed AFTER DELETE ON ranks
BEGIN
  DELETE FROM bests WHERE edition = old.edition AND mode = old.mode AND player = old.player
    AND match = old.match;
  INSERT INTO bests
    SELECT * FROM ranks WHERE edition = old.edition AND mode = old.mode AND player = old.player
    ORDER BY cost, match LIMIT 1 ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER best_added AFTER INSERT ON bests
BEGIN
  INSERT INTO blocks VALUES (new.edition, new.mode, -9223372036854775807, 0, 0)
    ON CONFLICT DO NOTHING;
  UPDATE blocks SET size = size + 1 WHERE (edition, mode, cost, match) = (
    SELECT edition, mode, cost, match FROM blocks WHERE edition = new.edition AND mode = new.mode
      AND (cost, match) <= (new.cost, new.match) ORDER BY cost DESC, match DESC LIMIT 1);
END;

CREATE TRIGGER best_removed AFTER DELETE ON bests
BEGIN
  UPDATE blocks SET size = size - 1 WHERE (edition, mode, cost, match) = (
    SELECT edition, mode, cost, match FROM blocks WHERE edition = old.edition AND mode = old.mode
      AND (cost, match) <= (old.cost, old.match) ORDER BY cost DESC, match DESC LIMIT 1);
END;

CREATE TRIGGER block_emptied AFTER UPDATE ON blocks WHEN new.size = 0 AND new.match != 0
BEGIN
  DELETE FROM blocks
    WHERE (edition, mode, cost, match) = (new.edition, new.mode, new.cost, new.match);
END;

CREATE TRIGGER block_filled AFTER UPDATE ON blocks WHEN new.size > 512
BEGIN
  INSERT INTO blocks
    SELECT new.edition, new.mode, cost, match, new.size - (
      SELECT count(*) FROM bests WHERE edition = new.edition AND mode = new.mode
        AND (cost, match) >= (new.cost, new.match) AND (cost, match) < (middle.cost, middle.match))
    FROM (SELECT cost, match FROM bests WHERE edition = new.edition AND mode = new.mode
            AND (cost, match) >= (new.cost, new.match)
          ORDER BY cost, match LIMIT 1 OFFSET 256) AS middle;
  UPDATE blocks SET size = size - (
      SELECT size FROM blocks WHERE edition = new.edition AND mode = new.mode
        AND (cost, match) > (new.cost, new.match) ORDER BY cost, match LIMIT 1)
    WHERE (edition, mode, cost, match) = (new.edition, new.mode, new.cost, new.match);
END;

-- What was decided about ended matches. It is kept for those that this node has yet to get.
CREATE TABLE rulings (
  name TEXT PRIMARY KEY -- ID.disqualified or ID.unlisted
) STRICT, WITHOUT ROWID;

-- Clusters ---------------------------------------------------------------------------------------

UPDATE changes SET kind = 'player', name = id_of_name(name) WHERE kind = 'name';

DROP TRIGGER news_noted;
DROP TABLE names;
DROP TABLE name_stamps;

CREATE TRIGGER news_noted INSTEAD OF INSERT ON news WHEN (SELECT noting FROM cluster)
BEGIN
  INSERT INTO changes VALUES (
    max(coalesce((SELECT max(number) FROM changes), 0) + 1, unixepoch() * 1000000),
    new.kind, new.name);
  INSERT INTO deleted SELECT new.name WHERE new.kind = 'match' AND new.is_order
    ON CONFLICT DO NOTHING;
END;

-- A player who changes is replaced, so this notes that too.
CREATE TRIGGER player_is_news AFTER INSERT ON players
BEGIN INSERT INTO news VALUES ('player', new.id, 0); END;

CREATE TRIGGER ruling_is_news AFTER INSERT ON rulings
BEGIN INSERT INTO news VALUES ('ruling', new.name, 0); END;
