package dev.worldstore.lab;

import dev.worldstore.History;
import dev.worldstore.RecordHistory;
import dev.worldstore.RecordKey;
import dev.worldstore.World;
import dev.worldstore.lab.map.Colours;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who moved which items, newest first, and who took them out of other actors' containers. */
final class ItemMoves {
  private static final int MAX_MOVES = 50_000;
  private static final int PAGE = 100;
  private static final int MAX_ROWS = 2000;
  private static final int MAX_TAKERS = 3;
  private static final int MAX_NAMES = 5;
  private static final int MAX_HOLDERS = 20;

  /** A transfer, with the owner of its source if that is not its actor. */
  record Row(ItemTransfer transfer, String colour, @Nullable String takenFrom) {}

  /** What one actor took out of the containers of others. */
  record Taker(
      String actor,
      String colour,
      long count,
      List<Visit.Count> items,
      List<Visit.Count> owners,
      Instant since,
      Instant until) {}

  record Holder(RecordKey key, String item, long count) {}

  /**
   * A page of transfers.
   *
   * @param takers those who took the most, in all the moves that were read
   * @param holders the records that hold the most of the items that were asked for
   * @param next the revision from which to go on, if there may be more
   * @param complete whether the world still has all of its history
   */
  record Answer(
      List<Row> rows,
      List<Taker> takers,
      List<Holder> holders,
      @Nullable Long next,
      boolean complete) {}

  private ItemMoves() {}

  static Answer of(World world, Request request) {
    History history = world.history();
    History.Filter filter = ActorNames.resolve(world, request);
    Search item = request.search("item");
    List<RecordHistory.Move> moves =
        Newest.upTo(
            Math.min(request.revision(Long.MAX_VALUE), world.revision()),
            filter,
            part -> history.records().moves(part).filter(move -> item.isIn(move.item())),
            MAX_MOVES);
    Long next = null;
    List<RecordHistory.Move> whole = moves;
    if (moves.size() == MAX_MOVES) {
      // The oldest change may have been cut in two, so the next page starts with it.
      long oldest = moves.get(MAX_MOVES - 1).revision();
      long left = moves.get(0).revision() > oldest ? oldest : oldest - 1;
      whole = moves.stream().filter(move -> move.revision() > left).toList();
      next = left;
    }
    Owners owners = new Owners(history);
    boolean everyday = request.flag("everyday");
    List<Row> rows =
        ItemTransfers.of(whole).stream()
            .filter(transfer -> everyday || !transfer.isEveryday())
            .map(transfer -> row(transfer, owners))
            .toList();
    int end = endOfPage(rows);
    return new Answer(
        rows.subList(0, Math.min(end, MAX_ROWS)),
        takers(rows),
        holders(history.records(), item, moves),
        end < rows.size() ? Long.valueOf(rows.get(end).transfer.revision()) : next,
        history.covers(filter));
  }

  /** A page ends between two changes and, unless it grows too long, outside every transfer. */
  private static int endOfPage(List<Row> rows) {
    long first = Long.MAX_VALUE;
    for (int end = 0; end < rows.size(); end++) {
      ItemTransfer transfer = rows.get(end).transfer;
      if (end >= PAGE
          && transfer.revision()
              < (end < MAX_ROWS / 2 ? first : rows.get(end - 1).transfer.revision())) {
        return end;
      }
      first = Math.min(first, transfer.firstRevision());
    }
    return rows.size();
  }

  private static Row row(ItemTransfer transfer, Owners owners) {
    String owner =
        Optional.ofNullable(transfer.from())
            .filter(from -> ActorNames.isPerson(transfer.actor()))
            .flatMap(from -> owners.of(from, transfer.firstRevision()))
            .filter(name -> !name.equals(transfer.actor()))
            .orElse(null);
    return new Row(transfer, Colours.hex(Colours.ofBlock(transfer.item())), owner);
  }

  private static List<Taker> takers(List<Row> rows) {
    return rows.stream()
        .filter(row -> row.takenFrom != null)
        .collect(
            Collectors.groupingBy(row -> row.transfer.actor(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(ItemMoves::taker)
        .sorted(Comparator.comparingLong(Taker::count).reversed())
        .limit(MAX_TAKERS)
        .toList();
  }

  private static Taker taker(List<Row> taken) {
    Map<String, Long> items = new HashMap<>();
    Map<String, Long> owners = new HashMap<>();
    for (Row row : taken) {
      items.merge(row.transfer.item(), row.transfer.count(), Long::sum);
      owners.merge(row.takenFrom, row.transfer.count(), Long::sum);
    }
    List<Instant> times =
        taken.stream()
            .flatMap(row -> Stream.of(row.transfer.since(), row.transfer.time()))
            .sorted()
            .toList();
    String actor = taken.get(0).transfer.actor();
    return new Taker(
        actor,
        Colours.hex(Colours.ofActor(actor)),
        items.values().stream().mapToLong(Long::longValue).sum(),
        Visit.commonest(items, MAX_NAMES),
        Visit.commonest(owners, MAX_NAMES),
        times.get(0),
        times.get(times.size() - 1));
  }

  /** Asks for the name as it was typed, too, since an imported item may never have moved. */
  private static List<Holder> holders(
      RecordHistory records, Search item, List<RecordHistory.Move> moves) {
    if (item.text().isEmpty()) {
      return List.of();
    }
    String plain = item.text().toLowerCase(Locale.ROOT).replace(' ', '_');
    return Stream.concat(
            Stream.of(item.text(), plain, "minecraft:" + plain),
            moves.stream().map(RecordHistory.Move::item).distinct().limit(MAX_NAMES))
        .distinct()
        .flatMap(
            name ->
                records.holders(name).entrySet().stream()
                    .map(held -> new Holder(held.getKey(), name, held.getValue())))
        .sorted(Comparator.comparingLong(Holder::count).reversed())
        .limit(MAX_HOLDERS)
        .toList();
  }
}
