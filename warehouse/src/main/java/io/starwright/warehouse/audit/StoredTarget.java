package io.starwright.warehouse.audit;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Accents;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A dimension or fact that has been loaded, with its tables. */
public record StoredTarget(Database database, String id, TableName table) {

  public static StoredTarget of(Database database, String kind, String name) {
    return find(
        database, "kind = " + literal(kind) + " and name = " + literal(name), kind + " " + name);
  }

  public static StoredTarget ofTable(Database database, String table) {
    return find(database, "table_name = " + literal(table), "table " + table);
  }

  private static StoredTarget find(Database database, String condition, String label) {
    return database
        .list(
            "select target_id, table_schema, table_name from etl.targets where " + condition,
            row ->
                new StoredTarget(
                    database, row.getString(1), new TableName(row.getString(2), row.getString(3))))
        .stream()
        .findFirst()
        .orElseThrow(() -> new LoadFailure("The " + label + " has not been loaded yet."));
  }

  /** The name that each column had first, which stays when it is renamed. */
  public Map<String, String> originalNames() {
    return database
        .list(
            "select name, original_name from etl.target_columns where target_id = ?",
            row -> Map.entry(row.getString(1), row.getString(2)),
            id)
        .stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> first));
  }

  /** One of its tables in {@code etl}, which exist only once they have had rows. */
  Optional<TableName> internal(String purpose) {
    return Optional.of(TableName.etl(id, purpose)).filter(database.catalog()::has);
  }

  /** The values of a key that a user typed, as typed SQL. */
  List<String> typed(List<Column> key, List<String> values) {
    if (values.size() != key.size()) {
      throw new LoadFailure(
          "The key has "
              + key.size()
              + (key.size() == 1 ? " part" : " parts")
              + ": "
              + each(key, Column::name)
              + ". Give one value for each.");
    }
    return IntStream.range(0, key.size())
        .mapToObj(i -> {
          String type = SqlColumn.typeName(key.get(i).type());
          List<String> plain =
              database.texts(
                  sql("select text from (select cast(try_cast({text} as {type}) as varchar) as"
                          + " text) t where not contains(text, chr(0)) or {nul}")
                      .with("text", literal(Accents.joined(values.get(i).strip())))
                      .with("type", type)
                      .with("nul", database.catalog().holdsNul())
                      .text());
          return "cast("
              + plain.stream().filter(Objects::nonNull).findFirst().map(Sql::literal).orElse("null")
              + " as "
              + type
              + ")";
        })
        .toList();
  }

  /**
   * The relation of {@code _key_id}, the parts and {@code _member_id} of every key of the member
   * that a key names.
   */
  Rows keysOfMember(Dimension dimension, List<String> values) {
    List<String> wanted = typed(dimension.key(), values);
    String redirects =
        internal("redirects")
            .map(TableName::toString)
            .orElse(SqlColumn.noRows(SqlColumn.parse("_key_id bigint, _member_id bigint")));
    String keys =
        sql("(select k.*, coalesce(r._member_id, k._key_id) as _member_id from {keys} k left join"
                + " {redirects} r on r._key_id = k._key_id)")
            .with(
                "keys",
                internal("keys")
                    .map(TableName::toString)
                    .orElseGet(() ->
                        SqlColumn.noRows(
                            concat(
                                SqlColumn.parse("_key_id bigint"),
                                IntStream.range(0, wanted.size())
                                    .mapToObj(i ->
                                        SqlColumn.of(
                                            "_part" + (i + 1), dimension.key().get(i).type()))
                                    .toList()))))
            .with("redirects", redirects)
            .text();
    String named =
        allOf(
            IntStream.range(0, wanted.size()).boxed().toList(),
            i -> {
              UnaryOperator<String> normal =
                  value -> Feed.normal(value, dimension.key().get(i).type(), dimension.ignored());
              return normal.apply("_part" + (i + 1)) + " = " + normal.apply(wanted.get(i));
            });
    return database.work(
        "member",
        sql("select * from {keys} a where _member_id in (select _member_id from {keys} b where"
                + " {named})")
            .with("keys", dimension.ignored().isEmpty() ? keys : database.fetch(keys))
            .with("named", named)
            .text());
  }

  /** The query of the text under which the quarantine files each of a member's keys. */
  static String quarantineKeys(Dimension dimension, Rows keys) {
    return "select "
        + Feed.normalText(dimension, numbered("_part", dimension.key().size()))
        + " from "
        + keys;
  }
}
