package dev.worldstore.internal.format;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An effect as a kind byte and its fields. The kinds' numbers are part of the format. */
public final class EffectCodec {
  private static final int PUT_BLOCKS = 1;
  private static final int PUT_LAYER = 2;
  private static final int REMOVE_CHUNK = 3;
  private static final int PUT_RECORD = 4;
  private static final int DELETE_RECORD = 5;
  private static final int SET_META = 6;
  private static final int REMOVE_META = 7;
  private static final int OPERATION = 8;
  private static final int BLOCK_NAME = 9;
  private static final int LAST_ID = 10;
  private static final int HASH_CHANGE = 11;
  private static final int UNDO = 12;
  private static final int UNDO_ITEMS = 13;
  private static final int UNDO_ITEMS_OWING = 14;
  private static final int SAVE_POINT = 20;
  private static final int DELETE_POINT = 21;
  private static final int CUT_OPERATIONS = 22;

  private EffectCodec() {}

  public static void write(ByteSink out, Effect effect) {
    if (effect instanceof Effect.PutBlocks put) {
      out.u8(PUT_BLOCKS)
          .chunk(put.chunk())
          .u8(put.generated() ? 1 : 0)
          .sized(put.blocks().encoded());
    } else if (effect instanceof Effect.PutLayer put) {
      out.u8(PUT_LAYER).chunk(put.chunk()).text(put.layer()).sized(put.values().encoded());
    } else if (effect instanceof Effect.RemoveChunk remove) {
      out.u8(REMOVE_CHUNK).chunk(remove.chunk());
    } else if (effect instanceof Effect.PutRecord put) {
      RecordBytes.write(out.u8(PUT_RECORD), put.record());
    } else if (effect instanceof Effect.DeleteRecord delete) {
      RecordBytes.writeKey(out.u8(DELETE_RECORD), delete.key());
    } else if (effect instanceof Effect.Meta meta) {
      String value = meta.value();
      out.u8(value == null ? REMOVE_META : SET_META).text(meta.key());
      if (value != null) {
        out.text(value);
      }
    } else if (effect instanceof Effect.Operation operation) {
      out.u8(OPERATION).signed(operation.code()).unsigned(operation.parameters().length);
      for (double parameter : operation.parameters()) {
        out.float64(parameter);
      }
    } else if (effect instanceof Effect.BlockName name) {
      out.u8(BLOCK_NAME).unsigned(name.id()).text(name.name());
    } else if (effect instanceof Effect.Undo undo) {
      out.u8(UNDO).chunk(undo.chunk()).unsigned(undo.cells().length);
      for (int i = 0; i < undo.cells().length; i++) {
        out.unsigned(undo.cell(i) - (i == 0 ? 0 : undo.cell(i - 1) + 1));
        out.signed(undo.revision(i) - (i == 0 ? 0 : undo.revision(i - 1)));
      }
    } else if (effect instanceof Effect.UndoItems undo) {
      out.u8(undo.debts().isEmpty() ? UNDO_ITEMS : UNDO_ITEMS_OWING)
          .unsigned(undo.revisions().size());
      undo.revisions().forEach(out::unsigned);
      if (!undo.debts().isEmpty()) {
        out.unsigned(undo.debts().size());
        undo.debts().forEach(debt -> debt.write(out));
      }
    } else if (effect instanceof Effect.SavePoint point) {
      out.u8(SAVE_POINT).text(point.name()).sized(point.thumbnail());
    } else if (effect instanceof Effect.DeletePoint point) {
      out.u8(DELETE_POINT).text(point.name());
    } else if (effect instanceof Effect.CutOperations cut) {
      out.u8(CUT_OPERATIONS).unsigned(cut.keep());
    } else if (effect instanceof Effect.LastId last) {
      out.u8(LAST_ID).unsigned(last.id());
    } else {
      out.u8(HASH_CHANGE).fixed(((Effect.HashChange) effect).added());
    }
  }

  public static Effect read(ByteSource in) {
    return read(in.u8(), in);
  }

  /** Checks as much as {@link #read}, but leaves a record's value empty. */
  public static Effect skim(ByteSource in) {
    int kind = in.u8();
    return kind == PUT_RECORD ? new Effect.PutRecord(RecordBytes.skim(in)) : read(kind, in);
  }

  private static Effect read(int kind, ByteSource in) {
    return switch (kind) {
      case PUT_BLOCKS ->
          new Effect.PutBlocks(in.chunk(), in.upTo(1) == 1, BlockCube.ofEncoded(in.sized()));
      case PUT_LAYER -> new Effect.PutLayer(in.chunk(), in.text(), LayerCube.ofEncoded(in.sized()));
      case REMOVE_CHUNK -> new Effect.RemoveChunk(in.chunk());
      case PUT_RECORD -> new Effect.PutRecord(RecordBytes.read(in));
      case DELETE_RECORD -> new Effect.DeleteRecord(RecordBytes.readKey(in));
      case SET_META -> new Effect.Meta(in.text(), in.text());
      case REMOVE_META -> new Effect.Meta(in.text(), null);
      case OPERATION -> new Effect.Operation(in.signedInt(), parameters(in));
      case BLOCK_NAME ->
          new Effect.BlockName(in.within(in.unsigned(), 1, Limits.BLOCK_NAMES), in.text());
      case UNDO_ITEMS -> new Effect.UndoItems(list(in, in::unsigned), List.of());
      case UNDO_ITEMS_OWING ->
          new Effect.UndoItems(list(in, in::unsigned), list(in, () -> Debt.read(in)));
      case LAST_ID -> new Effect.LastId(in.unsigned());
      case HASH_CHANGE -> new Effect.HashChange(in.fixed());
      case UNDO -> new Effect.Undo(in.chunk(), undoneCells(in));
      case SAVE_POINT -> new Effect.SavePoint(in.text(), in.sized());
      case DELETE_POINT -> new Effect.DeletePoint(in.text());
      case CUT_OPERATIONS -> new Effect.CutOperations(in.unsigned());
      default -> throw in.damaged("there is no effect of kind " + kind);
    };
  }

  private static long[] undoneCells(ByteSource in) {
    long[] cells = new long[in.upTo(Math.min(Cells.COUNT, in.remaining()))];
    long revision = 0;
    for (int i = 0, cell = -1; i < cells.length; i++) {
      cell += 1 + in.upTo(Cells.COUNT - 2 - cell);
      revision += in.signed();
      if (revision < 1 || revision > Effect.Undo.MAX_REVISION) {
        throw in.damaged("there is no revision " + revision + " to undo");
      }
      cells[i] = Effect.Undo.entry(cell, revision);
    }
    return cells;
  }

  private static double[] parameters(ByteSource in) {
    double[] parameters = new double[in.upTo(Limits.OPERATION_PARAMETERS)];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = in.float64();
    }
    return parameters;
  }

  private static <T> List<T> list(ByteSource in, Supplier<T> element) {
    return Stream.generate(element).limit(in.upTo(in.remaining())).toList();
  }
}
