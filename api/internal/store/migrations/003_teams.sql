-- The team with no name is that of WEBAGENT_TOKEN, which so gets all earlier rows.

CREATE TABLE teams (
  name    TEXT PRIMARY KEY,
  rules   TEXT NOT NULL,
  -- The highest place in the queue from which one of its runs has started.
  reached BIGINT NOT NULL DEFAULT 0
);
INSERT INTO teams (name, rules) VALUES ('', '{}');

CREATE TABLE tokens (
  seq        {serial},
  id         TEXT NOT NULL UNIQUE,
  hash       TEXT NOT NULL UNIQUE,
  team       TEXT NOT NULL REFERENCES teams (name),
  name       TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  revoked_at BIGINT
);

ALTER TABLE runs ADD COLUMN team TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN place BIGINT NOT NULL DEFAULT 0;
-- A parked run has no job until its team's limits let it start.
ALTER TABLE runs ADD COLUMN parked BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN is_flow BOOLEAN NOT NULL DEFAULT FALSE;
-- Set while its job is held back for a pause.
ALTER TABLE runs ADD COLUMN not_before BIGINT;
CREATE INDEX runs_by_team ON runs (team, seq);
CREATE INDEX runs_by_team_and_status ON runs (team, status, seq);
CREATE INDEX runs_by_place ON runs (team, place) WHERE ended_at IS NULL AND NOT parked;
CREATE INDEX runs_parked ON runs (team, seq) WHERE parked;
CREATE INDEX runs_with_jobs ON runs (team, status) WHERE job IS NOT NULL;

ALTER TABLE sessions ADD COLUMN team TEXT NOT NULL DEFAULT '';
CREATE INDEX sessions_by_team ON sessions (team, seq);

ALTER TABLE files ADD COLUMN team TEXT NOT NULL DEFAULT '';

-- Why it cannot take runs just now.
ALTER TABLE workers ADD COLUMN trouble TEXT NOT NULL DEFAULT '';

-- SQLite cannot change a table's constraints.
CREATE TABLE team_lessons (
  id        {serial},
  team      TEXT NOT NULL,
  site      TEXT NOT NULL,
  path      TEXT NOT NULL,
  text      TEXT NOT NULL,
  learnt_at BIGINT NOT NULL,
  UNIQUE (team, site, path, text)
);
INSERT INTO team_lessons (team, site, path, text, learnt_at) SELECT '', site, path, text, learnt_at FROM lessons ORDER BY id;
DROP TABLE lessons;
ALTER TABLE team_lessons RENAME TO lessons;
CREATE INDEX lessons_by_age ON lessons (learnt_at);

-- These two outlast the runs that they tell of.
CREATE TABLE daily_usage (
  team               TEXT NOT NULL,
  day                TEXT NOT NULL,
  runs               BIGINT NOT NULL,
  input_tokens       BIGINT NOT NULL,
  cached_tokens      BIGINT NOT NULL,
  cache_write_tokens BIGINT NOT NULL,
  output_tokens      BIGINT NOT NULL,
  reasoning_tokens   BIGINT NOT NULL,
  cost               DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (team, day)
);

CREATE TABLE actions (
  seq     {serial},
  team    TEXT NOT NULL,
  done_at BIGINT NOT NULL,
  actor   TEXT NOT NULL,
  kind    TEXT NOT NULL,
  subject TEXT NOT NULL,
  detail  TEXT NOT NULL
);
CREATE INDEX actions_by_team ON actions (team, seq);
CREATE INDEX actions_by_subject ON actions (subject, seq);
