package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.sql;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.sql.SqlColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * How one column's values are written in a binary {@code COPY}: each as its length, or -1 for null,
 * and its bytes.
 */
sealed interface Wire {

  /** Adds the size of each row's value to that row's. */
  void measure(DuckDBReadableVector values, int[] sizes);

  /** Writes each row's value at that row's place, and moves the place on. */
  void write(DuckDBReadableVector values, ByteBuffer out, int[] places);

  static Wire of(SqlColumn column) {
    return switch (column.type()) {
      case "INTEGER", "DATE" -> new Int4();
      case "BIGINT", "TIMESTAMP" -> new Int8();
      case SqlColumn.DOUBLE ->
          new Other(
              (values, row) ->
                  ByteBuffer.allocate(Double.BYTES).putDouble(values.getDouble(row)).array());
      case "BOOLEAN" ->
          new Other((values, row) -> new byte[] {(byte) (values.getBoolean(row) ? 1 : 0)});
      // A row with a NUL in a value is quarantined. What quotes that row shows the sign for it.
      case "VARCHAR" ->
          new Other((values, row) -> values.getString(row).replace('\0', '␀').getBytes(UTF_8));
      default -> new Other((values, row) -> numeric(values.getBigDecimal(row)));
    };
  }

  /**
   * What DuckDB must select for a column. The server counts time from the year 2000, and its
   * infinities are the ends of the integer's range.
   */
  static String sendable(String column, String type) {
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

  /**
   * A number is digits to the base 10,000, with the point between two of them. The server drops
   * leading zeros.
   */
  private static byte[] numeric(BigDecimal number) {
    int fractionDigits = (number.scale() + 3) / 4;
    BigDecimal whole = number.abs().movePointRight(4 * fractionDigits);
    int count = (whole.precision() + 3) / 4;
    ByteBuffer out =
        ByteBuffer.allocate(8 + 2 * count)
            .putShort((short) count)
            .putShort((short) (count - fractionDigits - 1))
            .putShort((short) (number.signum() < 0 ? 0x4000 : 0))
            .putShort((short) number.scale());
    for (; count > 4; count--) {
      BigDecimal[] split = whole.divideAndRemainder(BigDecimal.valueOf(10_000));
      out.putShort(6 + 2 * count, split[1].shortValue());
      whole = split[0];
    }
    for (long rest = whole.longValue(); count > 0; count--, rest /= 10_000) {
      out.putShort(6 + 2 * count, (short) (rest % 10_000));
    }
    return out.array();
  }

  private static void measureFixed(DuckDBReadableVector values, int[] sizes, int size) {
    for (int row = 0; row < sizes.length; row++) {
      sizes[row] += values.isNull(row) ? 0 : size;
    }
  }

  /** Writes a length, and returns where its bytes go. */
  private static int begin(ByteBuffer out, int[] places, int row, int length) {
    int place = places[row];
    out.putInt(place, length);
    places[row] = place + Integer.BYTES + Math.max(length, 0);
    return place + Integer.BYTES;
  }

  /** A 32-bit integer. */
  record Int4() implements Wire {
    @Override
    public void measure(DuckDBReadableVector values, int[] sizes) {
      measureFixed(values, sizes, Integer.BYTES);
    }

    @Override
    public void write(DuckDBReadableVector values, ByteBuffer out, int[] places) {
      for (int row = 0; row < places.length; row++) {
        if (values.isNull(row)) {
          begin(out, places, row, -1);
        } else {
          out.putInt(begin(out, places, row, Integer.BYTES), values.getInt(row));
        }
      }
    }
  }

  /** A 64-bit integer. */
  record Int8() implements Wire {
    @Override
    public void measure(DuckDBReadableVector values, int[] sizes) {
      measureFixed(values, sizes, Long.BYTES);
    }

    @Override
    public void write(DuckDBReadableVector values, ByteBuffer out, int[] places) {
      for (int row = 0; row < places.length; row++) {
        if (values.isNull(row)) {
          begin(out, places, row, -1);
        } else {
          out.putLong(begin(out, places, row, Long.BYTES), values.getLong(row));
        }
      }
    }
  }

  /** Gives the bytes of a value that is not null. */
  @FunctionalInterface
  interface Encoder {
    byte[] encode(DuckDBReadableVector values, int row);
  }

  /** A value that is encoded as it is measured. */
  final class Other implements Wire {
    private final Encoder encoder;
    private byte[] @Nullable [] encoded = new byte[0][];

    Other(Encoder encoder) {
      this.encoder = encoder;
    }

    @Override
    public void measure(DuckDBReadableVector values, int[] sizes) {
      encoded = new byte[sizes.length][];
      for (int row = 0; row < sizes.length; row++) {
        if (!values.isNull(row)) {
          byte[] bytes = encoder.encode(values, row);
          encoded[row] = bytes;
          sizes[row] += bytes.length;
        }
      }
    }

    @Override
    public void write(DuckDBReadableVector values, ByteBuffer out, int[] places) {
      for (int row = 0; row < places.length; row++) {
        byte[] bytes = encoded[row];
        if (bytes == null) {
          begin(out, places, row, -1);
        } else {
          out.put(begin(out, places, row, bytes.length), bytes);
        }
      }
    }
  }
}
