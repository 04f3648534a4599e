package dev.worldstore.internal.format;

import dev.worldstore.internal.format.voxel.VoxelCodec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One byte for each cell of a chunk. It holds the cells until it is encoded, and from then on only
 * the encoded bytes.
 */
public final class LayerCube {
  /** More than the noisiest cells take, so that padded rows cannot fill the heap. */
  private static final int MAX_ENCODED_BYTES = Cells.COUNT + 256;

  @SuppressWarnings("ArrayRecordComponent") // Never altered, and never compared.
  private record Form(byte[] bytes, boolean encoded) {}

  private volatile Form form;
  private final int uniformValue;

  private LayerCube(Form form) {
    this.form = form;
    this.uniformValue = form.encoded ? VoxelCodec.uniformValue(form.bytes) : -1;
  }

  /** Takes ownership of the cells. */
  public static LayerCube of(byte[] cells) {
    return isUniform(cells)
        ? ofEncoded(VoxelCodec.uniformLayer(cells[0]))
        : new LayerCube(new Form(cells, false));
  }

  /** Keeps nothing of the caller's array. */
  public static LayerCube copyOf(byte[] cells) {
    return isUniform(cells) ? ofEncoded(VoxelCodec.uniformLayer(cells[0])) : of(cells.clone());
  }

  private static boolean isUniform(byte[] cells) {
    return Arrays.equals(cells, 0, Cells.COUNT - 1, cells, 1, Cells.COUNT);
  }

  public static LayerCube ofEncoded(byte[] encoded) {
    VoxelCodec.requireAtMost(MAX_ENCODED_BYTES, encoded);
    return new LayerCube(new Form(encoded, true));
  }

  /** Returns the unsigned value in every cell, or -1 if they differ. */
  public int uniformValue() {
    return uniformValue;
  }

  /** Returns the cells, which the caller must not alter. */
  public byte[] cells() {
    Form known = form;
    return known.encoded ? VoxelCodec.decodeLayer(known.bytes) : known.bytes;
  }

  public byte[] copyOfCells() {
    Form known = form;
    return known.encoded ? VoxelCodec.decodeLayer(known.bytes) : known.bytes.clone();
  }

  /** As {@link #cells()}, but may fill and return {@code spare} in place of a new array. */
  public byte[] cells(byte[] spare) {
    Form known = form;
    return known.encoded ? VoxelCodec.decodeLayer(known.bytes, spare) : known.bytes;
  }

  public byte[] encoded() {
    Form known = form;
    if (!known.encoded) {
      known = new Form(VoxelCodec.encodeLayer(known.bytes), true);
      form = known;
    }
    return known.bytes;
  }

  public boolean sameAs(@Nullable LayerCube other) {
    return other != null
        && uniformValue == other.uniformValue
        && (uniformValue >= 0 || Arrays.equals(cells(), other.cells()));
  }

  /** Returns the memory that it holds. */
  public int weight() {
    return 96 + form.bytes.length;
  }
}
