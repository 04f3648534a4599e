package dev.worldstore.internal.format.voxel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.worldstore.testing.BlockArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Saved worlds depend on these bytes: a change that fails here needs a new method number. */
class VoxelFormatTest {
  private static final HexFormat HEX = HexFormat.of();

  @Test
  void theExamplesInTheManualAreTheBytes() throws IOException {
    Map<String, byte[]> examples = new HashMap<>();
    Pattern.compile("(?m)^\\| (.+) \\| `([0-9a-f ]+)` \\|$")
        .matcher(Files.readString(Path.of("docs/voxel-format.md")))
        .results()
        .forEach(row -> examples.put(row.group(1), HEX.parseHex(row.group(2).replace(" ", ""))));
    assertThat(examples).hasSize(8);

    assertThat(VoxelCodec.uniformBlocks((char) 300))
        .isEqualTo(examples.get("Block 300 everywhere"));
    assertThat(VoxelCodec.uniformLayer((byte) 240)).isEqualTo(examples.get("A layer of 240"));
    assertThat(BlockArrays.encode(Samples.floor()))
        .isEqualTo(examples.get("Block 300 below y = 4, block 0 above"));
    assertThat(VoxelCodec.encodeLayer(Samples.lowBytes(Samples.floor())))
        .isEqualTo(examples.get("A layer of 44 below y = 4, 0 above"));
    assertThat(BlockArrays.decode(examples.get("The same blocks, dense")))
        .isEqualTo(Samples.floor());
    assertThat(VoxelCodec.decodeLayer(examples.get("The same layer, dense")))
        .isEqualTo(Samples.lowBytes(Samples.floor()));
    // Another version of Zstd may write other bytes, but must read these.
    char[] stripes = Samples.blocks(i -> i % 3);
    assertThat(BlockArrays.decode(examples.get("Blocks 0, 1, 2 in turn"))).isEqualTo(stripes);
    assertThat(VoxelCodec.decodeLayer(examples.get("A layer of 0, 1, 2 in turn")))
        .isEqualTo(Samples.lowBytes(stripes));
  }

  @Test
  void theRowsAreFrozen() throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    for (int seed = 0; seed < 60; seed++) {
      byte[] blocks = BlockArrays.encode(Samples.terrain(seed, seed));
      // The codec gives some of these to Zstd, whose bytes may change.
      byte[] light = new RowEncoder(Samples.light(seed), 0).encode();
      assertThat(blocks[0]).isEqualTo(Header.ROW_BLOCKS);
      digest.update(blocks);
      digest.update(light);
    }
    digest.update(RowCodes.DECODE, 0, RowCodes.CONTEXTS << RowCodes.MAX_BITS);
    assertThat(HEX.formatHex(digest.digest()))
        .isEqualTo("42e5dec183546975a9da73569e5c5ae462802839fd62ff132a032084e4829fbb");
  }

  @Test
  void theModelIsFrozen() throws NoSuchAlgorithmException {
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    for (int seed = 0; seed < 60; seed++) {
      byte[] blocks = VoxelCodec.dense(BlockArrays.encode(Samples.terrain(seed, seed)));
      byte[] light = VoxelCodec.dense(VoxelCodec.encodeLayer(Samples.light(seed)));
      assertThat(blocks[0]).isEqualTo(Header.MODELLED_BLOCKS);
      assertThat(light[0]).isEqualTo(Header.MODELLED_LAYER);
      digest.update(blocks);
      digest.update(light);
    }
    digest.update(Arrays.toString(new String(Priors.BLOCKS).chars().toArray()).getBytes(UTF_8));
    digest.update(Arrays.toString(new String(Priors.LAYER).chars().toArray()).getBytes(UTF_8));
    assertThat(HEX.formatHex(digest.digest()))
        .isEqualTo("1c351a0f4f033f43b2b3c97fbc145da2b1e550c06da8ea1d2dd1dd7a64902d66");
  }
}
