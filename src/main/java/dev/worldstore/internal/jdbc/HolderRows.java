package dev.worldstore.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.MetaKeys;
import dev.worldstore.internal.format.StackLayout;
import dev.worldstore.internal.format.Tracking;
import dev.worldstore.internal.storage.RecordWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The index of which records hold which items today, within one transaction. It follows the records
 * and the declarations in either order, so whatever fills a world also fills it.
 */
final class HolderRows {
  private static final SqlTable TABLE = SqlTable.HOLDERS;
  private static final Select DECLARATION = new Select("value", SqlTable.META, "key = ?");
  private static final Select ALIASES =
      new Select("key, value", SqlTable.META, "key > ? AND key < ?");
  private static final Select HOLDERS = new Select("type, id", TABLE, "item = ?");
  private static final Select ONE = new Select(TABLE, "item = ? AND type = ? AND id = ?");
  private static final Select OF_TYPE =
      new Select(
          TABLE, "type = ? AND (item, type, id) > (?, ?, ?) ORDER BY item, type, id LIMIT 4096");
  private static final Select RECORDS =
      new Select("id, data", SqlTable.RECORDS, "type = ? AND id > ? ORDER BY id LIMIT 64");

  private final Session db;
  private final Map<String, Tracking> trackings = new HashMap<>();

  HolderRows(Session db) {
    this.db = db;
  }

  Tracking tracking(String type) {
    return trackings.computeIfAbsent(
        type,
        unused -> {
          List<String> texts =
              db.list(DECLARATION, row -> row.getString(1), MetaKeys.TRACKING + type);
          return Tracking.of(type, texts.isEmpty() ? null : texts.get(0));
        });
  }

  void forgetDeclarations() {
    trackings.clear();
  }

  Map<String, String> itemAliases() {
    String prefix = MetaKeys.ITEM_ALIAS;
    Map<String, String> aliases = new HashMap<>();
    db.forEach(
        ALIASES,
        row -> aliases.put(row.getString(1).substring(prefix.length()), row.getString(2)),
        prefix,
        prefix.replace(':', ';'));
    return aliases;
  }

  List<RecordKey> holders(String item) {
    return db.list(HOLDERS, row -> new RecordKey(row.getString(1), row.getString(2)), item);
  }

  boolean lists(RecordKey key, String item) {
    return !db.list(ONE, row -> true, item, key.type(), key.id()).isEmpty();
  }

  void write(List<RecordWrite> writes) {
    List<Object[]> gone = new ArrayList<>();
    List<Object[]> come = new ArrayList<>();
    for (RecordWrite write : writes) {
      StackLayout stacks = tracking(write.key().type()).stacks();
      if (stacks != null && !stacks.sameStacks(write.replaced(), write.record())) {
        Set<String> before = stacks.counts(write.replaced()).keySet();
        Set<String> after = stacks.counts(write.record()).keySet();
        addRows(gone, write.key(), before, after);
        addRows(come, write.key(), after, before);
      }
    }
    db.delete(TABLE, gone);
    db.upsert(TABLE, come.size(), come::get);
  }

  /** Lists a type's records afresh, once its declaration has changed. */
  void rebuild(String type) {
    trackings.remove(type);
    for (Object[] last = {"", "", ""}; ; ) {
      List<Object[]> page =
          db.list(
              OF_TYPE,
              row -> new Object[] {row.getString(1), row.getString(2), row.getString(3)},
              type,
              last[0],
              last[1],
              last[2]);
      if (page.isEmpty()) {
        break;
      }
      db.delete(TABLE, page);
      last = page.get(page.size() - 1);
    }
    StackLayout stacks = tracking(type).stacks();
    for (String after = ""; stacks != null && after != null; ) {
      after = listPage(type, stacks, after);
    }
  }

  /** Returns the page's last id, or null if it is empty. */
  private @Nullable String listPage(String type, StackLayout stacks, String after) {
    List<Object[]> rows = new ArrayList<>();
    List<String> ids =
        db.list(
            RECORDS,
            row -> {
              RecordKey key = new RecordKey(type, row.getString(1));
              byte[] json = Objects.requireNonNullElse(row.getString(2), "").getBytes(UTF_8);
              addRows(rows, key, stacks.counts(json).keySet(), Set.of());
              return key.id();
            },
            type,
            after);
    db.upsert(TABLE, rows.size(), rows::get);
    return ids.isEmpty() ? null : ids.get(ids.size() - 1);
  }

  private static void addRows(
      List<Object[]> rows, RecordKey key, Set<String> items, Set<String> except) {
    for (String item : items) {
      if (!except.contains(item)) {
        rows.add(new Object[] {item, key.type(), key.id()});
      }
    }
  }
}
