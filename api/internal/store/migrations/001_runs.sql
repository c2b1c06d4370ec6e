-- Times are Unix milliseconds by the database's clock. Sealed columns are encrypted.

CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value {bytes} NOT NULL
);

CREATE TABLE workers (
  id          TEXT PRIMARY KEY,
  lease_until BIGINT NOT NULL
);

CREATE TABLE sessions (
  seq        {serial},
  id         TEXT NOT NULL UNIQUE,
  status     TEXT NOT NULL,
  -- The worker that has its page open.
  worker     TEXT,
  -- How many attempts have begun in it, and after which of them it was saved.
  turns      BIGINT NOT NULL DEFAULT 0,
  saved_turn BIGINT NOT NULL DEFAULT 0,
  saved      {sealed},
  secrets    {sealed},
  created_at BIGINT NOT NULL,
  used_at    BIGINT NOT NULL
);
CREATE INDEX sessions_by_worker ON sessions (worker) WHERE worker IS NOT NULL;
CREATE INDEX sessions_by_use ON sessions (used_at);

CREATE TABLE runs (
  seq              {serial},
  id               TEXT NOT NULL UNIQUE,
  session_id       TEXT,
  status           TEXT NOT NULL,
  -- The queue's job for the current attempt. Whoever has that job holds the run.
  job              BIGINT,
  worker           TEXT,
  lease_until      BIGINT,
  created_at       BIGINT NOT NULL,
  ended_at         BIGINT,
  idempotency_key  TEXT UNIQUE,
  idempotency_hash TEXT,
  search           TEXT NOT NULL,
  record           TEXT NOT NULL
);
CREATE INDEX runs_by_status ON runs (status, seq);
CREATE INDEX runs_by_session ON runs (session_id, seq) WHERE session_id IS NOT NULL;
CREATE INDEX runs_to_come ON runs (session_id, seq) WHERE session_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX runs_by_end ON runs (ended_at) WHERE ended_at IS NOT NULL;

-- A request goes when its run ends.
CREATE TABLE requests (
  run_id  TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  body    {sealed} NOT NULL,
  webhook {sealed}
);

CREATE TABLE events (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  id     BIGINT NOT NULL,
  body   TEXT NOT NULL,
  PRIMARY KEY (run_id, id)
);

CREATE TABLE messages (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  id     BIGINT NOT NULL,
  body   {sealed} NOT NULL,
  PRIMARY KEY (run_id, id)
);

CREATE TABLE files (
  seq        {serial},
  id         TEXT NOT NULL UNIQUE,
  run_id     TEXT REFERENCES runs (id) ON DELETE CASCADE,
  kind       TEXT NOT NULL,
  name       TEXT NOT NULL,
  step       BIGINT NOT NULL,
  -- NULL until all of it is stored.
  size       BIGINT,
  created_at BIGINT NOT NULL,
  used_at    BIGINT NOT NULL
);
CREATE INDEX files_by_run ON files (run_id, seq);
CREATE INDEX files_unfinished ON files (created_at) WHERE size IS NULL;

CREATE TABLE file_parts (
  file_id TEXT NOT NULL REFERENCES files (id) ON DELETE CASCADE,
  part    BIGINT NOT NULL,
  data    {bytes} NOT NULL,
  PRIMARY KEY (file_id, part)
);
