package io.lanewise.data;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** A file's bytes, unzipped if need be, with its name and a measure of how much has been read. */
final class Input extends InputStream {
  private static final int PEEK = 4;

  final String name;
  private final long size;
  private final Counter counter;
  private PushbackInputStream in;

  private Input(InputStream raw, String name, long size) {
    this.name = name;
    this.size = size;
    this.counter = new Counter(raw);
    this.in = new PushbackInputStream(counter, PEEK);
  }

  static Input open(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new TableException(file + " is a folder; name a file in it");
    }
    long size = Files.isRegularFile(file) ? Files.size(file) : 0;
    return new Input(Files.newInputStream(file), file.toString(), size).unzip();
  }

  static Input open(InputStream stream, String name) throws IOException {
    return new Input(stream, name, 0).unzip();
  }

  private Input unzip() throws IOException {
    try {
      byte[] start = peek();
      if (start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b) {
        in = new PushbackInputStream(new GZIPInputStream(in, 1 << 16), PEEK);
      } else if (start.length == PEEK && start[0] == 'P' && start[1] == 'K' && start[2] == 3) {
        throw new TableException(
            name + " is a ZIP archive or a workbook; unpack it, or save the sheet as CSV");
      }
      return this;
    } catch (IOException e) {
      close();
      throw explain(e);
    }
  }

  /** The first bytes, which stay to be read. */
  byte[] peek() throws IOException {
    byte[] start = readNBytes(PEEK);
    in.unread(start);
    return start;
  }

  /** The share of the file that has been read, or NaN if its size is not known. */
  double progress() {
    return size == 0 ? Double.NaN : (double) counter.bytes / size;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    try {
      return in.read(bytes, offset, length);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private IOException explain(IOException e) {
    return e instanceof ZipException || e instanceof EOFException
        ? new TableException(name + " is a gzip file that is damaged or cut short; copy it again")
        : e;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private static final class Counter extends FilterInputStream {
    long bytes;

    Counter(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      bytes += Math.max(count, 0);
      return count;
    }

    // GZIPInputStream drops the later members of a concatenated file if a pipe is empty for a
    // moment (JDK-7036144). Told that there is more, it looks, and takes the end in its stride.
    @Override
    public int available() {
      return 1;
    }
  }
}
