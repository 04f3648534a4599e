package dev.worldstore.internal.format.voxel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.BlockCube;
import dev.worldstore.internal.format.Digests;
import dev.worldstore.internal.format.LayerCube;
import dev.worldstore.testing.BlockArrays;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VoxelCodecTest {
  @ParameterizedTest
  @CsvSource({"0,2", "127,2", "128,3", "16383,3", "16384,4", "65535,4"})
  void aUniformChunkTakesAFewBytes(int block, int bytes) {
    byte[] encoded = roundTrip(Samples.blocks(i -> block));
    assertThat(encoded).hasSize(bytes).isEqualTo(VoxelCodec.uniformBlocks((char) block));
    assertThat(VoxelCodec.uniformBlock(encoded)).isEqualTo(block);

    byte[] layer = VoxelCodec.encodeLayer(Samples.lowBytes(Samples.blocks(i -> block)));
    assertThat(layer).hasSize(2).isEqualTo(VoxelCodec.uniformLayer((byte) block));
    assertThat(VoxelCodec.uniformValue(layer)).isEqualTo(block & 0xff);
  }

  @Test
  void oneOddCellSurvivesWhereverItIs() {
    for (int odd = 0; odd < 4096; odd += odd < 300 || odd > 4060 ? 1 : 37) {
      int index = odd;
      byte[] encoded = roundTrip(Samples.blocks(i -> i == index ? 65535 : 7));
      assertThat(VoxelCodec.uniformBlock(encoded)).isEqualTo(-1);
      assertThat(encoded.length).isLessThan(20);
    }
  }

  @Test
  void terrainAndLightSurviveOnManyThreads() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            seed -> {
              roundTrip(Samples.terrain(seed, seed % 40));
              roundTrip(Samples.light(seed));
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 16, 17, 255, 256, 257, 4096, 65536})
  void noiseSurvivesAtEveryDensity(int kinds) {
    Random random = new Random(kinds);
    for (int oneIn : new int[] {1, 2, 4, 16, 200}) {
      char[] noise = Samples.blocks(i -> random.nextInt(oneIn) == 0 ? random.nextInt(kinds) : 0);
      assertThat(roundTrip(noise).length).isLessThan(kinds <= 256 ? 4600 : 20_500);
    }
    roundTrip(Samples.blocks(i -> 65535 - i % kinds));
    roundTrip(Samples.blocks(i -> i / 8 % kinds));
  }

  @Test
  void rowsOfEveryShapeSurvive() {
    Random random = new Random(7);
    for (int round = 0; round < 300; round++) {
      int kinds = 2 + random.nextInt(round % 2 == 0 ? 4 : 60);
      char[] blocks = new char[4096];
      // A few rows, so that Zstd is not chosen: noise, or a neighbour shifted along x.
      for (int row = 17 + random.nextInt(200), left = 24; left > 0; left--, row++) {
        int from = (row - (random.nextBoolean() ? 1 : 16)) * 16 + random.nextInt(9) - 4;
        int oneIn = 1 + random.nextInt(8);
        for (int x = 0; x < 16; x++) {
          blocks[row * 16 + x] =
              random.nextInt(oneIn) == 0 ? (char) random.nextInt(kinds) : blocks[from + x];
        }
      }
      assertThat(roundTrip(blocks)[0]).isEqualTo(Header.ROW_BLOCKS);
    }
  }

  @Test
  void blocksDecodeStraightToDistinctIdsThatFitAByte() {
    char[] blocks = Samples.terrain(3, 0);
    byte[] encoded = BlockArrays.encode(blocks);
    byte[] cells = new byte[4096];
    assertThat(VoxelCodec.decodeAs(encoded, id -> 255 - id, cells)).isTrue();
    assertThat(cells).isEqualTo(Samples.lowBytes(Samples.blocks(i -> 255 - blocks[i])));
    assertThat(VoxelCodec.decodeAs(encoded, id -> id / 2, cells)).isFalse();
    assertThat(VoxelCodec.decodeAs(encoded, id -> id + 254, cells)).isFalse();
    assertThat(VoxelCodec.decodeAs(encoded, id -> id - 1, cells)).isFalse();
  }

  @Test
  void anyBitsAsRowsGiveAChunkOrDamaged() {
    Random random = new Random(9);
    for (int round = 0; round < 4000; round++) {
      byte[] body = new byte[random.nextInt(400)];
      random.nextBytes(body);
      char[] palette = new char[round % 2 == 0 ? 0 : 2 + random.nextInt(255)];
      try {
        if (palette.length == 0) {
          VoxelCodec.decodeLayer(Header.join(Header.ROW_LAYER, palette, body));
        } else {
          BlockArrays.decode(Header.join(Header.ROW_BLOCKS, palette, body));
        }
      } catch (WorldStoreException.Damaged refused) {
        assertThat(refused).hasMessageStartingWith("A stored chunk cannot be decoded");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {257, 1000, 65536})
  void aWideCubeWeighsAtLeastWhatItHolds(int kinds) {
    Random random = new Random(kinds);
    BlockCube made = BlockCube.of(Samples.blocks(i -> 65535 - random.nextInt(kinds)));
    int weight = made.weight();
    IndexedBlocks blocks = made.indexed();
    assertThat(weight)
        .isGreaterThan(
            blocks.indexes().length + 2 * blocks.palette().length + made.encoded().length)
        .isEqualTo(made.weight())
        .isEqualTo(BlockCube.ofEncoded(made.encoded()).weight());
  }

  @Test
  void aRegularPatternIsSmall() {
    assertThat(roundTrip(Samples.blocks(i -> i % 7)).length).isLessThan(64);
  }

  @Test
  void damagedBytesGiveAChunkOrDamaged() {
    List<byte[]> originals =
        List.of(
            VoxelCodec.uniformBlocks((char) 40000),
            BlockArrays.encode(Samples.terrain(1, 9)),
            VoxelCodec.dense(BlockArrays.encode(Samples.terrain(1, 9))),
            VoxelCodec.dense(VoxelCodec.encodeLayer(Samples.light(1))),
            BlockArrays.encode(Samples.blocks(i -> i % 7)),
            BlockArrays.encode(Samples.blocks(i -> i % 300)),
            VoxelCodec.encodeLayer(Samples.light(1)),
            VoxelCodec.encodeLayer(Samples.lowBytes(Samples.blocks(i -> i * i))));
    Random random = new Random(5);
    int refusals = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] original = originals.get(round % originals.size());
      int length = random.nextBoolean() ? original.length : 1 + random.nextInt(original.length + 9);
      byte[] bytes = Arrays.copyOf(original, length);
      bytes[random.nextInt(random.nextBoolean() ? length : Math.min(4, length))] ^=
          (byte) (1 << random.nextInt(8));
      try {
        VoxelCodec.uniformBlock(bytes);
        VoxelCodec.uniformValue(bytes);
        boolean layer = original[0] % 2 == 0;
        assertThat(layer ? VoxelCodec.decodeLayer(bytes).length : BlockArrays.decode(bytes).length)
            .isEqualTo(4096);
      } catch (WorldStoreException.Damaged refused) {
        refusals++;
      }
    }
    assertThat(refusals).isBetween(1, 2999);
  }

  @ParameterizedTest
  @CsvSource({
    "'', it is empty",
    "00, 0 is not a method",
    "0207, 2 is not a method for blocks",
    "01, ends after 1 bytes",
    "010100, bytes follow",
    "01ffff04, more than 16 bits",
    "0301, claims 1 blocks",
    "03ff7f, claims 16383 blocks",
    "078102, claims 257 blocks",
    "07020001, take 16 bits of 0 bytes",
    "07020001000000, take 16 bits of 3 bytes",
    "05020001, frame is missing",
    "05020001ffff, Zstd reports"
  })
  void aRefusalNamesTheCause(String hex, String cause) {
    assertThatThrownBy(() -> BlockArrays.decode(HexFormat.of().parseHex(hex)))
        .isInstanceOf(WorldStoreException.Damaged.class)
        .hasMessageContaining(cause);
  }

  /** Verifying takes the digest, so it must refuse whatever a read would. */
  @Test
  void uniformBlocksAndAUniformLayerDoNotPassForEachOther() {
    ChunkPos chunk = ChunkPos.of(0, 0, 0);
    byte[] layer = VoxelCodec.uniformLayer((byte) 1);
    byte[] blocks = VoxelCodec.uniformBlocks((char) 300);
    assertThatThrownBy(() -> Digests.blocks(chunk, BlockCube.ofEncoded(layer), id -> id))
        .isInstanceOf(WorldStoreException.Damaged.class);
    assertThatThrownBy(() -> Digests.layer(chunk, "light", LayerCube.ofEncoded(blocks)))
        .isInstanceOf(WorldStoreException.Damaged.class);
  }

  @Test
  void anArrayOfAnotherLengthIsRefused() {
    assertThatThrownBy(() -> BlockArrays.encode(new char[4097])).hasMessageContaining("4097");
    assertThatThrownBy(() -> VoxelCodec.encodeLayer(new byte[0])).hasMessageContaining("not 0");
  }

  private static byte[] roundTrip(char[] blocks) {
    byte[] encoded = BlockArrays.encode(blocks);
    assertThat(new String(BlockArrays.decode(encoded))).isEqualTo(new String(blocks));
    assertThat(new String(VoxelCodec.palette(encoded)).chars().toArray())
        .isEqualTo(new String(blocks).chars().distinct().toArray());
    byte[] layer = Samples.lowBytes(blocks);
    roundTrip(layer);
    byte[] dense = VoxelCodec.dense(encoded);
    assertThat(dense.length).isLessThanOrEqualTo(encoded.length);
    assertThat(new String(BlockArrays.decode(dense))).isEqualTo(new String(blocks));
    return encoded;
  }

  private static void roundTrip(byte[] layer) {
    byte[] encoded = VoxelCodec.encodeLayer(layer);
    assertThat(VoxelCodec.decodeLayer(encoded)).isEqualTo(layer);
    assertThat(VoxelCodec.decodeLayer(VoxelCodec.dense(encoded))).isEqualTo(layer);
  }
}
