package dev.worldstore.internal.journal;

import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.ByteSink;
import dev.worldstore.internal.format.ByteSource;
import dev.worldstore.internal.storage.Log;
import dev.worldstore.internal.storage.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The log of item moves: each item whose count a change altered in a record. */
public final class MoveLog extends RecordLog<MoveLog.Move> {
  public static final MoveLog INSTANCE = new MoveLog();

  private static final int MOVE_WEIGHT = 32;
  private static final int TEXTS_A_MOVE = 4;

  /** A move, with the name that its item had at the time. */
  public record Move(long revision, String actor, RecordKey key, String item, long delta) {}

  private MoveLog() {
    super(Log.ITEMS);
  }

  /** Names are stored once a row, so they count for little. */
  @Override
  int weight(Move move) {
    return MOVE_WEIGHT + (move.actor.length() + move.key.id().length() + move.item.length()) / 8;
  }

  @Override
  void addKeys(Move move, Set<Long> keys) {
    keys.add(keyOf(move.key));
    keys.add(keyOfActor(move.actor));
  }

  @Override
  void write(ByteSink out, List<Move> entries, long firstRevision) {
    List<Move> moves = new ArrayList<>(entries);
    moves.sort(Comparator.comparingLong(Move::revision));
    out.unsigned(moves.size());
    long revision = firstRevision;
    for (Move move : moves) {
      out.unsigned(move.revision - revision);
      revision = move.revision;
    }
    Map<String, Integer> numbers = new LinkedHashMap<>();
    List<Function<Move, String>> columns =
        List.of(move -> move.key.type(), Move::item, Move::actor, move -> move.key.id());
    for (Function<Move, String> column : columns) {
      for (Move move : moves) {
        Integer known = numbers.putIfAbsent(column.apply(move), numbers.size() + 1);
        out.unsigned(known == null ? 0 : known);
      }
    }
    moves.forEach(move -> out.signed(move.delta));
    numbers.keySet().forEach(out::text);
  }

  @Override
  List<Move> read(ByteSource in, Segment row) {
    int size = in.upTo(ROW_WEIGHT / MOVE_WEIGHT);
    long[] revisions = new long[size];
    for (int i = 0; i < size; i++) {
      revisions[i] =
          revision(in, row, (i == 0 ? row.firstRevision() : revisions[i - 1]) + in.unsigned());
    }
    int[] numbers = new int[TEXTS_A_MOVE * size];
    int distinct = 0;
    for (int i = 0; i < numbers.length; i++) {
      int number = in.upTo(distinct);
      numbers[i] = number == 0 ? distinct++ : number - 1;
    }
    long[] deltas = new long[size];
    Arrays.setAll(deltas, i -> in.signed());
    String[] texts = new String[distinct];
    Arrays.setAll(texts, i -> in.text());
    List<Move> moves = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      RecordKey key = new RecordKey(texts[numbers[i]], texts[numbers[3 * size + i]]);
      moves.add(
          new Move(
              revisions[i],
              texts[numbers[2 * size + i]],
              key,
              texts[numbers[size + i]],
              deltas[i]));
    }
    return moves;
  }
}
