package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static java.util.Objects.requireNonNullElse;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.sql.Catalog;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds members in a dimension's table, for people. */
public final class MemberSearch {
  /** A member's current version. */
  public record Found(List<String> key, Map<String, String> attributes, boolean isInferred) {
    public String naturalKey() {
      return String.join(", ", key);
    }
  }

  /**
   * A version of a member.
   *
   * @param from null if it covers all earlier time
   * @param to null if it is the current one
   * @param facts how many rows of each fact point to it
   */
  public record Version(
      long key,
      @Nullable Instant from,
      @Nullable Instant to,
      Map<String, String> attributes,
      boolean isInferred,
      boolean isDeleted,
      int loadId,
      Map<String, Long> facts) {}

  /** The time that a version covers, from its start to just before its end. */
  public record Span(
      long key, long durableKey, Instant from, Instant to, boolean isInferred, boolean isDeleted) {
    public boolean covers(Instant time) {
      return !time.isBefore(from) && time.isBefore(to);
    }
  }

  private static final double NEAR = 0.8;

  private final Database database;
  private final Project project;
  private final Dimension dimension;
  private final StoredTarget target;
  private final List<String> stored;

  public MemberSearch(Database database, Project project, Dimension dimension) {
    this.database = database;
    this.project = project;
    this.dimension = dimension;
    this.target = StoredTarget.of(database, "dimension", dimension.name());
    // The model may have columns that no load has brought yet.
    this.stored = SqlColumn.namesOf(database.describe("select * from " + target.table()));
  }

  private List<String> key() {
    return dimension.key().stream().map(Column::name).toList();
  }

  private List<String> attributes() {
    return dimension.columns().stream()
        .map(Column::name)
        .filter(name -> stored.contains(name) && !key().contains(name))
        .toList();
  }

  /** The search is in DuckDB's SQL, which knows accents and likeness. */
  private String current() {
    return database.fetch(
        "(select is_inferred, "
            + names(concat(key(), attributes()))
            + " from "
            + target.table()
            + " where is_current and "
            + quote(dimension.keyColumn())
            + " > 0)");
  }

  /** The first members, in key order, that hold a text in their key or attributes. */
  public List<Found> containing(String text, int limit) {
    String condition =
        text.isBlank()
            ? "true"
            : "contains("
                + DuckDb.folded("concat_ws(' ', " + names(concat(key(), attributes())) + ")")
                + ", "
                + DuckDb.folded(literal(text.strip()))
                + ")";
    return found(
        current() + " m where " + condition + " order by " + names(key()) + " limit " + limit);
  }

  /**
   * The real members whose key is most like a missing one, best first. Case, punctuation and
   * leading zeros count for nothing, and the letters that look like 0 and 1 count as those.
   *
   * @param namedBy the columns that the key is a value of; null for the natural key
   */
  public List<Found> near(String missing, @Nullable String namedBy, int limit) {
    UnaryOperator<String> bare =
        text ->
            "ltrim(translate(regexp_replace("
                + DuckDb.folded(text)
                + ", '[^\\pL\\pN]+', '', 'g'), 'oil', '011'), '0')";
    return found(
        sql("""
        (select *, jaro_winkler_similarity(_bare, {wanted}) as _likeness from (select *, {key} as _bare from {members} m where not is_inferred) b) s
        where _likeness >= {near} order by damerau_levenshtein(_bare, {wanted}), _likeness desc, {order} limit {limit}
        """)
            .with("wanted", bare.apply(literal(missing)))
            .with(
                "key",
                bare.apply(
                    joined(namedBy == null ? key() : List.of(namedBy.split(", ", -1)), ", ")))
            .with("members", current())
            .with("near", NEAR)
            .with("order", names(key()))
            .with("limit", limit)
            .text());
  }

  private List<Found> found(String rows) {
    return database.list(
        "select is_inferred, " + texts(concat(key(), attributes())) + " from " + rows,
        row ->
            new Found(
                List.copyOf(values(row, key()).values()),
                values(row, attributes()),
                row.getBoolean(1)));
  }

  private static String texts(List<String> columns) {
    return each(columns, column -> "cast(" + quote(column) + " as varchar) as " + quote(column));
  }

  private static Map<String, String> values(ResultSet row, List<String> columns)
      throws SQLException {
    Map<String, String> values = new LinkedHashMap<>();
    for (String column : columns) {
      values.put(column, requireNonNullElse(row.getString(column), ""));
    }
    return values;
  }

  /** Every version of the member that a key names. */
  public List<Span> spans(List<String> key) {
    return database.list(
        sql("select {key}, {member}, valid_from, valid_to, is_inferred, is_deleted from {table}"
                + " where {member} in (select _member_id from {keys})")
            .with("key", quote(dimension.keyColumn()))
            .with("member", quote(dimension.durableKeyColumn()))
            .with("table", target.table())
            .with("keys", target.keysOfMember(dimension, key))
            .text(),
        row ->
            new Span(
                row.getLong(1),
                row.getLong(2),
                Database.instant(row, "valid_from"),
                Database.instant(row, "valid_to"),
                row.getBoolean(5),
                row.getBoolean(6)));
  }

  /** The latest versions of the member that a key names, oldest first. */
  public List<Version> versions(List<String> key, int limit) {
    Rows versions =
        database.work(
            "versions",
            sql("select *, {key} as _key from {table} where {member} in (select _member_id from"
                    + " {keys}) order by valid_from desc limit {limit}")
                .with("key", quote(dimension.keyColumn()))
                .with("table", target.table())
                .with("member", quote(dimension.durableKeyColumn()))
                .with("keys", target.keysOfMember(dimension, key))
                .with("limit", limit)
                .text());
    Map<Long, Map<String, Long>> facts = factsOf(versions);
    return database.list(
        sql("select _key, nullif(valid_from, {first}) as _from, nullif(valid_to, {last}) as _to,"
                + " is_inferred, is_deleted, load_id, {values} from {versions} order by valid_from")
            .with("first", FIRST_MOMENT)
            .with("last", LAST_MOMENT)
            .with("values", texts(concat(key(), attributes())))
            .with("versions", versions)
            .text(),
        row ->
            new Version(
                row.getLong("_key"),
                Database.instantOrNull(row, "_from"),
                Database.instantOrNull(row, "_to"),
                values(row, concat(key(), attributes())),
                row.getBoolean("is_inferred"),
                row.getBoolean("is_deleted"),
                row.getInt("load_id"),
                facts.getOrDefault(row.getLong("_key"), Map.of())));
  }

  private Map<Long, Map<String, Long>> factsOf(Rows versions) {
    Map<TableName, Catalog.Entry> tables = database.catalog().tables();
    Map<Long, Map<String, Long>> counts = new HashMap<>();
    for (Fact fact : project.facts()) {
      TableName table = new TableName(target.table().schema(), fact.table());
      for (Reference reference : fact.references()) {
        if (reference instanceof Reference.ToMember role
            && role.dimension().name().equals(dimension.name())
            && SqlColumn.namesOf(
                    tables
                        .getOrDefault(table.folded(), new Catalog.Entry(table, List.of()))
                        .columns())
                .contains(role.keyColumn())) {
          String label =
              fact.name() + (role.name().equals(dimension.name()) ? "" : " as " + role.name());
          database
              .list(
                  sql("select {key}, count(*) from {facts} where {key} in (select _key from"
                          + " {versions}) group by 1")
                      .with("key", quote(role.keyColumn()))
                      .with("facts", table)
                      .with("versions", versions)
                      .text(),
                  row -> Map.entry(row.getLong(1), row.getLong(2)))
              .forEach(count ->
                  counts
                      .computeIfAbsent(count.getKey(), version -> new LinkedHashMap<>())
                      .put(label, count.getValue()));
        }
      }
    }
    return counts;
  }
}
