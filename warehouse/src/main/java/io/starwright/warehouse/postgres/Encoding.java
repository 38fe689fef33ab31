package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.warehouse.sql.SqlColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * How one column's values are written in a binary {@code COPY}: each as its length, or -1 for null,
 * and its bytes.
 */
abstract sealed class Encoding {

  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+),(\\d+)\\)");

  /**
   * A number is a head and digits to this base, with the point between two of them. The server
   * drops leading zeros.
   */
  private static final int BASE = 10_000;

  private static final int HEAD = 8;
  private static final int DIGITS_IN_A_LONG = 4;

  private final String selected;

  private Encoding(String selected) {
    this.selected = selected;
  }

  /**
   * The server counts time from the year 2000, and its infinities are the ends of the integer's
   * range.
   */
  static Encoding of(SqlColumn column) {
    String value = "cast(" + quote(column.name()) + " as " + column.type() + ")";
    UnaryOperator<String> of = text -> sql(text).with("v", value).text();
    return switch (column.type()) {
      case "INTEGER" -> new Int4(value);
      case "BIGINT" -> new Int8(value);
      case "DATE" ->
          new Int4(
              of.apply(
                  "cast(case {v} when 'infinity' then 2147483647 when '-infinity' then -2147483648"
                      + " else {v} - date '2000-01-01' end as integer)"));
      case "TIMESTAMP" ->
          new Int8(
              of.apply(
                  "coalesce(try(epoch_us({v}) - 946684800000000), case when {v} > 'epoch' then"
                      + " 9223372036854775807 when {v} < 'epoch' then -9223372036854775807 - 1"
                      + " end)"));
      case SqlColumn.DOUBLE ->
          new Varying(
              value,
              (values, row) ->
                  ByteBuffer.allocate(Double.BYTES).putDouble(values.getDouble(row)).array());
      case "BOOLEAN" ->
          new Varying(value, (values, row) -> new byte[] {(byte) (values.getBoolean(row) ? 1 : 0)});
      // A row with a NUL in a value is quarantined. What quotes that row shows the sign for it.
      case "VARCHAR" ->
          new Varying(
              value, (values, row) -> values.getString(row).replace('\0', '␀').getBytes(UTF_8));
      default ->
          ofDecimal(value, DECIMAL.matcher(column.type()).results().findFirst().orElseThrow());
    };
  }

  private static Encoding ofDecimal(String value, MatchResult type) {
    int scale = Integer.parseInt(type.group(2));
    int wholeDigits = (Integer.parseInt(type.group(1)) - scale + 3) / 4;
    int fractionDigits = (scale + 3) / 4;
    if (wholeDigits + fractionDigits <= DIGITS_IN_A_LONG && scale <= 2) {
      return new Money(
          "cast(cast("
              + value
              + " as decimal(18,"
              + scale
              + ")) * "
              + BigInteger.valueOf(BASE).pow(fractionDigits)
              + " as bigint)",
          DIGITS_IN_A_LONG - fractionDigits,
          scale);
    }
    return new Varying(
        value,
        (values, row) -> {
          BigDecimal number = values.getBigDecimal(row);
          int count = wholeDigits + fractionDigits;
          ByteBuffer out =
              ByteBuffer.allocate(HEAD + 2 * count)
                  .putLong(head(count, wholeDigits, number.signum(), scale));
          BigInteger rest = number.abs().movePointRight(4 * fractionDigits).toBigInteger();
          for (; rest.signum() > 0; count--) {
            BigInteger[] split = rest.divideAndRemainder(BigInteger.valueOf(BASE));
            out.putShort(HEAD + 2 * (count - 1), split[1].shortValue());
            rest = split[0];
          }
          return out.array();
        });
  }

  private static long head(long digits, long wholeDigits, int sign, int scale) {
    return digits << 48
        | ((wholeDigits - 1) & 0xffff) << 32
        | (sign < 0 ? 0x4000L : 0) << 16
        | scale;
  }

  /** What DuckDB must select for the column. */
  String selected() {
    return selected;
  }

  /** Adds the size of each row's value to that row's. */
  abstract void measure(DuckDBReadableVector values, int[] sizes);

  /** Writes each row's value at that row's place, and moves the place on. */
  abstract void write(DuckDBReadableVector values, ByteBuffer out, int[] places);

  /** Writes a length, and returns where its bytes go. */
  private static int begin(ByteBuffer out, int[] places, int row, int length) {
    int place = places[row];
    out.putInt(place, length);
    places[row] = place + Integer.BYTES + Math.max(length, 0);
    return place + Integer.BYTES;
  }

  private abstract static sealed class Fixed extends Encoding {
    private final int size;
    private boolean hasNulls;

    Fixed(String selected, int size) {
      super(selected);
      this.size = size;
    }

    abstract void put(DuckDBReadableVector values, int row, ByteBuffer out, int place);

    @Override
    void measure(DuckDBReadableVector values, int[] sizes) {
      hasNulls = false;
      for (int row = 0; row < sizes.length; row++) {
        if (values.isNull(row)) {
          hasNulls = true;
        } else {
          sizes[row] += size;
        }
      }
    }

    @Override
    void write(DuckDBReadableVector values, ByteBuffer out, int[] places) {
      for (int row = 0; row < places.length; row++) {
        if (hasNulls && values.isNull(row)) {
          begin(out, places, row, -1);
        } else {
          put(values, row, out, begin(out, places, row, size));
        }
      }
    }
  }

  private static final class Int4 extends Fixed {
    Int4(String selected) {
      super(selected, Integer.BYTES);
    }

    @Override
    void put(DuckDBReadableVector values, int row, ByteBuffer out, int place) {
      out.putInt(place, values.getInt(row));
    }
  }

  private static final class Int8 extends Fixed {
    Int8(String selected) {
      super(selected, Long.BYTES);
    }

    @Override
    void put(DuckDBReadableVector values, int row, ByteBuffer out, int place) {
      out.putLong(place, values.getLong(row));
    }
  }

  /** The commonest kind of decimal, which DuckDB hands over as an integer of all its digits. */
  private static final class Money extends Fixed {
    private final int wholeDigits;
    private final int scale;

    Money(String selected, int wholeDigits, int scale) {
      super(selected, HEAD + 2 * DIGITS_IN_A_LONG);
      this.wholeDigits = wholeDigits;
      this.scale = scale;
    }

    @Override
    void put(DuckDBReadableVector values, int row, ByteBuffer out, int place) {
      long number = values.getLong(row);
      long rest = Math.abs(number);
      long digits = 0;
      for (int shift = 0; rest > 0; shift += Short.SIZE, rest /= BASE) {
        digits |= (rest % BASE) << shift;
      }
      out.putLong(place, head(DIGITS_IN_A_LONG, wholeDigits, Long.signum(number), scale))
          .putLong(place + HEAD, digits);
    }
  }

  /** Gives the bytes of a value that is not null. */
  @FunctionalInterface
  private interface Encoder {
    byte[] encode(DuckDBReadableVector values, int row);
  }

  /** A value that is encoded as it is measured. */
  private static final class Varying extends Encoding {
    private final Encoder encoder;
    private byte[] @Nullable [] encoded = new byte[0][];

    Varying(String selected, Encoder encoder) {
      super(selected);
      this.encoder = encoder;
    }

    @Override
    void measure(DuckDBReadableVector values, int[] sizes) {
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
    void write(DuckDBReadableVector values, ByteBuffer out, int[] places) {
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
