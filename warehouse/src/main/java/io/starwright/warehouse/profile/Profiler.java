package io.starwright.warehouse.profile;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Profiles tables one by one, and then compares them. */
public final class Profiler implements AutoCloseable {

  /**
   * How much to look at.
   *
   * @param sampleSize the most rows of a table that are measured
   * @param examples the most orphans, or breaking rows, that are listed for one finding
   */
  public record Extent(long sampleSize, int examples) {
    public static final int USUAL_EXAMPLES = 1000;
    public static final Extent WHOLE = new Extent(Long.MAX_VALUE, USUAL_EXAMPLES);
  }

  private final Database database = DuckDb.inMemory();
  private final Extent extent;
  private final List<MeasuredTable> tables = new ArrayList<>();

  /** Takes how much DuckDB may hold in memory, and the folder for the rest. */
  public Profiler(
      Extent extent, String memory, Path spillFolder, Consumer<Database.Executed> listener) {
    this.extent = extent;
    DuckDb.limitMemory(database, memory, spillFolder);
    database.onStatement(listener);
  }

  /** Measures a table. Its files are not needed afterwards. */
  public TableProfile add(TableText text, Declarations declared) {
    MeasuredTable table =
        MeasuredTable.of(
            database,
            ProfiledRows.read(database, text, extent.sampleSize()),
            declared,
            extent.examples());
    tables.add(table);
    return table.profile();
  }

  public Profile finish(String subject, List<Profile.Unread> unread) {
    return new Profile(
        subject,
        Instant.now().truncatedTo(ChronoUnit.SECONDS),
        tables.stream().map(MeasuredTable::profile).toList(),
        new InclusionSearch(database, tables, extent.examples()).find(),
        List.copyOf(unread));
  }

  /** Ends the work from another thread. */
  public void cancel() {
    database.cancel();
  }

  @Override
  public void close() {
    database.close();
  }
}
