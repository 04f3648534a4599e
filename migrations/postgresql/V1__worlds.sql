-- Format version 1 on PostgreSQL: the tables of the SQLite format, each key starting with the world.
--
-- Schema worldstore holds the tables, and views over all worlds whose first column is world_slot.
-- Schema worldstore_world shows one world under the names that a SQLite file has, so that the store
-- and its users run the same SQL on both. worldstore.enter() says which world that is.

CREATE SCHEMA IF NOT EXISTS worldstore_world;

CREATE TABLE worldstore.format (version integer NOT NULL);

INSERT INTO worldstore.format VALUES (1);

-- A world that is being created or deleted has no slot. Each new writer raises the fence.
CREATE TABLE worldstore.worlds (
  world bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  slot text COLLATE "C" UNIQUE,
  fence bigint NOT NULL,
  holder text NOT NULL,
  lease_until timestamptz NOT NULL
);

CREATE FUNCTION worldstore.current_world() RETURNS bigint LANGUAGE sql STABLE
RETURN current_setting('worldstore.world')::bigint;

CREATE TABLE worldstore.head (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL CHECK (id = 1),
  revision bigint NOT NULL,
  chain_hash bigint NOT NULL,
  content_hash bigint NOT NULL,
  history_floor bigint NOT NULL,
  redo_floor bigint NOT NULL,
  edit_count bigint NOT NULL,
  edited_chunk_count bigint NOT NULL,
  stored_chunk_count bigint NOT NULL,
  record_count bigint NOT NULL,
  attached_count bigint NOT NULL,
  operation_count bigint NOT NULL,
  last_saved bigint NOT NULL,
  last_played bigint NOT NULL,
  play_time bigint NOT NULL,
  last_id bigint NOT NULL,
  checksum integer NOT NULL,
  PRIMARY KEY (world, id)
) WITH (fillfactor = 70);

CREATE TABLE worldstore.meta (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  key text COLLATE "C" NOT NULL,
  value text NOT NULL,
  checksum integer NOT NULL,
  PRIMARY KEY (world, key)
);

CREATE TABLE worldstore.block_names (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  name text NOT NULL,
  checksum integer NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.edit_rows (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  dimension integer NOT NULL,
  chunk_x integer NOT NULL,
  chunk_z integer NOT NULL,
  chunk_y integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, dimension, chunk_x, chunk_z, chunk_y)
) WITH (fillfactor = 70);

CREATE TABLE worldstore.chunk_rows (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  dimension integer NOT NULL,
  chunk_x integer NOT NULL,
  chunk_z integer NOT NULL,
  chunk_y integer NOT NULL,
  saved_at bigint NOT NULL,
  generated integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, dimension, chunk_x, chunk_z, chunk_y)
);

CREATE TABLE worldstore.record_rows (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  type text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  attached integer NOT NULL,
  dimension integer,
  chunk_x integer,
  chunk_z integer,
  chunk_y integer,
  x double precision,
  y double precision,
  z double precision,
  parent_type text COLLATE "C",
  parent_id text COLLATE "C",
  index_keys bytea,
  digest bigint NOT NULL,
  checksum integer NOT NULL,
  data text,
  bytes bytea,
  PRIMARY KEY (world, type, id)
) WITH (fillfactor = 70);

CREATE TABLE worldstore.record_keys (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  type text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  PRIMARY KEY (world, type, key, id)
);

CREATE TABLE worldstore.operation_log (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  last_revision bigint NOT NULL,
  min_time bigint NOT NULL,
  max_time bigint NOT NULL,
  items integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.journal_changes (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  last_revision bigint NOT NULL,
  min_time bigint NOT NULL,
  max_time bigint NOT NULL,
  items integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.journal_edits (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  last_revision bigint NOT NULL,
  min_time bigint NOT NULL,
  max_time bigint NOT NULL,
  items integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.journal_displaced (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  last_revision bigint NOT NULL,
  min_time bigint NOT NULL,
  max_time bigint NOT NULL,
  items integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.journal_redo (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  id bigint NOT NULL,
  last_revision bigint NOT NULL,
  min_time bigint NOT NULL,
  max_time bigint NOT NULL,
  items integer NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, id)
);

CREATE TABLE worldstore.journal_cells (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  dimension integer NOT NULL,
  cell_x integer NOT NULL,
  cell_z integer NOT NULL,
  cell_y integer NOT NULL,
  segment bigint NOT NULL,
  chunks bigint NOT NULL,
  spots bytea,
  PRIMARY KEY (world, dimension, cell_x, cell_z, cell_y, segment)
);

CREATE INDEX record_rows_by_chunk ON worldstore.record_rows (world, dimension, chunk_x, chunk_z, chunk_y, attached)
  WHERE dimension IS NOT NULL;

CREATE INDEX record_rows_by_parent ON worldstore.record_rows (world, parent_type, parent_id, type, id)
  WHERE parent_type IS NOT NULL;

-- The store compresses these itself.
ALTER TABLE worldstore.chunk_rows ALTER data SET STORAGE EXTERNAL;
ALTER TABLE worldstore.operation_log ALTER data SET STORAGE EXTERNAL;
ALTER TABLE worldstore.journal_changes ALTER data SET STORAGE EXTERNAL;
ALTER TABLE worldstore.journal_edits ALTER data SET STORAGE EXTERNAL;
ALTER TABLE worldstore.journal_displaced ALTER data SET STORAGE EXTERNAL;
ALTER TABLE worldstore.journal_redo ALTER data SET STORAGE EXTERNAL;

-- Begins work on one world. A writer passes its fence, and fails if it is no longer the writer.
-- Every statement of the store is a look-up by key, so the planner is held to that whatever the
-- statistics say of a world that has just grown.
CREATE FUNCTION worldstore.enter(id bigint, own_fence bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('worldstore.world', id::text, true),
    set_config('search_path', 'worldstore_world, pg_temp', true),
    set_config('enable_seqscan', 'off', true),
    set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true),
    set_config('enable_material', 'off', true),
    set_config('jit', 'off', true);
  PERFORM FROM worldstore.worlds WHERE world = id
    AND CASE WHEN own_fence IS NULL THEN slot IS NOT NULL ELSE fence = own_fence END;
  IF NOT FOUND THEN
    RAISE 'the world is gone, or has another writer' USING ERRCODE = 'WS001';
  END IF;
END $$;

-- Makes this transaction durable when it commits, whatever the server's setting.
CREATE FUNCTION worldstore.commit_in_sync() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('synchronous_commit') IN ('off', 'local', 'remote_write') THEN
    PERFORM set_config('synchronous_commit', 'on', true);
  END IF;
END $$;

-- Extends a lease, or fails if the fence has moved. It is the last statement of every transaction
-- that writes: it holds the row until the commit, so no other writer can come between.
CREATE FUNCTION worldstore.renew(id bigint, own_fence bigint, millis bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM worldstore.commit_in_sync();
  UPDATE worldstore.worlds SET lease_until = clock_timestamp() + millis * interval '1 millisecond'
  WHERE world = id AND fence = own_fence;
  IF NOT FOUND THEN
    RAISE 'the world has another writer' USING ERRCODE = 'WS001';
  END IF;
END $$;

CREATE FUNCTION worldstore.iso_time(millis bigint, fraction text) RETURNS text LANGUAGE sql STABLE
RETURN to_char(to_timestamp(millis / 1000.0) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS' || fraction || '"Z"');

-- A game's own serializer may write what is no JSON, and a cast that fails would hide every record.
CREATE FUNCTION worldstore.as_json(data text) RETURNS json LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN data::json;
EXCEPTION WHEN data_exception OR statement_too_complex THEN
  RETURN NULL;
END $$;

-- PostgreSQL's JSON functions fail on a NUL or half a surrogate pair, which would hide every player.
CREATE FUNCTION worldstore.readable(data text) RETURNS json LANGUAGE sql IMMUTABLE
RETURN worldstore.as_json(regexp_replace(data,
  '\\u0000|\\ud[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..)\\ud[c-f]..', '\\ufffd', 'gi'));

-- A game may have a type 'player' of its own shape, and a cast that fails would hide every player.
CREATE FUNCTION worldstore.as_number(value json) RETURNS float8 LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  RETURN value::text::float8;
EXCEPTION WHEN data_exception THEN
  RETURN NULL;
END $$;

CREATE FUNCTION worldstore.as_integer(value json) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN value::text ~ '^-?[0-9]{1,18}$' THEN value::text::bigint END;

CREATE FUNCTION worldstore.as_array(value json) RETURNS json LANGUAGE sql IMMUTABLE
RETURN CASE WHEN json_typeof(value) = 'array' THEN value END;

CREATE VIEW worldstore.world_info (world_slot, key, value) AS
SELECT slot, key, value FROM worldstore.meta JOIN worldstore.worlds USING (world) WHERE slot IS NOT NULL
UNION ALL
SELECT slot, item.key, item.value FROM worldstore.head JOIN worldstore.worlds USING (world),
  LATERAL (VALUES
    ('revision', revision::text),
    ('content_hash', lpad(to_hex(content_hash), 16, '0')),
    ('last_saved', worldstore.iso_time(last_saved, '.MS')),
    ('last_played', worldstore.iso_time(last_played, '.MS')),
    ('play_time_seconds', (play_time / 1000)::text)) item(key, value)
WHERE slot IS NOT NULL;

-- OFFSET 0 has a row unpacked once, and a name looked up once a run. Without the LIMIT the planner expects a million
-- blocks in a chunk, and spends a fifth of a second compiling a query for one.
CREATE VIEW worldstore.block_edits (world_slot, dimension, chunk_x, chunk_y, chunk_z, x, y, z, block) AS
SELECT slot, dimension, chunk_x, chunk_y, chunk_z,
  chunk_x * 16 + (x_more >> 4) + step, chunk_y * 16 + (y_z >> 4), chunk_z * 16 + (y_z & 15), block
FROM worldstore.edit_rows e JOIN worldstore.worlds USING (world),
  LATERAL (SELECT data || '' AS bytes, CASE substr(data, 1, 1) WHEN '\x04' THEN 4 ELSE 3 END AS width OFFSET 0) unpacked,
  LATERAL (
    SELECT get_byte(bytes, at) AS y_z, get_byte(bytes, at + 1) AS x_more,
      (SELECT coalesce(
          (SELECT value FROM worldstore.meta m WHERE m.world = b.world AND m.key = ('block_alias:' || b.name) COLLATE "C"),
          b.name)
        FROM worldstore.block_names b
        WHERE b.world = e.world AND b.id = get_byte(bytes, at + 2) * (width - 3) * 256 + get_byte(bytes, at + width - 1)) AS block
    FROM generate_series(1, length(bytes) - width, width) at OFFSET 0) runs,
  LATERAL (SELECT generate_series(0, x_more & 15) AS step LIMIT 16) steps
WHERE slot IS NOT NULL;

CREATE VIEW worldstore.stored_chunks (world_slot, dimension, chunk_x, chunk_y, chunk_z, saved_at, state, bytes) AS
SELECT slot, dimension, chunk_x, chunk_y, chunk_z, worldstore.iso_time(saved_at * 1000, ''),
  CASE WHEN get_byte(data, 0) = 0 THEN 'layers only' WHEN generated = 1 THEN 'generated' ELSE 'changed' END,
  length(data)
FROM worldstore.chunk_rows JOIN worldstore.worlds USING (world) WHERE slot IS NOT NULL;

CREATE VIEW worldstore.records AS
SELECT slot AS world_slot, type, id, version, worldstore.as_json(data) AS data, bytes,
  dimension, x, y, z, attached, parent_type, parent_id
FROM worldstore.record_rows JOIN worldstore.worlds USING (world) WHERE slot IS NOT NULL;

CREATE VIEW worldstore.players (world_slot, id, x, y, z, health, hunger, oxygen, dimension, yaw, pitch, hotbar_slot, fields) AS
SELECT world_slot, id, x, y, z, worldstore.as_number(data -> 'health'), worldstore.as_number(data -> 'hunger'),
  worldstore.as_number(data -> 'oxygen'), dimension,
  worldstore.as_number(data -> 'yaw'), worldstore.as_number(data -> 'pitch'),
  worldstore.as_integer(data -> 'hotbarSlot'), data -> 'fields'
FROM (SELECT slot AS world_slot, id, x, y, z, dimension, worldstore.readable(data) AS data
  FROM worldstore.record_rows JOIN worldstore.worlds USING (world)
  WHERE type = 'player' AND slot IS NOT NULL) player;

CREATE VIEW worldstore.player_items (world_slot, player, slot, item, count, data) AS
SELECT slot, id, worldstore.as_integer(stack -> 'slot'),
  coalesce(
    (SELECT value FROM worldstore.meta m WHERE m.world = r.world AND m.key = ('item_alias:' || (stack ->> 'item')) COLLATE "C"),
    stack ->> 'item'),
  worldstore.as_integer(stack -> 'count'), stack ->> 'data'
FROM worldstore.record_rows r JOIN worldstore.worlds USING (world),
  json_array_elements(worldstore.as_array(worldstore.readable(r.data) -> 'items')) stack
WHERE type = 'player' AND slot IS NOT NULL AND json_typeof(stack) = 'object';

CREATE VIEW worldstore_world.head AS
SELECT * FROM worldstore.head WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.meta AS
SELECT * FROM worldstore.meta WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.block_names AS
SELECT * FROM worldstore.block_names WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.edit_rows AS
SELECT * FROM worldstore.edit_rows WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.chunk_rows AS
SELECT * FROM worldstore.chunk_rows WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.record_rows AS
SELECT * FROM worldstore.record_rows WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.record_keys AS
SELECT * FROM worldstore.record_keys WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.operation_log AS
SELECT * FROM worldstore.operation_log WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.journal_changes AS
SELECT * FROM worldstore.journal_changes WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.journal_edits AS
SELECT * FROM worldstore.journal_edits WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.journal_displaced AS
SELECT * FROM worldstore.journal_displaced WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.journal_redo AS
SELECT * FROM worldstore.journal_redo WHERE world = worldstore.current_world();

CREATE VIEW worldstore_world.journal_cells AS
SELECT * FROM worldstore.journal_cells WHERE world = worldstore.current_world();

CREATE FUNCTION worldstore.current_slot() RETURNS text LANGUAGE sql STABLE
RETURN (SELECT slot FROM worldstore.worlds WHERE world = worldstore.current_world());

CREATE VIEW worldstore_world.world_info AS
SELECT key, value
FROM worldstore.world_info WHERE world_slot = (SELECT worldstore.current_slot());

CREATE VIEW worldstore_world.block_edits AS
SELECT dimension, chunk_x, chunk_y, chunk_z, x, y, z, block
FROM worldstore.block_edits WHERE world_slot = (SELECT worldstore.current_slot());

CREATE VIEW worldstore_world.stored_chunks AS
SELECT dimension, chunk_x, chunk_y, chunk_z, saved_at, state, bytes
FROM worldstore.stored_chunks WHERE world_slot = (SELECT worldstore.current_slot());

CREATE VIEW worldstore_world.records AS
SELECT type, id, version, data, bytes, dimension, x, y, z, attached, parent_type, parent_id
FROM worldstore.records WHERE world_slot = (SELECT worldstore.current_slot());

CREATE VIEW worldstore_world.players AS
SELECT id, x, y, z, health, hunger, oxygen, dimension, yaw, pitch, hotbar_slot, fields
FROM worldstore.players WHERE world_slot = (SELECT worldstore.current_slot());

CREATE VIEW worldstore_world.player_items AS
SELECT player, slot, item, count, data
FROM worldstore.player_items WHERE world_slot = (SELECT worldstore.current_slot());
