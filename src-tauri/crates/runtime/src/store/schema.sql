-- The journal. An entry's hash is the SHA-256 of its `header`, which names the hashes of `body` and of the entry before.
CREATE TABLE entries (
  seq INTEGER PRIMARY KEY,
  stream TEXT NOT NULL,
  header TEXT NOT NULL,
  -- Here and in `sealed`: text, or a Zstandard frame of it.
  body ANY NOT NULL
) STRICT;
CREATE INDEX entries_by_stream ON entries (stream, seq);

-- What may reveal health is kept beside the chain, under the SHA-256 of `salt` and `body`.
CREATE TABLE sealed (hash BLOB PRIMARY KEY, salt BLOB NOT NULL, body ANY NOT NULL) STRICT;

CREATE TABLE bundles (hash BLOB PRIMARY KEY, files TEXT NOT NULL) STRICT;

-- One row: the installation's signature of the last entry and of the tenant's last, and the key that salts are made with.
CREATE TABLE head (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  salt_key BLOB NOT NULL,
  seq INTEGER NOT NULL,
  hash BLOB NOT NULL,
  tenant_hash BLOB NOT NULL,
  signature BLOB NOT NULL
) STRICT;
