package io.starwright.warehouse.matching;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.quote;

import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Equivalences;
import io.starwright.config.model.MatchRule;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Matches records that are written as lines, with bars between their values. Ids count from 1. */
final class Trial implements AutoCloseable {
  final Database database = DuckDb.inMemory();
  private final List<Column> columns;
  private final Matcher matcher;
  private Rows stored;
  private String learned = "";

  Trial(Equivalences equivalences, MatchRule... rules) {
    columns = Stream.of(rules).flatMap(rule -> rule.columns().stream()).distinct().toList();
    matcher = new Matcher(database, List.of(rules), equivalences);
    stored = prepare(List.of(), 0);
  }

  Trial(MatchRule... rules) {
    this(Equivalences.NONE, rules);
  }

  /** A column named "born" is a date, and one named "amount" a decimal. */
  static MatchRule rule(MatchRule.Kind kind, String... names) {
    return new MatchRule(kind, Stream.of(names).map(Trial::column).toList(), null, null);
  }

  private static Column column(String name) {
    ColumnType type =
        switch (name) {
          case "born" -> ColumnType.DATE;
          case "amount" -> ColumnType.parse("decimal(9,2)").orElseThrow();
          default -> ColumnType.TEXT;
        };
    return new Column(name, type, new Origin.Constant(null), Scd.OVERWRITTEN, List.of());
  }

  private Rows prepare(List<String> lines, long after) {
    List<List<Object>> rows = new ArrayList<>();
    lines.forEach(line -> rows.add(List.of(after + rows.size() + 1, line)));
    Rows texts = database.upload("lines", SqlColumn.parse("_key_id bigint, _line varchar"), rows);
    return matcher.prepare(
        "(select _key_id, 'shop' as _source, %s from %s)"
            .formatted(
                each(
                    columns,
                    column ->
                        "cast(nullif(split_part(_line, '|', %s), '') as %s) as %s"
                            .formatted(
                                columns.indexOf(column) + 1,
                                SqlColumn.typeName(column.type()),
                                quote(column.name()))),
                texts));
  }

  Rows load(String... lines) {
    return load(List.of(lines));
  }

  /** The pairs that these records bring. Only the first load learns. */
  Rows load(List<String> lines) {
    Rows fresh = prepare(lines, stored.count());
    if (stored.isEmpty()) {
      learned = matcher.learn(fresh);
    }
    Rows pairs = matcher.pairs(fresh, stored.relation(), learned);
    stored = database.extend(stored, "select * from " + fresh);
    return pairs;
  }

  String learned() {
    return learned;
  }

  List<String> matches(Rows pairs) {
    return show(pairs, "_left || '-' || _right", "_is_match");
  }

  List<String> show(Rows pairs, String value, String condition) {
    return database.texts(
        "select " + value + " from " + pairs + " where " + condition + " order by _left, _right");
  }

  /** The clusters of more than one record, each as its ids. */
  List<String> groups(Object pairs) {
    Rows clusters =
        Clusters.of(
            database,
            stored,
            "(select * from " + pairs + " p where _is_match)",
            SqlColumn.noRows(
                SqlColumn.parse("_left bigint, _right bigint, _is_same boolean, _order bigint")));
    return database.texts(
        "select string_agg(_key_id, ' ' order by _key_id) from "
            + clusters
            + " group by _cluster having count(*) > 1 order by _cluster");
  }

  @Override
  public void close() {
    database.close();
  }
}
