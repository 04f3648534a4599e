package dev.worldstore.cli.blocks;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.worldstore.Change;
import dev.worldstore.World;
import dev.worldstore.cli.input.BadInput;
import dev.worldstore.cli.input.Timestamp;
import dev.worldstore.cli.input.Timestamp.Order;
import dev.worldstore.cli.output.Progress;
import dev.worldstore.cli.output.Text;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checked edits, waiting in a temporary file. So exactly what was checked gets applied, in constant
 * memory, also where the source is a pipe or is still being written.
 */
public final class EditSpool implements Closeable {
  /** The block index that removes an edit. */
  static final int REMOVE = 0;

  private static final int MAX_BLOCK_NAMES = 65_535;
  private static final double MAX_FULLNESS = 0.98;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int EDIT_BYTES = 4 * Integer.BYTES + Character.BYTES;

  private final FileChannel file;
  private final DataOutputStream out;
  private final ByteBuffer edit = ByteBuffer.allocate(EDIT_BYTES);
  private final Map<String, Integer> blockIndexes = new LinkedHashMap<>();
  private String actor = "";
  private @Nullable Timestamp time;
  private Order order = Order.DMY;
  private long rows;

  public EditSpool() throws IOException {
    file =
        FileChannel.open(
            Files.createTempFile("worldstore", ".edits"), READ, WRITE, DELETE_ON_CLOSE);
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  }

  public int blockIndex(String name) {
    int index = blockIndexes.computeIfAbsent(name, unused -> blockIndexes.size() + 1);
    if (index > MAX_BLOCK_NAMES) {
      throw new BadInput(Text.quoted(name) + " is one too many: a world holds 65,535 block names");
    }
    return index;
  }

  /** Precedes each {@link #add}. Without a time, the change is timed when it is committed. */
  public void setAuthor(String newActor, @Nullable Timestamp newTime) throws IOException {
    boolean differs = rows == 0 || !newActor.equals(actor) || !Objects.equals(newTime, time);
    out.writeBoolean(differs);
    if (differs) {
      actor = newActor;
      time = newTime;
      out.writeUTF(newActor);
      out.writeLong(newTime == null ? Timestamp.IMPOSSIBLE : newTime.dayFirst());
      out.writeLong(newTime == null ? Timestamp.IMPOSSIBLE : newTime.monthFirst());
    }
  }

  public void add(int dimension, int x, int y, int z, int blockIndex) throws IOException {
    edit.clear().putInt(dimension).putInt(x).putInt(y).putInt(z).putChar((char) blockIndex);
    out.write(edit.array());
    rows++;
  }

  public void finish(Order dateOrder) throws IOException {
    order = dateOrder;
    out.flush();
  }

  long rows() {
    return rows;
  }

  /** Commits the edits in order, and returns the number of changes that took. */
  public long commitTo(World world, Progress progress) throws IOException {
    // A name that the world has no room for fails here, before the first commit.
    int[] blockIds = new int[blockIndexes.size() + 1];
    blockIds[REMOVE] = World.NO_BLOCK;
    blockIndexes.forEach((name, index) -> blockIds[index] = world.blockId(name));

    DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER_BYTES));
    long before = world.revision();
    Author author = new Author("console", Timestamp.IMPOSSIBLE);
    Change change = author.begin(world);
    for (long row = 0; row < rows; row++) {
      // Two spellings may turn out to be one time, now that the order of dates is known.
      Author next = in.readBoolean() ? readAuthor(in) : author;
      if (!next.equals(author) || change.fullness() > MAX_FULLNESS) {
        change.commit();
        author = next;
        change = author.begin(world);
      }
      in.readFully(edit.clear().array());
      change.setBlock(
          edit.getInt(), edit.getInt(), edit.getInt(), edit.getInt(), blockIds[edit.getChar()]);
      progress.advanceTo(row);
    }
    return change.commit() - before;
  }

  private Author readAuthor(DataInputStream in) throws IOException {
    return new Author(in.readUTF(), new Timestamp(in.readLong(), in.readLong()).millis(order));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private record Author(String actor, long millis) {
    Change begin(World world) {
      return millis == Timestamp.IMPOSSIBLE
          ? world.change(actor)
          : world.change(actor, Instant.ofEpochMilli(millis));
    }
  }
}
