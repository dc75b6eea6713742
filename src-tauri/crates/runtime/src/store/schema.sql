-- The journal. An entry's hash is the SHA-256 of its `header`, which names the hashes of `body` and of the entry before.
-- Here and below, each BLOB but a hash, a signature or a proof is encrypted with the storage key.
CREATE TABLE entries (
  seq INTEGER PRIMARY KEY,
  stream TEXT NOT NULL,
  header BLOB NOT NULL,
  body BLOB NOT NULL
) STRICT;
CREATE INDEX entries_by_stream ON entries (stream, seq);

-- What may reveal health is kept beside the chain, under the SHA-256 of `salt` and `body`.
CREATE TABLE sealed (hash BLOB PRIMARY KEY, salt BLOB NOT NULL, body BLOB NOT NULL) STRICT;

CREATE TABLE bundles (hash BLOB PRIMARY KEY, files BLOB NOT NULL) STRICT;

-- One row: the installation's signature of the last entry and of the tenant's last, the key that salts are made with,
-- and what ties the query tables to that last entry.
CREATE TABLE head (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  salt_key BLOB NOT NULL,
  seq INTEGER NOT NULL,
  hash BLOB NOT NULL,
  tenant_hash BLOB NOT NULL,
  signature BLOB NOT NULL,
  proof BLOB NOT NULL
) STRICT;

-- One row: the fingerprint of the installation's key, from which the storage key derives.
CREATE TABLE storage_key (signer TEXT NOT NULL) STRICT;
