package dev.worldstore.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.World;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.engine.Settings;
import dev.worldstore.internal.jdbc.Session;
import dev.worldstore.internal.sqlite.Migrations;
import dev.worldstore.internal.sqlite.SqliteFile;
import dev.worldstore.internal.sqlite.SqliteStorage;
import dev.worldstore.internal.storage.Storage;
import dev.worldstore.internal.storage.StorageReader;
import dev.worldstore.internal.transfer.ContentTotals;
import dev.worldstore.internal.transfer.Contents;
import dev.worldstore.internal.transfer.JsonImport;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The JSON import, into one real file that is emptied each time, since making one is slow. */
final class JsonDecoder implements Decoder {
  private final Path scratch;
  private final Storage storage;
  private final Session eraser;
  private final List<String> deletes;

  JsonDecoder(Path scratch) {
    this.scratch = scratch;
    SqliteFile file = new SqliteFile(scratch.resolve("import.db"));
    Migrations.create(file);
    storage = SqliteStorage.forWriting(file, () -> {});
    eraser = file.open(SqliteFile.Access.WRITE);
    deletes =
        eraser.list(
            "SELECT name FROM sqlite_schema WHERE type = 'table'",
            row -> "DELETE FROM " + row.getString(1));
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    try (World world = SampleWorld.open(scratch)) {
      ByteArrayOutputStream json = new ByteArrayOutputStream();
      world.exportJson(json);
      return List.of(json.toByteArray());
    }
  }

  @Override
  public boolean accepts(byte[] input) {
    try {
      JsonImport.read(new ByteArrayInputStream(input), "w", storage, Settings.DEFAULTS);
    } catch (WorldStoreException.Invalid
        | WorldStoreException.LimitExceeded
        | WorldStoreException.UnsupportedFormat refused) {
      return false;
    }
    try (StorageReader db = storage.read()) {
      ContentTotals totals = new ContentTotals();
      assertThat(Contents.read(db, totals).mark().contentHash()).isEqualTo(totals.contentHash());
    }
    eraser.update("BEGIN");
    deletes.forEach(eraser::update);
    eraser.update("COMMIT");
    return true;
  }

  @Override
  public void close() {
    SqliteFile.close(eraser);
    storage.close();
  }
}
