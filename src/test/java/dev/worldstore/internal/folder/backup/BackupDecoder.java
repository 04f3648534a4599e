package dev.worldstore.internal.folder.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Saves;
import dev.worldstore.World;
import dev.worldstore.fuzz.Decoder;
import dev.worldstore.fuzz.SampleWorld;
import dev.worldstore.internal.format.ByteSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The small checked values beside a world: each input is tried as a backup's header, notes and
 * mark.
 */
public final class BackupDecoder implements Decoder {
  private final Path scratch;
  private final SlotFolder folder;
  private final Path backup;
  private final List<byte[]> seeds;
  private final byte[] magic;

  public BackupDecoder(Path scratch) throws IOException {
    this.scratch = scratch.resolve("backed-up");
    folder = new SlotFolder(this.scratch.resolve("w"));
    try (World world = SampleWorld.open(this.scratch)) {
      backup = folder.backups().resolve(world.care().backup().name());
    }
    byte[] file = Files.readAllBytes(backup);
    magic = Arrays.copyOf(file, 4);
    int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(4);
    seeds =
        List.of(
            unsealed(Arrays.copyOfRange(file, 8, 8 + length)),
            unsealed(Files.readAllBytes(folder.notes())),
            unsealed(Files.readAllBytes(folder.mark())));
  }

  private static byte[] unsealed(byte[] checked) {
    return Arrays.copyOf(checked, checked.length - 4);
  }

  @Override
  public List<byte[]> seeds() {
    return seeds;
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    byte[] checked = Checksummed.withChecksum(new ByteSink().raw(input));
    ByteBuffer file = ByteBuffer.allocate(8 + checked.length).order(ByteOrder.LITTLE_ENDIAN);
    Files.write(backup, file.put(magic).putInt(checked.length).put(checked).array());
    Files.write(folder.notes(), checked);
    Files.write(folder.mark(), checked);
    Notes notes = Notes.read(folder);
    notes.rotation();
    notes.checkProgress();
    Saves.in(scratch).care("w").backups().forEach(found -> assertThat(found.time()).isNotNull());
    return DurableMark.read(folder) != null || notes.worldId() != null;
  }
}
