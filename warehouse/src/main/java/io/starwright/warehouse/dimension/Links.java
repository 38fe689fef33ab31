package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Equivalences;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.matching.Matcher;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The scored pairs of a dimension's records, and what the matcher keeps to find further ones. */
final class Links {

  private static final List<String> PAIR = List.of("_left", "_right");

  private final Database database;
  private final Dimension dimension;
  private final Matcher matcher;
  private final String signature;
  private final Draft prepared;
  private final Draft pairs;
  private final Draft weights;
  private final Optional<Learned> learned;

  /** Weights, and from how many records they were learned. */
  private record Learned(String text, long records) {}

  Links(Workspace workspace, Target target, Dimension dimension) {
    this.database = workspace.database();
    this.dimension = dimension;
    Equivalences equivalences = workspace.project().equivalences();
    this.matcher = new Matcher(database, dimension.matchRules(), equivalences);
    this.signature =
        Checksums.of(
            List.of(
                    equivalences,
                    dimension.matchRules().stream()
                        .map(rule ->
                            Arrays.asList(
                                rule.kind(),
                                rule.threshold(),
                                rule.review(),
                                each(
                                    rule.columns(),
                                    column -> target.originalName(column) + " " + column.type())))
                        .toList())
                .toString());
    this.prepared =
        target.draft(
            "prepared",
            concat(SqlColumn.parse("_key_id bigint, _source varchar"), matcher.preparedColumns()),
            Landing.RECORD);
    this.pairs =
        target.draft(
            "links",
            SqlColumn.parse(
                "_left bigint, _right bigint, _rule integer, _score double precision, _is_match"
                    + " boolean, _why varchar"),
            PAIR);
    this.weights =
        target.draft(
            "weights",
            SqlColumn.parse("_rules varchar, _weights varchar, _records bigint"),
            List.of("_rules"));
    this.learned =
        target.needsRepair()
            ? Optional.empty()
            : database
                .list(
                    "select _weights, _records from "
                        + weights.stored()
                        + " w where _rules = "
                        + literal(signature),
                    row -> new Learned(row.getString(1), row.getLong(2)))
                .stream()
                .findFirst();
    if (startsAfresh()) {
      prepared.clear();
      pairs.clear();
    }
  }

  /** Whether all records are matched, as on a first load, a rebuild, or under other rules. */
  boolean startsAfresh() {
    return learned.isEmpty();
  }

  /** The relation of all pairs after the load. */
  String future() {
    return pairs.future();
  }

  /**
   * Scores some records in place of their earlier selves.
   *
   * @return the {@code _key_id} of each record that had a pair with one of them, or with one that
   *     is gone
   */
  Rows update(Rows records, Landing.Changes changes) {
    Rows gone = changes.gone();
    Rows leaving =
        database.work(
            "leaving",
            "select _key_id from " + records + " r union all select _key_id from " + gone + " g");
    Rows dropped =
        database.work(
            "dropped",
            sql("select * from {left} p union select * from {right} p")
                .with("left", touching(pairs.stored(), "_left", leaving))
                .with("right", touching(pairs.stored(), "_right", leaving))
                .text());
    pairs.remove(dropped);
    prepared.remove(leaving);
    if (!records.isEmpty()) {
      String others = prepared.kept();
      Rows fresh =
          matcher.prepare(
              sql("(select _key_id, {source} as _source, {columns} from {records} r)")
                  .with("source", dimension.hasSystems() ? SourceSystem.CODE_COLUMN : "''")
                  .with("columns", each(dimension.matchedColumns(), this::givenValue))
                  .with("records", database.fetch(records))
                  .text());
      prepared.add(fresh);
      Rows found = matcher.pairs(fresh, others, weightsFor(fresh));
      pairs.add(found);
      if (!dropped.isEmpty()) {
        pairs.add(
            lapsed(without(database.fetch(dropped), found, PAIR), leaving, changes.recognizable()));
      }
    }
    return database.work(
        "partners",
        "select _left as _key_id from "
            + dropped
            + " d union select _right from "
            + dropped
            + " d");
  }

  /**
   * A match that ends with a marriage or a move cannot be told from one that ends with a mistake's
   * correction, so it becomes a question for an operator.
   */
  private Rows lapsed(String lost, Rows leaving, Rows recognizable) {
    return database.work(
        "lapsed",
        sql("""
        select _left, _right, _rule, _score, false as _is_match, coalesce(l._why, r._why) as _why
        from {lost} p left join {recognizable} l on l._key_id = p._left left join {recognizable} r on r._key_id = p._right
        where _is_match and _left not in (select _key_id from {others} o) and _right not in (select _key_id from {others} o)
        """)
            .with("lost", lost)
            .with("recognizable", recognizable)
            .with("others", without(database.fetch(leaving), recognizable, Landing.RECORD))
            .text());
  }

  /** A default says nothing of who a record is. */
  private String givenValue(String name) {
    Field field = Field.of(Column.find(dimension.columns(), name).orElseThrow());
    return "case when " + field.isGiven() + " then " + quote(name) + " end as " + quote(name);
  }

  /** The pairs that have one of some records at one end. */
  static String touching(String pairs, String end, Object records) {
    return "(select * from "
        + pairs
        + " p where exists (select 1 from "
        + records
        + " r where r._key_id = p."
        + end
        + "))";
  }

  /**
   * Weights from a few records would not do for many, so they are learned again as those double.
   */
  private String weightsFor(Rows fresh) {
    long records =
        startsAfresh() ? fresh.count() : database.count(prepared.stored()) + fresh.count();
    if (learned.isPresent() && records < 2 * learned.get().records()) {
      return learned.get().text();
    }
    Rows all =
        startsAfresh()
            ? fresh
            : database.work(
                "prepared", "select * from " + database.fetch(prepared.future()) + " p");
    String text = matcher.learn(all);
    weights.synchronize(
        "true",
        database.upload(
            "weights",
            weights.table().valueColumns(),
            List.of(List.of(signature, text, all.count()))));
    return text;
  }
}
