CREATE TABLE executions (
  first_seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  subject TEXT NOT NULL,
  plan TEXT NOT NULL,
  started_by TEXT NOT NULL,
  started_ms INTEGER NOT NULL,
  updated_ms INTEGER NOT NULL,
  state TEXT NOT NULL,
  live INTEGER NOT NULL,
  dead_letters INTEGER NOT NULL,
  title TEXT,
  signers TEXT NOT NULL
) STRICT;
CREATE INDEX executions_by_subject ON executions (subject, first_seq);
CREATE INDEX executions_by_time ON executions (updated_ms);
CREATE INDEX executions_with_dead_letters ON executions (first_seq) WHERE dead_letters;
CREATE INDEX executions_live ON executions (first_seq) WHERE live;

CREATE TABLE terms (term TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (term, seq)) STRICT, WITHOUT ROWID;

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

CREATE TABLE restated (erased BLOB PRIMARY KEY, substitute BLOB NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE proofs (id INTEGER PRIMARY KEY, node BLOB NOT NULL) STRICT;
