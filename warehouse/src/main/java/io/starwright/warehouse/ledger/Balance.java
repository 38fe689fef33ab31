package io.starwright.warehouse.ledger;

import java.math.BigDecimal;
import java.util.stream.Stream;

/**
 * Two figures that should agree.
 *
 * @param name what is compared, such as {@code sum(amount)}
 * @param breakdown the group that the figures are for; empty for the whole
 */
public record Balance(
    String table,
    String name,
    String breakdown,
    BigDecimal expected,
    BigDecimal actual,
    boolean holds) {

  /** Two figures that must be equal. */
  public static Balance of(String table, String name, BigDecimal expected, BigDecimal actual) {
    return new Balance(table, name, "", expected, actual, expected.compareTo(actual) == 0);
  }

  public static Balance of(String table, String name, long expected, long actual) {
    return of(table, name, BigDecimal.valueOf(expected), BigDecimal.valueOf(actual));
  }

  /**
   * Rows read or released, against where they went. The written ones are counted in their table.
   */
  public static Balance ofRows(Tally tally, long written) {
    return of(
        tally.label(),
        "rows accounted for",
        tally.get(Count.READ) + tally.get(Count.RELEASED),
        written
            + Stream.of(
                    Count.UNCHANGED,
                    Count.SUPERSEDED,
                    Count.MERGED,
                    Count.VOIDED,
                    Count.QUARANTINED)
                .mapToLong(tally::get)
                .sum());
  }

  public BigDecimal difference() {
    return actual.subtract(expected);
  }

  public String figures() {
    return "expected "
        + plain(expected)
        + ", found "
        + plain(actual)
        + " (off by "
        + plain(difference())
        + ")";
  }

  public String describe() {
    return table + ", " + name + ": " + figures();
  }

  private static String plain(BigDecimal figure) {
    return figure.stripTrailingZeros().toPlainString();
  }
}
