-- Version 3 of the database. This file never changes: a later version is the next numbered file.

-- The rooms of this node's hosts.
CREATE TABLE rooms (
  code TEXT PRIMARY KEY,
  bytes BLOB NOT NULL -- As the host wrote them.
) STRICT;
