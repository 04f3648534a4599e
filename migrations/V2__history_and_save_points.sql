-- Format version 2. docs/format.md describes every column and blob.

PRAGMA user_version = 2;

CREATE TABLE journal_actors (
  actor TEXT NOT NULL,
  span INTEGER NOT NULL,
  PRIMARY KEY (actor, span)
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_actors_by_span ON journal_actors (span);
