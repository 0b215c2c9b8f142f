-- Version 3 of the database. This file never changes: a later version is the next numbered file.

ALTER TABLE shelves RENAME TO terms;
ALTER TABLE listings RENAME COLUMN shelf TO term;
ALTER TABLE suffixes RENAME COLUMN shelf TO term;
ALTER TABLE strays RENAME TO orphans;
