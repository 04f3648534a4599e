-- Format version 2. docs/format.md describes every column and blob.

PRAGMA user_version = 2;

CREATE TABLE journal_actors (
  actor TEXT NOT NULL,
  span INTEGER NOT NULL,
  PRIMARY KEY (actor, span)
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_actors_by_span ON journal_actors (span);

-- A stack's data is its text or, if it has none, the JSON of its typed value.
DROP VIEW player_items;

CREATE VIEW player_items (player, slot, item, count, data) AS
SELECT r.id, json_extract(i.value, '$.slot'),
  coalesce((SELECT m.value FROM meta m WHERE m.key = 'item_alias:' || json_extract(i.value, '$.item')),
    json_extract(i.value, '$.item')),
  json_extract(i.value, '$.count'),
  coalesce(nullif(json_extract(i.value, '$.data'), ''), json_extract(i.value, '$.value'),
    json_extract(i.value, '$.data'))
FROM record_rows r, json_each(iif(json_valid(r.data), r.data, NULL), '$.items') i
WHERE r.type = 'player' AND i.type = 'object';

CREATE TABLE save_point_rows (
  point INTEGER NOT NULL,
  key TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (point, key)
) STRICT;
