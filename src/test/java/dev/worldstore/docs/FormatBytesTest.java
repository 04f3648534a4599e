package dev.worldstore.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.Box;
import dev.worldstore.World;
import dev.worldstore.testing.Worlds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The worked example of docs/format.md, from the page's own rules and from the store. */
class FormatBytesTest {
  private static final long G = 0x9e3779b97f4a7c15L;

  @TempDir Path saves;

  @Test
  void theExample_isWhatTheStoreWrites() throws IOException {
    ByteBuffer row =
        ByteBuffer.allocate(36).putLong(0).putLong(0).putLong(-1).putLong(4).putInt(0x030da201);
    CRC32C crc = new CRC32C();
    crc.update(row.array());
    long name = 5;
    for (char c : "stone".toCharArray()) {
      name = Long.rotateLeft((name ^ c) * G, 29);
    }
    long cells = mix(G * (0x0da + 1)) + mix(G * (0x0db + 1)) + mix(G * (0x0dc + 1));
    long factor = combine(combine(1, 4), 0xffffffffL) | 1;
    String hash = HexFormat.of().toHexDigits(factor * cells * combine(name, 1));

    try (World world = Worlds.open(saves)) {
      world.change("a").fill(Box.of(10, 64, -3, 12, 64, -3), world.blockId("stone")).commit();
      assertThat(Worlds.rows(world, "SELECT hex(data), checksum FROM edit_rows"))
          .containsExactly("030DA201|" + (int) crc.getValue());
      assertThat(world.contentHash()).isEqualTo(hash);
    }
    assertThat(Files.readString(Path.of("docs/format.md")))
        .contains("`03 0D A2 01`", "`" + (int) crc.getValue() + "`", "`" + hash + "`");
  }

  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }

  private static long combine(long hash, long value) {
    return mix((hash + G) * 0xd6e8feb86659fd93L + value);
  }
}
