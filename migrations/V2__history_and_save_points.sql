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

CREATE TABLE journal_items (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE journal_versions (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE journal_keys (
  key INTEGER NOT NULL,
  segment INTEGER NOT NULL,
  PRIMARY KEY (key, segment)
) STRICT, WITHOUT ROWID;

CREATE TABLE record_items (
  item TEXT NOT NULL,
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  PRIMARY KEY (item, type, id)
) STRICT, WITHOUT ROWID;

-- Players hold items with no declaration.
INSERT OR IGNORE INTO record_items
SELECT s.value ->> 'item', r.type, r.id
FROM record_rows r, json_each(iif(json_valid(r.data), r.data, NULL), '$.items') s
WHERE r.type = 'player' AND iif(s.type = 'object', s.value ->> 'count' > 0, 0);

-- Each half of the union finds an item through the index: by its stored name, or by its new one.
CREATE VIEW item_stacks (type, id, item, count, slot, stack, dimension, x, y, z) AS
WITH held(shown, item, type, id) AS (
  SELECT item, item, type, id FROM record_items
  WHERE NOT EXISTS (SELECT 1 FROM meta WHERE key = 'item_alias:' || item)
  UNION ALL
  SELECT value, item, type, id FROM meta CROSS JOIN record_items ON item = substr(key, 12)
  WHERE key > 'item_alias:' AND key < 'item_alias;'
)
SELECT r.type, r.id, h.shown, s.value ->> ('$.' || coalesce(d.value ->> 'count', 'count')),
  s.value ->> 'slot', s.value, r.dimension, r.x, r.y, r.z
FROM held h
CROSS JOIN record_rows r ON r.type = h.type AND r.id = h.id
LEFT JOIN meta d ON d.key = 'history:' || r.type
CROSS JOIN json_each(iif(json_valid(r.data), r.data, NULL), '$.' || coalesce(d.value ->> 'stacks', 'items')) s
WHERE iif(s.type = 'object',
  CAST(s.value ->> ('$.' || coalesce(d.value ->> 'item', 'item')) AS TEXT) = h.item
    AND s.value ->> ('$.' || coalesce(d.value ->> 'count', 'count')) > 0, 0);
