-- The journal. An entry's hash is the SHA-256 of its `header`, which names the hashes of `body` and of the entry before.
CREATE TABLE entries (
  seq INTEGER PRIMARY KEY,
  stream TEXT NOT NULL,
  header TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_stream ON entries (stream, seq);

-- What may reveal health is kept beside the chain, under the SHA-256 of `salt` and `body`.
CREATE TABLE sealed (hash BLOB PRIMARY KEY, salt BLOB NOT NULL, body TEXT NOT NULL) STRICT;

CREATE TABLE bundles (hash BLOB PRIMARY KEY, files TEXT NOT NULL) STRICT;

-- One row: the installation's signature of the last entry, and the key that salts are made with.
CREATE TABLE head (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  salt_key BLOB NOT NULL,
  seq INTEGER NOT NULL,
  hash BLOB NOT NULL,
  signature BLOB NOT NULL
) STRICT;

-- The rest are projections, written in the transaction of the entry that changes them.

CREATE TABLE executions (
  id TEXT PRIMARY KEY,
  subject TEXT NOT NULL,
  state TEXT NOT NULL,
  live INTEGER NOT NULL,
  first_seq INTEGER NOT NULL,
  updated_ms INTEGER NOT NULL,
  plan TEXT NOT NULL,
  dead_letters INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX executions_by_subject ON executions (subject, first_seq);
CREATE INDEX executions_by_time ON executions (updated_ms);
CREATE INDEX executions_with_dead_letters ON executions (first_seq) WHERE dead_letters;
CREATE INDEX executions_live ON executions (first_seq) WHERE live;

CREATE TABLE records (
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  filed_under TEXT NOT NULL,
  seq INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX records_by_filing ON records (kind, filed_under);

CREATE TABLE memory (
  scope TEXT NOT NULL,
  owner TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  expires_ms INTEGER NOT NULL,
  PRIMARY KEY (scope, owner, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_by_expiry ON memory (expires_ms);

CREATE TABLE measures (
  dimension TEXT NOT NULL,
  name TEXT NOT NULL,
  measure TEXT NOT NULL,
  total INTEGER NOT NULL,
  PRIMARY KEY (dimension, name, measure)
) STRICT, WITHOUT ROWID;
