package sluice;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** How values cross JNI, many at a time. Each is a byte for its kind, four for its size, and then its bytes. */
final class Cells {
  /** As in driver.h. */
  static final byte NULL = 0, TEXT = 1, NUMBER = 2, BOOLEAN = 3, BINARY = 4;

  private static final int HEAD = 5;
  private static final int BATCH = 256 << 10;

  private ByteBuffer buffer = view(new byte[1024]);

  static ByteBuffer view(byte[] cells) {
    return ByteBuffer.wrap(cells).order(ByteOrder.nativeOrder());
  }

  Cells add(byte kind, byte[] value) {
    int size = value == null ? 0 : value.length;
    if (buffer.remaining() - HEAD < size) {
      int used = buffer.position();
      buffer = view(Arrays.copyOf(buffer.array(), Math.addExact(2 * used + HEAD, size))).position(used);
    }
    buffer.put(value == null ? NULL : kind).putInt(size);
    if (value != null) buffer.put(value);
    return this;
  }

  Cells add(byte kind, String value) {
    return add(kind, value == null ? null : value.getBytes(UTF_8));
  }

  Cells add(String value) {
    return add(TEXT, value);
  }

  boolean isFull() {
    return buffer.position() >= BATCH;
  }

  /** Leaves this empty. */
  byte[] take() {
    byte[] cells = Arrays.copyOf(buffer.array(), buffer.position());
    buffer = buffer.capacity() > 4 * BATCH ? view(new byte[1024]) : buffer.clear();
    return cells;
  }

  /** Reads the rest of a cell whose kind has been read. */
  static String text(ByteBuffer cells) {
    byte[] bytes = new byte[cells.getInt()];
    cells.get(bytes);
    return new String(bytes, UTF_8);
  }

  static String[] texts(byte[] cells, int count) {
    ByteBuffer rest = view(cells);
    String[] texts = new String[count];
    for (int i = 0; i < count; ++i) {
      rest.get();
      texts[i] = text(rest);
    }
    return texts;
  }
}
