package dev.worldstore.internal.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Position;
import dev.worldstore.RecordKey;
import dev.worldstore.internal.format.StoredRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordWritesTest {
  private static final RecordKey MOB = new RecordKey("mob", "1");

  /** Half of the keys have one hash, since "Aa" and "BB" do. */
  private static final List<RecordKey> KEYS =
      IntStream.range(0, 256)
          .mapToObj(
              i ->
                  i < 128
                      ? new RecordKey("mob", collidingId(i))
                      : new RecordKey(i % 2 == 0 ? "mob" : "chest", "é" + i / 2))
          .toList();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void everyVersionComesBack_exceptThoseThatWereTakenBack(long seed) {
    Random random = new Random(seed);
    RecordWrites batch = new RecordWrites();
    Map<RecordKey, List<RecordVersion>> model = new LinkedHashMap<>();
    for (int change = 0; change < 30; ) {
      Mutation mutation = new Mutation(false);
      Map<RecordKey, RecordVersion> own = new HashMap<>();
      int choices = 1 + random.nextInt(8 + 8 * change);
      for (int left = random.nextInt(120); left > 0; left--) {
        RecordKey key = KEYS.get(random.nextInt(choices) * 7 % KEYS.size());
        StoredRecord record = random.nextInt(8) == 0 ? null : record(key, random);
        mutation.write(key, record);
        own.put(key, new RecordVersion(change, record));
      }
      assertThat(mutation.recordBytes())
          .isEqualTo(own.values().stream().mapToLong(put -> Mutation.weight(put.record())).sum());
      batch.addAll(mutation.records(), change);
      if (random.nextInt(3) == 0) {
        batch.forget(change);
      } else {
        own.forEach((key, put) -> model.computeIfAbsent(key, k -> new ArrayList<>()).add(put));
        change++;
      }
    }

    SortedRecords sorted = batch.sorted();
    assertThat(sorted.keyCount()).isEqualTo(model.size());
    for (RecordKey key : KEYS) {
      List<RecordVersion> expected = model.getOrDefault(key, List.of());
      int number = sorted.numberOf(key);
      assertThat(number < 0).isEqualTo(expected.isEmpty());
      if (number >= 0) {
        assertThat(sorted.key(number)).isEqualTo(key);
        assertThat(
                IntStream.range(sorted.firstWrite(number), sorted.firstWrite(number + 1))
                    .mapToObj(write -> sorted.version(write, key)))
            .containsExactlyElementsOf(expected);
      }
      RecordVersion before = null;
      for (RecordVersion version : expected) {
        assertThat(batch.newest(key, version.change() - 1)).isEqualTo(before);
        assertThat(batch.newest(key, version.change())).isEqualTo(version);
        before = version;
      }
      assertThat(batch.newest(key)).isEqualTo(before);
    }
  }

  @Test
  void aPackedRecord_keepsItsGivenDigest_andThatItWasPutBlind() {
    var links = new StoredRecord.Links(null, false, null, List.of());
    StoredRecord record = new StoredRecord(MOB, 1, true, new byte[] {'2'}, links, -77);
    record.markBlindPut();
    RecordWrites own = new RecordWrites();
    own.write(MOB, record);
    RecordWrites batch = new RecordWrites();
    batch.addAll(own, 0);

    assertThat(batch.newest(MOB).record().digest()).isEqualTo(-77);
    assertThat(batch.newest(MOB).record().isBlindPut()).isTrue();
  }

  @Test
  void aChangeThatPutsOneRecordAgainAndAgain_holdsFewOfThePuts() {
    Random random = new Random(1);
    Mutation mutation = new Mutation(false);
    for (int i = 0; i < 1000; i++) {
      mutation.write(MOB, record(MOB, random));
    }
    assertThat(mutation.records().writeCount()).isLessThan(20);
  }

  private static String collidingId(int number) {
    return Integer.toBinaryString(128 + number).replace("0", "Aa").replace("1", "BB");
  }

  private static StoredRecord record(RecordKey key, Random random) {
    byte[] value = new byte[random.nextInt(random.nextBoolean() ? 100 : 1500)];
    random.nextBytes(value);
    var links =
        new StoredRecord.Links(
            random.nextBoolean() ? null : new Position(-1, random.nextGaussian(), 64, -1e9),
            false,
            random.nextBoolean() ? null : KEYS.get(random.nextInt(KEYS.size())),
            random.nextBoolean() ? List.of() : List.of("name=名" + random.nextInt(), "owner="));
    return new StoredRecord(key, 1 + random.nextInt(300), random.nextBoolean(), value, links, 0);
  }
}
