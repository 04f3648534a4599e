package dev.worldstore.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Change;
import dev.worldstore.RecordKey;
import dev.worldstore.RecordType;
import dev.worldstore.World;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.world.Inside;
import dev.worldstore.testing.Worlds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("contract")
class RecordPagesTest {
  private static final RecordType<byte[]> BLOBS = RecordType.bytes("blob", 1);

  @TempDir Path folder;

  @Test
  void aPageEndsAtItsBytesOrItsKeys_andNoRecordIsMissed() {
    List<RecordKey> keys =
        IntStream.range(0, 1200).mapToObj(i -> new RecordKey("blob", "r" + i)).toList();
    Map<RecordKey, Integer> sizes = new HashMap<>();
    try (World world = Worlds.open(folder)) {
      Change change = world.change("a");
      for (int i = 1; i < keys.size(); i += 2) {
        int size = i < 10 ? StorageReader.RECORD_PAGE_BYTES / 2 : i % 7;
        change.put(BLOBS, keys.get(i).id(), new byte[size]);
        sizes.put(keys.get(i), size);
      }
      change.commit();
      world.flush();
      try (StorageReader db = Inside.of(world).storage().read()) {
        assertThat(db.recordPage(keys, StorageReader.BadRecords.REFUSE)).hasSize(4);
        assertThat(db.recordPage(keys.subList(10, 1200), StorageReader.BadRecords.REFUSE))
            .hasSize(StorageReader.RECORD_PAGE_KEYS);
        List<RecordKey> shown = new ArrayList<>();
        db.forEachRecord(
            keys,
            (key, record) -> {
              shown.add(key);
              assertThat(record == null ? null : record.value().length).isEqualTo(sizes.get(key));
            });
        assertThat(shown).isEqualTo(keys);
      }

      Change deletion = world.change("a");
      keys.forEach(key -> deletion.delete(BLOBS, key.id()));
      deletion.commit();
      Worlds.assertConsistent(world);
      assertThat(world.repository(BLOBS).count()).isZero();
    }
  }
}
