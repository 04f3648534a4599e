package dev.worldstore.lab;

import com.fasterxml.jackson.databind.JsonNode;
import dev.worldstore.History;
import dev.worldstore.RawRecord;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.cli.output.JsonDifference;
import dev.worldstore.cli.output.Text;
import dev.worldstore.lab.map.Colours;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One record: what it holds now, and what each of its versions changed. */
record RecordPast(SavesFolder slots) {
  private static final int PAGE = 20;
  private static final int MAX_FIELDS = 40;
  private static final int MAX_FIELD_CHARS = 200;

  /** How many of an item a version gained; below 0 if it lost them. */
  record Delta(String item, long count, String colour) {}

  /**
   * A version, and how it differs from the one before.
   *
   * @param record null if the change removed it
   * @param first whether there was no record before, as far as history knows
   * @param restacked whether its stacks differ, if only in their slots or data
   * @param command the command that puts this version back
   */
  record Version(
      long revision,
      Instant time,
      String actor,
      @Nullable ShownRecord record,
      boolean first,
      List<Delta> items,
      boolean restacked,
      List<JsonDifference> fields,
      int moreFields,
      String command) {}

  /**
   * The versions, newest first.
   *
   * @param now null if the record is gone
   * @param next the revision from which to go on, if there are older versions
   */
  record Answer(@Nullable ShownRecord now, List<Version> versions, @Nullable Long next) {}

  Answer of(World world, Request request) {
    RecordKey key = new RecordKey(request.text("type"), request.text("id"));
    long last = Math.min(request.revision(Long.MAX_VALUE), world.revision());
    RecordHistory history = world.history().records();
    Inventories inventories = new Inventories(world);
    List<RecordHistory.Version> kept =
        Newest.upTo(last, History.Filter.all(), part -> history.versions(key, part), PAGE + 1);
    List<Version> versions = new ArrayList<>();
    for (int i = 0; i < Math.min(PAGE, kept.size()); i++) {
      RecordHistory.Version version = kept.get(i);
      RawRecord before =
          i + 1 < kept.size() ? kept.get(i + 1).record() : before(history, key, version);
      versions.add(compare(world, key, before, version, inventories));
    }
    return new Answer(
        history.read(key).map(now -> ShownRecord.of(now, inventories)).orElse(null),
        versions,
        kept.size() > PAGE ? kept.get(PAGE).revision() : null);
  }

  private static @Nullable RawRecord before(
      RecordHistory history, RecordKey key, RecordHistory.Version oldest) {
    try {
      return history.read(key, oldest.revision() - 1).orElse(null);
    } catch (WorldStoreException.NotFound notKept) {
      return null;
    }
  }

  private Version compare(
      World world,
      RecordKey key,
      @Nullable RawRecord before,
      RecordHistory.Version version,
      Inventories inventories) {
    RawRecord after = version.record();
    JsonNode from = Inventories.value(before);
    JsonNode to = Inventories.value(after);
    List<Inventories.Stack> had = inventories.stacks(key.type(), from);
    List<Inventories.Stack> has = inventories.stacks(key.type(), to);
    // The stacks are told as items, which says more than their places in a list would.
    Optional<String> stacks = inventories.listOf(key.type()).map(list -> list + "[");
    List<JsonDifference> fields =
        before == null || after == null
            ? List.of()
            : JsonDifference.between(from, to).stream()
                .filter(field -> stacks.filter(field.path()::startsWith).isEmpty())
                .toList();
    return new Version(
        version.revision(),
        version.time(),
        version.actor(),
        after == null ? null : ShownRecord.of(after, inventories),
        before == null,
        deltas(had, has),
        !had.equals(has),
        fields.stream().limit(MAX_FIELDS).map(RecordPast::cut).toList(),
        Math.max(0, fields.size() - MAX_FIELDS),
        new CommandText("record", slots.path(world.slot()), key.type(), key.id())
            .option("--revision", version.revision())
            .flag("--restore")
            .toString());
  }

  private static List<Delta> deltas(List<Inventories.Stack> had, List<Inventories.Stack> has) {
    Map<String, Long> counts = new TreeMap<>();
    had.forEach(stack -> counts.merge(stack.item(), -stack.count(), Long::sum));
    has.forEach(stack -> counts.merge(stack.item(), stack.count(), Long::sum));
    return counts.entrySet().stream()
        .filter(count -> count.getValue() != 0)
        .map(
            count ->
                new Delta(
                    count.getKey(), count.getValue(), Colours.hex(Colours.ofBlock(count.getKey()))))
        .toList();
  }

  private static JsonDifference cut(JsonDifference field) {
    String from = field.from();
    String to = field.to();
    return new JsonDifference(
        field.path(),
        from == null ? null : Text.cut(from, MAX_FIELD_CHARS),
        to == null ? null : Text.cut(to, MAX_FIELD_CHARS));
  }
}
