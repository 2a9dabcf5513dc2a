package io.lanewise.data;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MNIST's format: an array whose first dimension counts rows, with its labels in a second file. */
final class IdxSource extends Source {
  private static final int UNSIGNED_BYTE = 0x08;
  private static final int BYTE = 0x09;
  private static final int SHORT = 0x0b;
  private static final int INT = 0x0c;
  private static final int FLOAT = 0x0d;
  private static final int DOUBLE = 0x0e;

  final int width;
  private final InputStream in;
  private final @Nullable IdxSource labels;
  private final List<String> names;
  private final int type;
  private final long rows;
  private final byte[] bytes;
  private final ByteBuffer values;
  private long row;

  static boolean recognises(Input input) throws IOException {
    byte[] start = input.peek();
    return start.length == 4 && start[0] == 0 && start[1] == 0 && size(start[2]) > 0;
  }

  private static int size(int type) {
    return switch (type) {
      case UNSIGNED_BYTE, BYTE -> Byte.BYTES;
      case SHORT -> Short.BYTES;
      case INT, FLOAT -> Integer.BYTES;
      case DOUBLE -> Double.BYTES;
      default -> 0;
    };
  }

  static IdxSource open(Input input, @Nullable Path labelFile) throws IOException {
    if (labelFile == null) {
      return new IdxSource(input, null);
    }
    Input labels = Input.open(labelFile);
    try {
      if (!recognises(labels)) {
        throw new TableException(labels.name + " is not an IDX file, as --labels needs");
      }
      return new IdxSource(input, new IdxSource(labels, null));
    } catch (IOException e) {
      labels.close();
      throw e;
    }
  }

  private IdxSource(Input input, @Nullable IdxSource labels) throws IOException {
    super(input);
    this.labels = labels;
    in = new BufferedInputStream(input, 1 << 16);
    ByteBuffer header = readHeader(Integer.BYTES);
    type = header.get(2);
    header = readHeader(Integer.BYTES * Math.max(1, header.get(3) & 0xff));
    rows = Integer.toUnsignedLong(header.getInt());
    long product = 1;
    while (header.hasRemaining() && product <= Limits.COLUMNS) {
      product *= Integer.toUnsignedLong(header.getInt());
    }
    if (product == 0 || product > Limits.COLUMNS) {
      throw new TableException(
          input.name
              + " declares rows of "
              + product
              + " values or more; the limits are 1 and "
              + Limits.COLUMNS);
    }
    width = (int) product;
    if (labels != null && (labels.width != 1 || labels.rows != rows)) {
      throw new TableException(
          input.name
              + " has "
              + rows
              + " rows, but "
              + labels.input.name
              + " has "
              + labels.rows
              + " of width "
              + labels.width
              + "; --labels needs one label for each row");
    }
    bytes = new byte[width * size(type)];
    values = ByteBuffer.wrap(bytes);
    names = Names.numbered(1, width);
    if (labels != null) {
      names.add(LABEL);
    }
  }

  private ByteBuffer readHeader(int length) throws IOException {
    byte[] header = in.readNBytes(length);
    if (header.length < length) {
      throw new TableException(input.name + " is cut short in its IDX header; copy it again");
    }
    return ByteBuffer.wrap(header);
  }

  @Override
  List<String> names() {
    return names;
  }

  @Override
  boolean next() throws IOException {
    if (labels != null) {
      labels.next();
    }
    boolean more = row < rows;
    if (more ? in.readNBytes(bytes, 0, bytes.length) < bytes.length : in.read() >= 0) {
      throw new TableException(
          input.name
              + " declares "
              + rows
              + " rows, but "
              + (more ? "is cut short after " + row : "goes on after them")
              + "; copy it again");
    }
    row += more ? 1 : 0;
    return more;
  }

  @Override
  long line() {
    return row;
  }

  @Override
  double number(int column) {
    if (column == width && labels != null) {
      return labels.number(0);
    }
    return type == UNSIGNED_BYTE ? bytes[column] & 0xff : wideNumber(column);
  }

  private double wideNumber(int column) {
    return switch (type) {
      case BYTE -> bytes[column];
      case SHORT -> values.getShort(column * Short.BYTES);
      case INT -> values.getInt(column * Integer.BYTES);
      case FLOAT -> values.getFloat(column * Float.BYTES);
      default -> values.getDouble(column * Double.BYTES);
    };
  }

  @Override
  double progress() {
    return (double) row / rows;
  }

  @Override
  public void close() throws IOException {
    try (in) {
      if (labels != null) {
        labels.close();
      }
    }
  }
}
