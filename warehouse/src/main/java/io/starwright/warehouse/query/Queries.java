package io.starwright.warehouse.query;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Project;
import io.starwright.config.model.SqlWords;
import io.starwright.warehouse.overview.Words;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DatabaseFailure;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.UserQueries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Answers users' queries, on a connection that is fit for nothing else. */
public final class Queries {

  public static final int MOST_ROWS = 1000;

  private static final int MOST_COLUMNS = 300;
  private static final int MOST_CHARACTERS_A_ROW = 20_000;

  /** The types whose values are short, and have a spelling of their own. */
  private static final Pattern SHORT =
      Pattern.compile(
          "U?(TINY|SMALL|BIG|HUGE)INT|INTEGER|DECIMAL\\([\\d,]+\\)|NUMERIC|DOUBLE"
              + " PRECISION|FLOAT|BOOLEAN|DATE|TIME[A-Z _]*");

  /** Whether aggregates may stand in for facts. */
  public enum Reading {
    NAVIGATED,
    AS_WRITTEN
  }

  /** How a query was answered, and with how many rows. */
  public record Answered(Route route, long rows) {}

  /**
   * The start of a result.
   *
   * @param isCut whether rows or the ends of long values are left out
   */
  public record Excerpt(Route route, Listing listing, boolean isCut, Duration time) {}

  private final Database database;
  private final UserQueries queries;
  private final Atlas atlas;

  public Queries(Database database, UserQueries queries, Project project) {
    this.database = database;
    this.queries = queries;
    this.atlas = Atlas.of(project);
  }

  /** For whoever has the project's files, and so its account. */
  public Answered stream(String query, Reading reading, Listing.Sink sink) {
    queries.requireHarmless(query);
    Route route = route(query, reading);
    try {
      return new Answered(route, queries.run(route.sql(), sink));
    } catch (DatabaseFailure e) {
      throw e.getMessage().matches("(?s).*read-only (mode|transaction).*")
          ? UserQueries.notReadOnly()
          : e;
    }
  }

  private Route route(String query, Reading reading) {
    return new Navigator(database, queries, atlas)
        .route(query, Optional.of("as was asked").filter(reason -> reading == Reading.AS_WRITTEN));
  }

  /** For anybody else: reaches only the star, and is bounded in time and size. */
  public Excerpt excerpt(String query, Reading reading, Duration longest) {
    long start = System.nanoTime();
    database.resume();
    CompletableFuture<Boolean> isLate =
        new CompletableFuture<Boolean>()
            .completeOnTimeout(true, longest.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<Void> _ = isLate.thenRun(database::cancel);
    try {
      String statement = withoutSemicolon(query);
      queries.requireHarmless(statement);
      queries.requireConfined(statement, atlas.starTables());
      return excerpt(route(statement, reading), start);
    } catch (LoadFailure e) {
      throw isLate.isDone()
          ? new LoadFailure(
              "The query was stopped after "
                  + Words.duration(longest)
                  + ". The command 'starwright query' has no such limit.",
              e)
          : e;
    } finally {
      isLate.cancel(false);
    }
  }

  static String withoutSemicolon(String query) {
    List<SqlWords.Word> tokens = new SqlWords(query).tokens();
    if (tokens.isEmpty()) {
      throw new LoadFailure("There is no query.");
    }
    SqlWords.Word last = tokens.get(tokens.size() - 1);
    return last.text().equals(";") ? query.substring(0, last.start()) : query;
  }

  /** Long values are cut in the database, as they might not fit in memory here. */
  private Excerpt excerpt(Route route, long start) {
    List<SqlColumn> columns = queries.columnsOf(route.sql());
    if (columns.isEmpty() || columns.size() > MOST_COLUMNS) {
      throw new LoadFailure(
          "A result here has 1 to "
              + MOST_COLUMNS
              + " columns, and this one has "
              + columns.size()
              + ".");
    }
    Predicate<SqlColumn> isLong = column -> !SHORT.matcher(column.type()).matches();
    int longest =
        MOST_CHARACTERS_A_ROW / (int) Math.max(1, columns.stream().filter(isLong).count());
    List<String> names = numbered("c", columns.size());
    Listing.Collector collector = new Listing.Collector(MOST_ROWS);
    long rows =
        queries.run(
            sql("select {values} from {query} q({names}) limit {limit}")
                .with(
                    "values",
                    each(
                        names,
                        name ->
                            isLong.test(columns.get(names.indexOf(name)))
                                ? shortened(name, longest)
                                : name))
                .with("query", Sql.enclose(route.sql()))
                .with("names", String.join(", ", names))
                .with("limit", MOST_ROWS + 1)
                .text(),
            collector);
    List<List<@Nullable String>> values = collector.listing().rows();
    boolean hasCutValue =
        values.stream()
            .flatMap(List::stream)
            .anyMatch(value -> value != null && value.length() > longest && value.endsWith("…"));
    return new Excerpt(
        route,
        new Listing(SqlColumn.namesOf(columns), values),
        rows > MOST_ROWS || hasCutValue,
        Duration.ofNanos(System.nanoTime() - start));
  }

  private static String shortened(String column, int length) {
    return sql("substr({text}, 1, {length}) || case when length({text}) > {length} then '…' else ''"
            + " end")
        .with("text", "cast(" + column + " as varchar)")
        .with("length", length)
        .text();
  }
}
