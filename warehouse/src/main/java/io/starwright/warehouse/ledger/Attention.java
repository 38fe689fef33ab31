package io.starwright.warehouse.ledger;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.timestamp;

import io.starwright.config.model.Project;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Listing;
import java.time.Instant;
import java.util.List;

/** What a published load leaves for people to look at. */
public final class Attention {

  /** The members of one dimension that one fact lacks. */
  public record Missing(
      String dimension,
      String fact,
      long keys,
      long newKeys,
      long rows,
      List<String> samples,
      String remedy) {
    public String describe() {
      return fact
          + " names "
          + keys
          + (keys == 1 ? " member" : " members")
          + " that "
          + dimension
          + " lacks ("
          + newKeys
          + " new), in "
          + rows
          + (rows == 1 ? " row: " : " rows: ")
          + String.join("; ", samples)
          + (keys > samples.size() ? "; ..." : "");
    }
  }

  private static final int SAMPLES = 10;

  private final Database database;
  private final Project project;
  private final int loadId;

  public Attention(Database database, Project project, int loadId) {
    this.project = project;
    this.database = database;
    this.loadId = loadId;
  }

  /**
   * The missing members that people are to hear of: not those within their grace period, nor those
   * that an operator waits for.
   */
  public List<Missing> missingPastGrace() {
    return missing(isPastGrace());
  }

  private String isPastGrace() {
    Instant now = Instant.now();
    return "coalesce(waits_until <= "
        + timestamp(now)
        + ", true) and "
        + allOf(
            project.dimensions().stream().filter(dimension -> !dimension.grace().isZero()).toList(),
            dimension ->
                sql("(dimension <> {name} or opened_load_id in (select load_id from etl.loads where"
                        + " finished_at <= {limit} and load_id <> {load}))")
                    .with("name", literal(dimension.name()))
                    .with("limit", timestamp(now.minus(dimension.grace())))
                    .with("load", loadId)
                    .text());
  }

  public List<Missing> missing() {
    return missing("true");
  }

  private List<Missing> missing(String condition) {
    return database.list(
        sql("""
        select dimension, fact, count(*), count(*) filter (where opened_load_id = ?), cast(sum(row_count) as bigint), max(remedy),
          string_agg(left(natural_key, 100), chr(31) order by place) filter (where place <= ?)
        from (select *, row_number() over (partition by dimension, fact order by opened_load_id desc, row_count desc, natural_key) as place
              from etl.missing_members where status = 'open' and {condition}) m
        group by dimension, fact order by dimension, fact
        """)
            .with("condition", condition)
            .text(),
        row ->
            new Missing(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                List.of(row.getString(7).split("\u001f", -1)),
                row.getString(6)),
        loadId,
        SAMPLES);
  }

  /** Hands over every open entry of {@code etl.missing_members} that is past its grace period. */
  public void listMissing(Listing.Sink sink) {
    Listing.stream(
        database,
        sql("""
        select dimension, natural_key, fact, row_count, first_load_id, found_in, missing_from, remedy
        from etl.missing_members where status = 'open' and {told} order by opened_load_id desc, dimension, fact, row_count desc, natural_key
        """)
            .with("told", isPastGrace())
            .text(),
        sink);
  }

  public long newlyQuarantined() {
    return database.number(
        "select count(*) from etl.quarantine where status = 'open' and load_id = " + loadId);
  }

  /** Hands over the first rows that the load put in quarantine. */
  public void listQuarantined(int limit, Listing.Sink sink) {
    Listing.stream(
        database,
        "select target, source, line, reason, record from etl.quarantine where status = 'open' and"
            + " load_id = "
            + loadId
            + " order by target, source, line limit "
            + limit,
        sink);
  }

  /** The first few of them, as a line of text each. */
  public List<String> quarantineSamples() {
    return database.texts(
        "select target || ', ' || source || ' line ' || line || ': ' || reason from etl.quarantine"
            + " where status = 'open' and load_id = "
            + loadId
            + " order by target, source, line limit "
            + SAMPLES);
  }

  /** Whether the load has changed any table of the star. */
  public boolean hasNews() {
    return database.hasRows(
        "etl.load_counts",
        "load_id = "
            + loadId
            + " and measure in ('added', 'corrected', 'deleted', 'rekeyed', 'recomputed')");
  }

  public List<String> warnings() {
    return database.texts(
        "select note from etl.load_notes where is_warning and load_id = "
            + loadId
            + " order by position");
  }
}
