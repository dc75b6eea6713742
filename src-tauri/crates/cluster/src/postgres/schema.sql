-- One tenant's schema. The first twelve tables are those of a SQLite store, column for column.

CREATE TABLE entries (seq bigint PRIMARY KEY, stream text COLLATE "C" NOT NULL, header bytea NOT NULL, body bytea NOT NULL);
CREATE INDEX ON entries (stream, seq);
CREATE TABLE sealed (hash bytea PRIMARY KEY, salt bytea NOT NULL, body bytea NOT NULL);
CREATE TABLE bundles (hash bytea PRIMARY KEY, files bytea NOT NULL);
CREATE TABLE head (
  id bigint PRIMARY KEY CHECK (id = 1),
  salt_key bytea NOT NULL,
  seq bigint NOT NULL,
  hash bytea NOT NULL,
  tenant_hash bytea NOT NULL,
  signature bytea NOT NULL,
  proof bytea NOT NULL
);
CREATE TABLE storage_key (signer text NOT NULL);

CREATE TABLE executions (
  first_seq bigint PRIMARY KEY,
  id text NOT NULL,
  subject text COLLATE "C" NOT NULL,
  plan text NOT NULL,
  started_by text NOT NULL,
  started_ms bigint NOT NULL,
  updated_ms bigint NOT NULL,
  state text NOT NULL,
  live boolean NOT NULL,
  dead_letters boolean NOT NULL,
  title text,
  signers text NOT NULL
);
CREATE INDEX ON executions (subject, first_seq);
CREATE INDEX ON executions (updated_ms);
CREATE INDEX ON executions (first_seq) WHERE dead_letters;
CREATE INDEX ON executions (first_seq) WHERE live;

CREATE TABLE terms (term text COLLATE "C", seq bigint, PRIMARY KEY (term, seq));

CREATE TABLE records (
  kind text COLLATE "C",
  id text COLLATE "C",
  filed_under text COLLATE "C" NOT NULL,
  seq bigint NOT NULL,
  body text NOT NULL,
  PRIMARY KEY (kind, id)
);
CREATE INDEX ON records (kind, filed_under);

CREATE TABLE memory (
  scope text COLLATE "C",
  owner text COLLATE "C",
  key text COLLATE "C",
  value text NOT NULL,
  expires_ms bigint NOT NULL,
  PRIMARY KEY (scope, owner, key)
);
CREATE INDEX ON memory (expires_ms);

CREATE TABLE measures (
  dimension text COLLATE "C",
  name text COLLATE "C",
  measure text COLLATE "C",
  total bigint NOT NULL,
  PRIMARY KEY (dimension, name, measure)
);

CREATE TABLE restated (erased bytea PRIMARY KEY, substitute bytea NOT NULL);
CREATE TABLE proofs (id bigint PRIMARY KEY, node bytea NOT NULL);

-- One row, which a writer locks.
CREATE TABLE store (format bigint NOT NULL);

-- One row, which a node locks while it decides: the tenant's rate limits, and which worker has which execution.
CREATE TABLE floor (notes text NOT NULL);
INSERT INTO floor VALUES ('');

-- The entries that Temporal has yet to be told of.
CREATE TABLE outbox (seq bigint PRIMARY KEY, execution text NOT NULL, leased_until timestamptz NOT NULL DEFAULT '-infinity');

-- What a keyring would hold, encrypted.
CREATE TABLE safe (name text COLLATE "C" PRIMARY KEY, secret bytea NOT NULL);
