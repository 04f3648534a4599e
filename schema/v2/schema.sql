CREATE VIEW block_edits (dimension, chunk_x, chunk_y, chunk_z, x, y, z, block) AS
WITH alphabet(bytes) AS (
  SELECT x'0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff'
), places AS (
  SELECT e.*, w.n AS width, 2 + (high.n * 256 + low.n) * w.n AS at
  FROM edit_rows e
  CROSS JOIN numbers w ON w.n = 3 + (substr(e.data, 1, 1) = x'04')
  CROSS JOIN numbers high ON high.n <= (length(e.data) - 2) / w.n / 256
  CROSS JOIN numbers low ON low.n < (length(e.data) - 1) / w.n - high.n * 256
), runs AS (
  SELECT dimension, chunk_x, chunk_y, chunk_z,
    instr(bytes, substr(data, at, 1)) AS y_z,
    instr(bytes, substr(data, at + 1, 1)) AS x_more,
    CASE width WHEN 4 THEN instr(bytes, substr(data, at + 2, 1)) * 256 ELSE 0 END
      + instr(bytes, substr(data, at + width - 1, 1)) AS block_id
  FROM alphabet CROSS JOIN places
)
SELECT dimension, chunk_x, chunk_y, chunk_z,
  chunk_x * 16 + (x_more >> 4) + step.n, chunk_y * 16 + (y_z >> 4), chunk_z * 16 + (y_z & 15),
  coalesce((SELECT value FROM meta WHERE key = 'block_alias:' || b.name), b.name)
FROM runs
CROSS JOIN block_names b ON b.id = block_id
CROSS JOIN numbers step ON step.n <= (x_more & 15);

CREATE TABLE block_names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  checksum INTEGER NOT NULL
) STRICT;

CREATE TABLE chunk_rows (
  dimension INTEGER NOT NULL,
  chunk_x INTEGER NOT NULL,
  chunk_z INTEGER NOT NULL,
  chunk_y INTEGER NOT NULL,
  saved_at INTEGER NOT NULL,
  generated INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (dimension, chunk_x, chunk_z, chunk_y)
) STRICT;

CREATE TABLE edit_rows (
  dimension INTEGER NOT NULL,
  chunk_x INTEGER NOT NULL,
  chunk_z INTEGER NOT NULL,
  chunk_y INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (dimension, chunk_x, chunk_z, chunk_y)
) STRICT;

CREATE TABLE head (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  revision INTEGER NOT NULL,
  chain_hash INTEGER NOT NULL,
  content_hash INTEGER NOT NULL,
  history_floor INTEGER NOT NULL,
  redo_floor INTEGER NOT NULL,
  edit_count INTEGER NOT NULL,
  edited_chunk_count INTEGER NOT NULL,
  stored_chunk_count INTEGER NOT NULL,
  record_count INTEGER NOT NULL,
  attached_count INTEGER NOT NULL,
  operation_count INTEGER NOT NULL,
  last_saved INTEGER NOT NULL,
  last_played INTEGER NOT NULL,
  play_time INTEGER NOT NULL,
  last_id INTEGER NOT NULL,
  checksum INTEGER NOT NULL
) STRICT;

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

CREATE TABLE journal_actors (
  actor TEXT NOT NULL,
  span INTEGER NOT NULL,
  PRIMARY KEY (actor, span)
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_actors_by_span ON journal_actors (span);

CREATE TABLE journal_cells (
  dimension INTEGER NOT NULL,
  cell_x INTEGER NOT NULL,
  cell_z INTEGER NOT NULL,
  cell_y INTEGER NOT NULL,
  segment INTEGER NOT NULL,
  chunks INTEGER NOT NULL,
  spots BLOB,
  PRIMARY KEY (dimension, cell_x, cell_z, cell_y, segment)
) STRICT, WITHOUT ROWID;

CREATE TABLE journal_changes (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE journal_displaced (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE TABLE journal_edits (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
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

CREATE TABLE journal_keys (
  key INTEGER NOT NULL,
  segment INTEGER NOT NULL,
  PRIMARY KEY (key, segment)
) STRICT, WITHOUT ROWID;

CREATE TABLE journal_redo (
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

CREATE TABLE meta (
  key TEXT NOT NULL PRIMARY KEY,
  value TEXT NOT NULL,
  checksum INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE numbers (n INTEGER PRIMARY KEY) STRICT;

CREATE TABLE operation_log (
  id INTEGER PRIMARY KEY,
  last_revision INTEGER NOT NULL,
  min_time INTEGER NOT NULL,
  max_time INTEGER NOT NULL,
  items INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL
) STRICT;

CREATE VIEW player_items (player, slot, item, count, data) AS
SELECT r.id, json_extract(i.value, '$.slot'),
  coalesce((SELECT m.value FROM meta m WHERE m.key = 'item_alias:' || json_extract(i.value, '$.item')),
    json_extract(i.value, '$.item')),
  json_extract(i.value, '$.count'),
  coalesce(nullif(json_extract(i.value, '$.data'), ''), json_extract(i.value, '$.value'),
    json_extract(i.value, '$.data'))
FROM record_rows r, json_each(iif(json_valid(r.data), r.data, NULL), '$.items') i
WHERE r.type = 'player' AND i.type = 'object';

CREATE VIEW players (id, x, y, z, health, hunger, oxygen, dimension, yaw, pitch, hotbar_slot, fields) AS
SELECT id, x, y, z, json_extract(data, '$.health'), json_extract(data, '$.hunger'),
  json_extract(data, '$.oxygen'), dimension, json_extract(data, '$.yaw'), json_extract(data, '$.pitch'),
  json_extract(data, '$.hotbarSlot'), json_extract(data, '$.fields')
FROM (SELECT id, x, y, z, dimension, iif(json_valid(data), data, NULL) AS data
  FROM record_rows WHERE type = 'player');

CREATE TABLE record_items (
  item TEXT NOT NULL,
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  PRIMARY KEY (item, type, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE record_keys (
  type TEXT NOT NULL,
  key TEXT NOT NULL,
  id TEXT NOT NULL,
  PRIMARY KEY (type, key, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE record_rows (
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  version INTEGER NOT NULL,
  attached INTEGER NOT NULL,
  dimension INTEGER,
  chunk_x INTEGER,
  chunk_z INTEGER,
  chunk_y INTEGER,
  x REAL,
  y REAL,
  z REAL,
  parent_type TEXT,
  parent_id TEXT,
  index_keys BLOB,
  digest INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  data TEXT,
  bytes BLOB,
  PRIMARY KEY (type, id)
) STRICT;

CREATE INDEX record_rows_by_chunk ON record_rows (dimension, chunk_x, chunk_z, chunk_y, attached)
  WHERE dimension IS NOT NULL;

CREATE INDEX record_rows_by_parent ON record_rows (parent_type, parent_id, type, id)
  WHERE parent_type IS NOT NULL;

CREATE VIEW records (type, id, version, data, bytes, dimension, x, y, z, attached, parent_type, parent_id) AS
SELECT type, id, version, data, bytes, dimension, x, y, z, attached, parent_type, parent_id
FROM record_rows;

CREATE TABLE save_point_rows (
  point INTEGER NOT NULL,
  key TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (point, key)
) STRICT;

CREATE VIEW stored_chunks (dimension, chunk_x, chunk_y, chunk_z, saved_at, state, bytes) AS
SELECT dimension, chunk_x, chunk_y, chunk_z, strftime('%Y-%m-%dT%H:%M:%SZ', saved_at, 'unixepoch'),
  CASE WHEN substr(data, 1, 1) = x'00' THEN 'layers only' WHEN generated THEN 'generated' ELSE 'changed' END,
  length(data)
FROM chunk_rows;

CREATE VIEW world_info (key, value) AS
SELECT key, value FROM meta
UNION ALL SELECT 'revision', CAST(revision AS TEXT) FROM head
UNION ALL SELECT 'content_hash', printf('%016x', content_hash) FROM head
UNION ALL SELECT 'last_saved', strftime('%Y-%m-%dT%H:%M:%fZ', last_saved / 1000.0, 'unixepoch') FROM head
UNION ALL SELECT 'last_played', strftime('%Y-%m-%dT%H:%M:%fZ', last_played / 1000.0, 'unixepoch') FROM head
UNION ALL SELECT 'play_time_seconds', CAST(play_time / 1000 AS TEXT) FROM head;
