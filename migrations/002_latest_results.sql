-- Version 2 of the database. This file never changes: a later version is the next numbered file.
--
-- From this version `live.reached_at` and `journal.written_at` are on a clock that runs only while
-- the server does.

-- The match's object with its newest results, shown or not, for closing it without its game.
ALTER TABLE live ADD COLUMN latest TEXT;

ALTER TABLE live DROP COLUMN crashes;
