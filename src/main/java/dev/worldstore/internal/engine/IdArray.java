package dev.worldstore.internal.engine;

import dev.worldstore.Box;
import dev.worldstore.ChunkPos;
import dev.worldstore.WorldStoreException;
import dev.worldstore.internal.format.voxel.Words;
import java.util.Arrays;

/** A caller's {@code byte[]}, {@code short[]} or {@code int[]} that covers a box. */
public abstract class IdArray {
  private IdArray(Box box, int length) {
    requireCover(box, length);
  }

  /** Refuses an array of another length than the box's volume. */
  public static void requireCover(Box box, int length) {
    if (length != box.volume()) {
      throw new WorldStoreException.Invalid(
          "The array has " + length + " cells, and the box has " + box.volume());
    }
  }

  /** Copies the 16 unsigned ids from {@code index} on into {@code ids}, from {@code to} on. */
  abstract void readRow(int index, int[] ids, int to);

  /** Returns whether all of the array's ids are the same. */
  abstract boolean isUniform();

  /** Returns whether the 16 ids from each of two indexes on are the same. */
  abstract boolean sameRows(int index, int other);

  /** Sets cells to {@code ids[from]} up to, not including, {@code ids[to]}. */
  abstract void write(int index, int[] ids, int from, int to);

  /** Sets the cells from {@code index} on to one id. */
  abstract void fill(int index, int length, int id);

  public static IdArray of(Box box, int[] array) {
    return new IdArray(box, array.length) {
      @Override
      void readRow(int index, int[] ids, int to) {
        System.arraycopy(array, index, ids, to, ChunkPos.SIZE);
      }

      @Override
      boolean isUniform() {
        return Arrays.equals(array, 0, array.length - 1, array, 1, array.length);
      }

      @Override
      boolean sameRows(int index, int other) {
        return Arrays.equals(
            array, index, index + ChunkPos.SIZE, array, other, other + ChunkPos.SIZE);
      }

      @Override
      void write(int index, int[] ids, int from, int to) {
        System.arraycopy(ids, from, array, index, to - from);
      }

      @Override
      void fill(int index, int length, int id) {
        Arrays.fill(array, index, index + length, id);
      }
    };
  }

  public static IdArray of(Box box, short[] array) {
    return new IdArray(box, array.length) {
      @Override
      void readRow(int index, int[] ids, int to) {
        for (int i = 0; i < ChunkPos.SIZE; i++) {
          ids[to + i] = array[index + i] & 0xffff;
        }
      }

      @Override
      boolean isUniform() {
        return Arrays.equals(array, 0, array.length - 1, array, 1, array.length);
      }

      @Override
      boolean sameRows(int index, int other) {
        return Arrays.equals(
            array, index, index + ChunkPos.SIZE, array, other, other + ChunkPos.SIZE);
      }

      @Override
      void write(int index, int[] ids, int from, int to) {
        for (int i = from; i < to; i++) {
          array[index + i - from] = (short) fitting(ids[i], 0xffff, "short");
        }
      }

      @Override
      void fill(int index, int length, int id) {
        Arrays.fill(array, index, index + length, (short) fitting(id, 0xffff, "short"));
      }
    };
  }

  public static IdArray of(Box box, byte[] array) {
    return new IdArray(box, array.length) {
      @Override
      void readRow(int index, int[] ids, int to) {
        for (int i = 0; i < ChunkPos.SIZE; i++) {
          ids[to + i] = array[index + i] & 0xff;
        }
      }

      @Override
      boolean isUniform() {
        return Arrays.equals(array, 0, array.length - 1, array, 1, array.length);
      }

      @Override
      boolean sameRows(int index, int other) {
        return Words.difference(array, index, other) == 0;
      }

      @Override
      void write(int index, int[] ids, int from, int to) {
        for (int i = from; i < to; i++) {
          array[index + i - from] = (byte) fitting(ids[i], 0xff, "byte");
        }
      }

      @Override
      void fill(int index, int length, int id) {
        Arrays.fill(array, index, index + length, (byte) fitting(id, 0xff, "byte"));
      }
    };
  }

  private static int fitting(int id, int max, String type) {
    if (id > max) {
      throw new WorldStoreException.Invalid("Block id " + id + " does not fit a " + type + "[]");
    }
    return id;
  }
}
