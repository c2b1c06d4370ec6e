CREATE TABLE lessons (
  id        {serial},
  site      TEXT NOT NULL,
  path      TEXT NOT NULL,
  text      TEXT NOT NULL,
  learnt_at BIGINT NOT NULL,
  UNIQUE (site, path, text)
);
CREATE INDEX lessons_by_age ON lessons (learnt_at);
