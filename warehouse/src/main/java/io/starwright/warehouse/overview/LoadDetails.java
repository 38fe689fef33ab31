package io.starwright.warehouse.overview;

import io.starwright.warehouse.ledger.Findings;
import java.math.BigDecimal;
import java.util.List;

/** What the ledger has of one load, beside its {@linkplain LoadSummary summary}. */
public record LoadDetails(
    Findings findings, List<Check> checks, List<ScreenCount> screens, List<FileRead> files) {

  /** A comparison of two totals. */
  public record Check(
      String table,
      String name,
      String breakdown,
      BigDecimal expected,
      BigDecimal actual,
      boolean passed) {}

  /** How many rows failed a screen. */
  public record ScreenCount(int loadId, String table, String screen, String action, long rows) {}

  /** A file that the load read. */
  public record FileRead(String sourceTable, String name, long bytes) {}
}
