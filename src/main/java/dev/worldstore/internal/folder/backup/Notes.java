package dev.worldstore.internal.folder.backup;

import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.sqlite.GameTables;
import dev.worldstore.internal.sqlite.SqliteInspection;
import dev.worldstore.internal.storage.Inspection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What must be known of a world when its database cannot be trusted: how it began, and which
 * backups a restore has left behind. Only the holder of the slot's lock writes them.
 */
public final class Notes {
  private static final String META = "meta:";
  private static final String CONSTANTS = "constant_rows";
  private static final String ABANDONED = "abandoned:";
  private static final String ROOT = "root:";
  private static final String GAME_TABLE = "game_table:";
  private static final String FORMAT = "format";
  private static final String SUSPECT = "suspect";
  private static final String NO_BACKUPS = "no_backups";
  private static final String HAS_RECORDS = "has_records";
  private static final String ARCHIVE_OWNER = "archive_owner";
  private static final String NEXT_ARCHIVE_OWNER = "next_archive_owner";
  private static final String ARCHIVE_PLACE = "archive_place";
  private static final String SHARED_SEGMENT = "shared_segment";
  private static final String SHARED_REVISION = "shared_revision";
  private static final String RESTORED = "restored";
  private static final String SETTING = "setting:";
  private static final String ROTATION = "rotation:";
  private static final String CHECK_PROGRESS = "patrol:";

  /** The metadata that changes without a revision, so that no replay brings it back. */
  public static final List<String> SETTINGS =
      List.of(MetaKeys.HISTORY_RETENTION, MetaKeys.REPLICA_OF);

  /** How far the background check has got, and when it last got to the end. */
  public record CheckProgress(long finishedAt, int table, long position) {}

  private final SortedMap<String, String> items;

  private Notes(SortedMap<String, String> items) {
    this.items = items;
  }

  /** Returns a folder's notes, which are empty if they are missing or damaged. */
  public static Notes read(SlotFolder folder) {
    SortedMap<String, String> items = Checksummed.read(folder.notes(), Notes::decode);
    return new Notes(items == null ? new TreeMap<>() : items);
  }

  /** Reads what {@link #toBytes} gave; the notes are empty if that is damaged. */
  static Notes of(byte[] bytes) {
    SortedMap<String, String> items = Checksummed.read(bytes, Notes::decode);
    return new Notes(items == null ? new TreeMap<>() : items);
  }

  private static SortedMap<String, String> decode(ByteSource in) {
    SortedMap<String, String> items = new TreeMap<>();
    while (in.remaining() > 0) {
      items.put(in.text(), in.text());
    }
    return items;
  }

  /** Edits a folder's notes, and writes them if that changed them. */
  public static void update(SlotFolder folder, Consumer<Notes> edit) {
    Notes notes = read(folder);
    SortedMap<String, String> before = new TreeMap<>(notes.items);
    edit.accept(notes);
    if (!before.equals(notes.items)) {
      notes.write(folder);
    }
  }

  public void write(SlotFolder folder) {
    Checksummed.write(folder.notes(), encode());
  }

  public byte[] toBytes() {
    return Checksummed.withChecksum(encode());
  }

  private ByteSink encode() {
    ByteSink out = new ByteSink();
    items.forEach((key, value) -> out.text(key).text(value));
    return out;
  }

  /** Records a sound world. Its origin is recorded only once, though its generator may change. */
  public void describe(SqliteInspection world) {
    SortedMap<String, String> meta = world.db().meta();
    String worldId = MetaKeys.worldId(meta).toString();
    if (!describes(worldId, world.format())) {
      items.put(CONSTANTS, world.constantRows());
    }
    if (!worldId.equals(worldId())) {
      replace(META, originOf(meta));
    }
    settings(settingsOf(key -> meta.get(key)));
    replace(ROOT, world.roots());
    replace(GAME_TABLE, Map.of());
    GameTables.names(world).forEach(name -> items.put(GAME_TABLE + name, ""));
    items.put(FORMAT, Integer.toString(world.format()));
    boolean any = world.db().head().counts().records() > 0;
    items.compute(HAS_RECORDS, (key, old) -> any ? "" : null);
  }

  /** Returns the part of a world's metadata that it is created with. */
  public static SortedMap<String, String> originOf(Map<String, String> meta) {
    SortedMap<String, String> origin = new TreeMap<>(MetaKeys.of(MetaKeys.spec(meta)));
    origin.put(MetaKeys.WORLD_ID, MetaKeys.worldId(meta).toString());
    origin.put(MetaKeys.CREATED, MetaKeys.created(meta).toString());
    return origin;
  }

  /** Returns the notes for a copy of the world, which began the same way under another id. */
  public Notes forCopy(String copyId) {
    Notes copy = new Notes(new TreeMap<>());
    if (worldId() != null) {
      copy.replace(META, origin());
      copy.items.put(META + MetaKeys.WORLD_ID, copyId);
    }
    return copy;
  }

  /** Forgets what was known of a file that is being replaced by a verified one. */
  public void startAfresh() {
    items.remove(FORMAT);
    items.remove(SUSPECT);
    replace(CHECK_PROGRESS, Map.of());
  }

  boolean describes(@Nullable String worldId, int format) {
    return worldId != null && worldId.equals(worldId()) && format == format();
  }

  public @Nullable String worldId() {
    return items.get(META + MetaKeys.WORLD_ID);
  }

  /** Returns the format that the world was last opened in; 0 if that is not known. */
  public int format() {
    return (int) number(FORMAT, 0);
  }

  /** Returns the metadata that the world was created with; none if that is not known. */
  public SortedMap<String, String> origin() {
    return section(META);
  }

  /** Returns the page at which each table started, in case the schema is lost. */
  public Map<String, Long> roots() {
    Map<String, Long> roots = new TreeMap<>();
    section(ROOT).keySet().forEach(table -> roots.put(table, number(ROOT + table, 0)));
    return roots;
  }

  /** Returns the tables that the game had added when the world was last opened. */
  public Set<String> gameTables() {
    return section(GAME_TABLE).keySet();
  }

  @Nullable String constantRows() {
    return items.get(CONSTANTS);
  }

  boolean isAbandoned(String backup) {
    return items.containsKey(ABANDONED + backup);
  }

  /** Sets the backups that hold changes which the world no longer has. */
  public void abandon(List<BackupFile> backups) {
    replace(ABANDONED, Map.of());
    backups.forEach(backup -> items.put(ABANDONED + backup.name(), ""));
  }

  /** Returns whether damage was met since the world was last verified in full. */
  public boolean isSuspect() {
    return items.containsKey(SUSPECT);
  }

  public void suspect(boolean suspect) {
    items.compute(SUSPECT, (key, old) -> suspect ? "" : null);
  }

  /** Returns the token of the last opening that has claimed an archive. It is no secret. */
  public @Nullable String archiveOwner() {
    return items.get(ARCHIVE_OWNER);
  }

  /** Comes before an archive gets a new token, so that a crash in between locks nobody out. */
  public void claimingArchive(String token, @Nullable String owner) {
    items.put(NEXT_ARCHIVE_OWNER, token);
    if (owner != null) {
      items.put(ARCHIVE_OWNER, owner);
    }
  }

  /** From now on, whatever reaches the archive is this world's own past. */
  public void claimedArchive(String token, String place) {
    items.put(ARCHIVE_OWNER, token);
    items.put(ARCHIVE_PLACE, digest(place));
    items.keySet().removeAll(List.of(NEXT_ARCHIVE_OWNER, SHARED_SEGMENT, SHARED_REVISION));
  }

  public boolean lastArchiveWas(String place) {
    return digest(place).equals(items.get(ARCHIVE_PLACE));
  }

  private static String digest(String place) {
    return Long.toHexString(Digests.text(place));
  }

  /**
   * Notes that the slot goes its own way from a segment and a revision. Beyond the lowest such
   * point, whatever the archive's owner has written is not this world's past.
   */
  public void partFromArchive(long segment, long revision) {
    if (items.containsKey(SHARED_REVISION) && revision < sharedRevision()) {
      // A restore accepts only the loss that it makes itself.
      restored(false);
    }
    items.put(SHARED_SEGMENT, Long.toString(Math.min(segment, sharedSegment())));
    items.put(SHARED_REVISION, Long.toString(Math.min(revision, sharedRevision())));
  }

  /** Returns the last segment's number that the slot has in common with the archive's owner. */
  public long sharedSegment() {
    return number(SHARED_SEGMENT, Long.MAX_VALUE);
  }

  /** Returns the last revision that the world has in common with the archive's owner. */
  public long sharedRevision() {
    return number(SHARED_REVISION, Long.MAX_VALUE);
  }

  /** Returns whether someone has asked for a restore, which the archive has yet to follow. */
  public boolean isRestored() {
    return items.containsKey(RESTORED);
  }

  public void restored(boolean restored) {
    items.compute(RESTORED, (key, old) -> restored ? "" : null);
  }

  /** Returns a world's {@link #SETTINGS}. One that is not set is empty. */
  public static Map<String, String> settingsOf(Function<String, @Nullable String> meta) {
    Map<String, String> settings = new TreeMap<>();
    SETTINGS.forEach(key -> settings.put(key, Objects.requireNonNullElse(meta.apply(key), "")));
    return settings;
  }

  /** Returns the settings as they were last noted; none if they never were. */
  public Map<String, String> settings() {
    return section(SETTING);
  }

  public void settings(Map<String, String> settings) {
    replace(SETTING, settings);
  }

  public boolean knowsArchiveOwner(String token) {
    return token.equals(archiveOwner()) || token.equals(items.get(NEXT_ARCHIVE_OWNER));
  }

  /** Returns whether the game last opened the world with automatic backups. */
  public boolean backups() {
    return !items.containsKey(NO_BACKUPS);
  }

  public void backups(boolean automatic) {
    items.compute(NO_BACKUPS, (key, old) -> automatic ? null : "");
  }

  /** Returns whether the world had records when it was last opened. */
  public boolean hasRecords() {
    return items.containsKey(HAS_RECORDS);
  }

  /** Returns the game's rotation, which a backup from the command line follows too. */
  Settings.Rotation rotation() {
    Settings.Rotation usual = Settings.Rotation.USUAL;
    return new Settings.Rotation(
        (int) Math.max(2, number(ROTATION + "last", usual.last())),
        (int) number(ROTATION + "daily", usual.daily()),
        (int) number(ROTATION + "weekly", usual.weekly()));
  }

  public void rotation(Settings.Rotation rotation) {
    if (!rotation.equals(rotation())) {
      replace(
          ROTATION,
          Map.of("last", rotation.last(), "daily", rotation.daily(), "weekly", rotation.weekly()));
    }
  }

  public CheckProgress checkProgress() {
    return new CheckProgress(
        number(CHECK_PROGRESS + "finished", 0),
        Math.max(0, (int) number(CHECK_PROGRESS + "table", 0)),
        number(CHECK_PROGRESS + "position", Inspection.START));
  }

  public void checkProgress(CheckProgress progress) {
    replace(
        CHECK_PROGRESS,
        Map.of(
            "finished",
            progress.finishedAt,
            "table",
            progress.table,
            "position",
            progress.position));
  }

  private long number(String key, long usual) {
    try {
      return Long.parseLong(items.getOrDefault(key, Long.toString(usual)));
    } catch (NumberFormatException e) {
      return usual;
    }
  }

  private SortedMap<String, String> section(String prefix) {
    return MetaKeys.section(items, prefix);
  }

  private void replace(String prefix, Map<String, ?> section) {
    items.keySet().removeIf(key -> key.startsWith(prefix));
    section.forEach((key, value) -> items.put(prefix + key, value.toString()));
  }
}
