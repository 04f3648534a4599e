-- Format version 2 on PostgreSQL.

-- A server of the older release cannot save to this schema, so none may be writing to a world.
LOCK TABLE worldstore.worlds IN EXCLUSIVE MODE;

DO $$
DECLARE
  held record;
BEGIN
  SELECT slot, holder INTO held FROM worldstore.worlds WHERE lease_until > clock_timestamp() LIMIT 1;
  IF FOUND THEN
    RAISE 'world % is in use by %, which runs an older release',
      coalesce(quote_literal(held.slot), 'without a slot'), held.holder USING ERRCODE = 'WS002';
  END IF;
END $$;

-- A writer that was paused past its lease learns that it has lost its world.
UPDATE worldstore.worlds SET fence = fence + 1;

UPDATE worldstore.format SET version = 2;

-- The store's statements name the world themselves. Schema worldstore_world keeps only the
-- documented views, for users' queries.
DROP VIEW worldstore_world.head, worldstore_world.meta, worldstore_world.block_names,
  worldstore_world.edit_rows, worldstore_world.chunk_rows, worldstore_world.record_rows,
  worldstore_world.record_keys, worldstore_world.operation_log, worldstore_world.journal_changes,
  worldstore_world.journal_edits, worldstore_world.journal_displaced, worldstore_world.journal_redo,
  worldstore_world.journal_cells;

-- A B-tree entry holds 2,704 bytes and a property's name may have 3,072, so the key is its digest.
-- The function is immutable because the database's encoding is always UTF8.
CREATE FUNCTION worldstore.key_digest(key text) RETURNS bytea LANGUAGE sql IMMUTABLE STRICT
RETURN sha256(convert_to(key, 'UTF8'));

ALTER TABLE worldstore.meta
  ADD key_digest bytea GENERATED ALWAYS AS (worldstore.key_digest(key)) STORED,
  DROP CONSTRAINT meta_pkey,
  ADD CONSTRAINT meta_pkey PRIMARY KEY (world, key_digest);

CREATE INDEX meta_by_key ON worldstore.meta USING hash (key);

-- Begins work on one world. A writer passes its fence, and fails if it is no longer the writer.
-- The caller has set worldstore.known_format to the newest format that it knows.
-- Every statement of the store is a look-up by key, so the planner is held to that whatever the
-- statistics say of a world that has just grown.
CREATE OR REPLACE FUNCTION worldstore.enter(id bigint, own_fence bigint) RETURNS void LANGUAGE plpgsql AS $$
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
  IF coalesce(nullif(current_setting('worldstore.known_format', true), ''), '1')::integer < 2 THEN
    RAISE 'the database has been upgraded; open it with a newer release' USING ERRCODE = 'WS003';
  END IF;
END $$;

CREATE TABLE worldstore.journal_actors (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  actor text COLLATE "C" NOT NULL,
  span bigint NOT NULL,
  PRIMARY KEY (world, actor, span)
);

CREATE INDEX journal_actors_by_span ON worldstore.journal_actors (world, span);

-- A stack's data is its text or, if it has none, the JSON of its typed value.
CREATE OR REPLACE VIEW worldstore.player_items (world_slot, player, slot, item, count, data) AS
SELECT slot, id, worldstore.as_integer(stack -> 'slot'),
  coalesce(
    (SELECT value FROM worldstore.meta m WHERE m.world = r.world AND m.key = ('item_alias:' || (stack ->> 'item')) COLLATE "C"),
    stack ->> 'item'),
  worldstore.as_integer(stack -> 'count'),
  coalesce(nullif(stack ->> 'data', ''), stack ->> 'value', stack ->> 'data')
FROM worldstore.record_rows r JOIN worldstore.worlds USING (world),
  json_array_elements(worldstore.as_array(worldstore.readable(r.data) -> 'items')) stack
WHERE type = 'player' AND slot IS NOT NULL AND json_typeof(stack) = 'object';

CREATE TABLE worldstore.save_point_rows (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  point bigint NOT NULL,
  key text COLLATE "C" NOT NULL,
  checksum integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY (world, point, key)
);

CREATE TABLE worldstore.journal_items (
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

ALTER TABLE worldstore.journal_items ALTER data SET STORAGE EXTERNAL;

CREATE TABLE worldstore.journal_versions (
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

ALTER TABLE worldstore.journal_versions ALTER data SET STORAGE EXTERNAL;

CREATE TABLE worldstore.journal_keys (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  key bigint NOT NULL,
  segment bigint NOT NULL,
  PRIMARY KEY (world, key, segment)
);

CREATE TABLE worldstore.record_items (
  world bigint NOT NULL DEFAULT worldstore.current_world(),
  item text COLLATE "C" NOT NULL,
  type text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  PRIMARY KEY (world, item, type, id)
);

-- Players hold items with no declaration.
INSERT INTO worldstore.record_items
SELECT DISTINCT world, stack ->> 'item', type, id
FROM worldstore.record_rows, json_array_elements(worldstore.as_array(worldstore.readable(data) -> 'items')) stack
WHERE type = 'player' AND length(stack ->> 'item') <= 255 AND worldstore.as_number(stack -> 'count') > 0;

-- Each half of the union finds an item through the index: by its stored name, or by its new one.
CREATE VIEW worldstore.item_stacks (world_slot, type, id, item, count, slot, stack, dimension, x, y, z) AS
SELECT w.slot, r.type, r.id, h.shown, worldstore.as_number(stack -> coalesce(d.layout ->> 'count', 'count'))::bigint,
  worldstore.as_integer(stack -> 'slot'), stack, r.dimension, r.x, r.y, r.z
FROM (
  SELECT world, item AS shown, item, type, id FROM worldstore.record_items i
  WHERE NOT EXISTS (SELECT FROM worldstore.meta m WHERE m.world = i.world AND m.key = 'item_alias:' || i.item)
  UNION ALL
  SELECT world, m.value COLLATE "C", item, type, id FROM worldstore.meta m JOIN worldstore.record_items i USING (world)
  WHERE starts_with(m.key, 'item_alias:') AND i.item = substr(m.key, 12)
) h
JOIN worldstore.record_rows r USING (world, type, id)
JOIN worldstore.worlds w USING (world)
LEFT JOIN LATERAL (SELECT worldstore.readable(m.value) AS layout FROM worldstore.meta m
  WHERE m.world = r.world AND m.key = 'history:' || r.type) d ON true
CROSS JOIN json_array_elements(worldstore.as_array(
  worldstore.readable(r.data) #> string_to_array(coalesce(d.layout ->> 'stacks', 'items'), '.'))) stack
WHERE w.slot IS NOT NULL AND (stack ->> coalesce(d.layout ->> 'item', 'item')) COLLATE "C" = h.item
  AND worldstore.as_number(stack -> coalesce(d.layout ->> 'count', 'count')) > 0;

CREATE VIEW worldstore_world.item_stacks AS
SELECT type, id, item, count, slot, stack, dimension, x, y, z
FROM worldstore.item_stacks WHERE world_slot = (SELECT worldstore.current_slot());
