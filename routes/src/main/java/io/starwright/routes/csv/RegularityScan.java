package io.starwright.routes.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.config.model.Accents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Tells whether DuckDB can read a large file where it lies and get exactly what {@link DecodedRows}
 * would give: UTF-8, the header on line 1, each row whole on one line, and nothing to trim or join.
 */
public final class RegularityScan {

  /** Below this, a statement of its own costs more than decoding does. */
  private static final int SMALLEST_FILE = 256 << 10;

  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long EACH_BYTE = 0x0101010101010101L;

  private static final int SEGMENT = 1 << 20;
  private static final int LONGEST_LINE = 64 << 10;

  /**
   * What a regular file holds.
   *
   * @param hasQuotes whether any value is quoted, and so may hold a comma
   */
  public record Regular(long rows, boolean hasQuotes) {}

  private final byte separator;
  private final int width;
  private final byte[] headerLine;

  @SuppressWarnings("ThreadLocalUsage") // The buffers are to go when the scan does.
  private final ThreadLocal<byte[]> buffers =
      ThreadLocal.withInitial(() -> new byte[SEGMENT + LONGEST_LINE + 2 * Long.BYTES]);

  private RegularityScan(Header header, byte[] headerLine) {
    this.separator = (byte) header.separator();
    this.width = header.width();
    this.headerLine = headerLine;
  }

  public static Optional<Regular> of(CsvFile file, Header header) {
    boolean simple =
        file.table().encoding().equals(UTF_8)
            && header.lastLine() == 1
            && header.separator() < 0x80
            && header.separator() != ' '
            && file.table().nulls().stream()
                .noneMatch(word -> word.contains("\"") || word.indexOf(header.separator()) >= 0);
    try (FileChannel channel = FileChannel.open(file.path())) {
      long size = channel.size();
      if (!simple || size < SMALLEST_FILE || mayEndInTotals(read(channel, size - 4096, 4096))) {
        return Optional.empty();
      }
      byte[] start = read(channel, 0, LONGEST_LINE);
      int headerEnd = afterLineEnd(start, 0, start.length);
      int mark = start[0] == (byte) 0xEF && start[1] == (byte) 0xBB ? 3 : 0;
      if (headerEnd < 2) {
        return Optional.empty();
      }
      RegularityScan scan = new RegularityScan(header, Arrays.copyOfRange(start, mark, headerEnd));
      if (scan.new Lines(Arrays.copyOfRange(start, mark, headerEnd + Long.BYTES)).next() < 0) {
        return Optional.empty();
      }
      List<Optional<Regular>> segments =
          LongStream.range(0, (size - headerEnd + SEGMENT - 1) / SEGMENT)
              .parallel()
              .mapToObj(segment -> scan.segment(channel, headerEnd + segment * SEGMENT, size))
              .toList();
      return segments.contains(Optional.<Regular>empty())
          ? Optional.empty()
          : segments.stream()
              .flatMap(Optional::stream)
              .reduce((first, second) ->
                  new Regular(
                      first.rows() + second.rows(), first.hasQuotes() || second.hasQuotes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean mayEndInTotals(byte[] tail) {
    return new String(tail, UTF_8)
        .lines()
        .reduce((first, second) -> second)
        .filter(line -> DecodedRows.TOTALS.matcher(line).find())
        .isPresent();
  }

  private static byte[] read(FileChannel channel, long position, int length) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    fill(channel, position, buffer);
    return buffer.array();
  }

  private static void fill(FileChannel channel, long position, ByteBuffer buffer)
      throws IOException {
    int count = 0;
    while (buffer.hasRemaining() && count >= 0) {
      count = channel.read(buffer, position + buffer.position());
    }
  }

  private static int afterLineEnd(byte[] bytes, int from, int limit) {
    for (int i = from; i < limit; i++) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return -1;
  }

  /**
   * Scans the lines that start in one segment. A regular row has no line break, so segments are
   * independent.
   */
  private Optional<Regular> segment(FileChannel channel, long start, long size) {
    int length = (int) Math.min(size - start + 1, 1 + SEGMENT + LONGEST_LINE);
    byte[] bytes = buffers.get();
    try {
      fill(channel, start - 1, ByteBuffer.wrap(bytes, 0, length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int limit = length;
    if (start - 1 + length == size && bytes[length - 1] != '\n') {
      System.arraycopy(
          headerLine, headerLine.length - lineEndLength(), bytes, length, lineEndLength());
      limit += lineEndLength();
    }
    int end = afterLineEnd(bytes, Math.min(SEGMENT, limit - 1), limit);
    if (end < 0) {
      return Optional.empty();
    }
    Lines lines = new Lines(bytes);
    lines.position = afterLineEnd(bytes, 0, end);
    int first = lines.position;
    long rows = 0;
    for (; lines.position < end; rows++) {
      int from = lines.position;
      int lineLength = lines.next();
      if (lineLength < 0
          || (lineLength == headerLine.length
              && Arrays.equals(bytes, from, lines.position, headerLine, 0, lineLength))) {
        return Optional.empty();
      }
    }
    return lines.isAscii || isPlainUtf8(bytes, first, end)
        ? Optional.of(new Regular(rows, lines.hasQuotes))
        : Optional.empty();
  }

  private int lineEndLength() {
    return headerLine.length > 1 && headerLine[headerLine.length - 2] == '\r' ? 2 : 1;
  }

  private static boolean isPlainUtf8(byte[] bytes, int from, int to) {
    CharBuffer text = CharBuffer.allocate(to - from);
    return !UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, from, to - from), text, true).isError()
        && !Accents.hasLoose(text.flip());
  }

  /** A cursor over bytes in which every line has its end, and eight bytes follow the last. */
  private final class Lines {
    private final byte[] bytes;
    private final boolean endsWithReturn = lineEndLength() == 2;
    private final long separators = EACH_BYTE * separator;
    private int position;
    private boolean isAscii = true;
    private boolean hasQuotes;

    Lines(byte[] bytes) {
      this.bytes = bytes;
    }

    /** Moves past a line, and returns its length, or -1 if it is not a regular row. */
    int next() {
      int start = position;
      int at = start;
      int fields = 0;
      boolean hasValue = false;
      do {
        boolean quoted = bytes[at] == '"';
        int from = quoted ? at + 1 : at;
        int to = quoted ? endOfQuoted(from) : endOfPlain(from);
        if (to < 0 || (to > from && hasSpaceAtEdge(from, to))) {
          return -1;
        }
        hasValue |= to > from;
        fields++;
        at = quoted ? to + 2 : to + 1;
      } while (bytes[at - 1] == separator);
      if (endsWithReturn && bytes[at++ - 1] != '\r') {
        return -1;
      }
      position = at;
      return bytes[at - 1] == '\n' && fields == width && hasValue ? at - start : -1;
    }

    /** The first separator, quote, line end or NUL. Eight bytes are looked at in one step. */
    private int endOfPlain(int from) {
      int at = from;
      while (true) {
        long word = (long) EIGHT_BYTES.get(bytes, at);
        // Subtracting sets the top bit of the first byte that is smaller; beyond ASCII it is set
        // already.
        long found =
            (word
                    | (word - EACH_BYTE * ('\r' + 1))
                    | ((word ^ separators) - EACH_BYTE)
                    | ((word ^ (EACH_BYTE * '"')) - EACH_BYTE))
                & (EACH_BYTE << 7);
        at += Long.numberOfTrailingZeros(found) >>> 3;
        if (found != 0) {
          byte next = bytes[at];
          if (next == separator || next == '\n' || next == '\r' || next == '"' || next == 0) {
            return at;
          }
          isAscii &= next >= 0;
          at++;
        }
      }
    }

    private int endOfQuoted(int from) {
      hasQuotes = true;
      int at = endOfPlain(from);
      while (bytes[at] == separator || (bytes[at] == '"' && bytes[at + 1] == '"')) {
        at = endOfPlain(at + (bytes[at] == separator ? 1 : 2));
      }
      return bytes[at] == '"' ? at : -1;
    }

    private boolean hasSpaceAtEdge(int from, int to) {
      if (bytes[from] > ' ' && bytes[to - 1] > ' ') {
        return false;
      }
      String value = new String(bytes, from, to - from, UTF_8);
      return CsvFile.isSpace(value.charAt(0)) || CsvFile.isSpace(value.charAt(value.length() - 1));
    }
  }
}
