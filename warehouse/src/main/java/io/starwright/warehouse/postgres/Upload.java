package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.SqlColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/**
 * Sends the result of a query in DuckDB to a table on the server, in the binary format of {@code
 * COPY}.
 */
final class Upload {

  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final int PACKET = 1 << 16;
  private static final int LONGEST_NUMBER = 40;
  private static final BigInteger DIGIT = BigInteger.valueOf(10_000);

  /** How a value is written. DuckDB turns times into the server's integers. */
  private enum Wire {
    INT4,
    INT8,
    FLOAT8,
    BOOL,
    NUMERIC,
    TEXT
  }

  private final Wire[] wires;
  private final CopyIn copy;
  private final short[] digits = new short[LONGEST_NUMBER / 2];
  private ByteBuffer buffer = ByteBuffer.allocate(2 * PACKET);

  private Upload(List<SqlColumn> columns, CopyIn copy) {
    this.wires = columns.stream().map(Upload::wireOf).toArray(Wire[]::new);
    this.copy = copy;
  }

  /**
   * Takes the table's columns, in {@linkplain Types#shared shared} types, and returns the number of
   * rows.
   */
  static long run(
      DuckDbDatabase workArea,
      String query,
      CopyManager server,
      String statement,
      List<SqlColumn> columns)
      throws SQLException {
    CopyIn copy = server.copyIn(statement);
    try {
      Upload upload = new Upload(columns, copy);
      upload.buffer.put(HEADER);
      List<String> names = numbered("c", columns.size());
      workArea.stream(
          "select "
              + IntStream.range(0, names.size())
                  .mapToObj(i -> sendable(names.get(i), columns.get(i).type()))
                  .collect(joining(", "))
              + " from ("
              + query
              + "\n) sent("
              + String.join(", ", names)
              + ")",
          upload::write);
      upload.buffer.putShort((short) -1);
      upload.flush();
      return copy.endCopy();
    } catch (SQLException | RuntimeException e) {
      try {
        if (copy.isActive()) {
          copy.cancelCopy();
        }
      } catch (SQLException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  private static Wire wireOf(SqlColumn column) {
    return switch (column.type()) {
      case "INTEGER", "DATE" -> Wire.INT4;
      case "BIGINT", "TIMESTAMP" -> Wire.INT8;
      case SqlColumn.DOUBLE -> Wire.FLOAT8;
      case "BOOLEAN" -> Wire.BOOL;
      case "VARCHAR" -> Wire.TEXT;
      default -> Wire.NUMERIC;
    };
  }

  /**
   * The server counts from the year 2000, and its infinities are the ends of the integer's range.
   */
  private static String sendable(String column, String type) {
    return sql(switch (type) {
          case "TIMESTAMP" ->
              "coalesce(try(epoch_us({v}) - 946684800000000), case when {v} > 'epoch' then"
                  + " 9223372036854775807 when {v} < 'epoch' then -9223372036854775807 - 1 end)";
          case "DATE" ->
              "cast(case {v} when 'infinity' then 2147483647 when '-infinity' then -2147483648 else"
                  + " {v} - date '2000-01-01' end as integer)";
          default -> "{v}";
        })
        .with("v", "cast(" + column + " as " + type + ")")
        .text();
  }

  private void write(DuckDBDataChunkReader chunk) throws SQLException {
    DuckDBReadableVector[] vectors =
        IntStream.range(0, wires.length)
            .mapToObj(chunk::vector)
            .toArray(DuckDBReadableVector[]::new);
    long rows = chunk.rowCount();
    for (long row = 0; row < rows; row++) {
      writeRow(vectors, row);
      if (buffer.position() >= PACKET) {
        flush();
      }
    }
  }

  private void writeRow(DuckDBReadableVector[] vectors, long row) {
    reserve(0);
    buffer.putShort((short) wires.length);
    for (int i = 0; i < wires.length; i++) {
      DuckDBReadableVector vector = vectors[i];
      if (vector.isNull(row)) {
        buffer.putInt(-1);
        continue;
      }
      switch (wires[i]) {
        case INT4 -> buffer.putInt(Integer.BYTES).putInt(vector.getInt(row));
        case INT8 -> buffer.putInt(Long.BYTES).putLong(vector.getLong(row));
        case FLOAT8 -> buffer.putInt(Double.BYTES).putDouble(vector.getDouble(row));
        case BOOL -> buffer.putInt(1).put((byte) (vector.getBoolean(row) ? 1 : 0));
        case NUMERIC -> writeNumber(vector.getBigDecimal(row));
        case TEXT -> writeText(vector.getString(row));
      }
    }
  }

  /** A row with a NUL in a value is quarantined. What quotes that row shows the sign for it. */
  private void writeText(String text) {
    byte[] bytes = text.replace('\0', '␀').getBytes(UTF_8);
    reserve(bytes.length);
    buffer.putInt(bytes.length).put(bytes);
  }

  /** A number is digits to the base 10,000, with the point between two of them. */
  private void writeNumber(BigDecimal number) {
    int fractionDigits = (number.scale() + 3) / 4;
    BigDecimal whole = number.abs().movePointRight(4 * fractionDigits);
    int count = 0;
    if (whole.precision() <= 18) {
      for (long rest = whole.longValue(); rest > 0; rest /= 10_000) {
        digits[count++] = (short) (rest % 10_000);
      }
    } else {
      for (BigInteger rest = whole.toBigInteger(); rest.signum() > 0; rest = rest.divide(DIGIT)) {
        digits[count++] = rest.mod(DIGIT).shortValue();
      }
    }
    buffer
        .putInt(8 + 2 * count)
        .putShort((short) count)
        .putShort((short) (count - fractionDigits - 1))
        .putShort((short) (number.signum() < 0 ? 0x4000 : 0))
        .putShort((short) number.scale());
    while (count > 0) {
      buffer.putShort(digits[--count]);
    }
  }

  /** Makes room for some bytes of text, and a whole row of other values. */
  private void reserve(int text) {
    int needed = text + (wires.length + 1) * LONGEST_NUMBER;
    if (buffer.remaining() < needed) {
      buffer = ByteBuffer.allocate(buffer.capacity() + needed).put(buffer.flip());
    }
  }

  private void flush() throws SQLException {
    copy.writeToCopy(buffer.array(), 0, buffer.position());
    buffer.clear();
  }
}
