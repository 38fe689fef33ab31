package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.MatchRule;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps one dimension's part of {@code etl.doubts}: the best pair of any two members in doubt. */
record Doubts(Workspace workspace, Target target, Dimension dimension) {

  void update(Landing landing, KeyMap keys, Links links, Verdicts verdicts) {
    Database database = workspace.database();
    Draft listed = workspace.ledger(Ledger.DOUBTS);
    String ours = "target_id = " + literal(target.id());
    Rows doubtful =
        database.work(
            "doubtful",
            sql("""
            select * from {doubts} d
            where _one <> _other and not exists (select 1 from {settled} v where v._one = d._one and v._other = d._other)
            qualify row_number() over (partition by _one, _other order by _score desc, _left, _right) = 1
            """)
                .with(
                    "doubts",
                    withMembers(
                        "(select * from " + links.future() + " l where not _is_match)", keys))
                .with("settled", withMembers(verdicts.future(), keys))
                .text());
    if (doubtful.isEmpty() && !database.hasRows(listed.stored(), ours)) {
      return;
    }
    List<String> key = dimension.key().stream().map(Column::name).toList();
    Map<String, String> shown = new LinkedHashMap<>();
    dimension.recordColumns().stream()
        .filter(column -> !key.contains(column.name()))
        .forEach(column -> shown.put(column.name(), quote(column.name())));
    String ends =
        "(select _left as _key_id from " + doubtful + " union select _right from " + doubtful + ")";
    String records =
        sql("(select _key_id, {key} as _key, {record} as _record from {records} r where not"
                + " is_deleted)")
            .with("key", joined(key, ", "))
            .with("record", DuckDb.json(shown))
            .with("records", database.fetch(within(landing.future(), ends, Landing.RECORD)))
            .text();
    Rows wanted =
        database.work(
            "doubts",
            sql("""
            select {target} as target_id, d._left as left_id, d._right as right_id, l._key as left_key, r._key as right_key, round(d._score, 4) as score,
              list_extract([{rules}], d._rule + 1) as rule, d._why as why, l._record as left_record, r._record as right_record, coalesce(o.load_id, {load}) as load_id,
              o.load_id is null as _is_new
            from {doubtful} d join {records} l on l._key_id = d._left join {records} r on r._key_id = d._right
            left join {listed} o on o.left_id = d._left and o.right_id = d._right
            """)
                .with("target", literal(target.id()))
                .with(
                    "rules",
                    each(
                        concat(
                            dimension.matchRules().stream().map(MatchRule::describe).toList(),
                            List.of("")),
                        Sql::literal))
                .with("load", workspace.load().id())
                .with("doubtful", doubtful)
                .with("records", records)
                .with(
                    "listed",
                    database.fetch(
                        "(select left_id, right_id, load_id from "
                            + listed.stored()
                            + " o where "
                            + ours
                            + ")"))
                .text());
    listed.synchronize(ours, wanted);
    long news = database.count("(select 1 from " + wanted + " where _is_new)");
    if (news > 0) {
      workspace
          .findings()
          .warn(
              dimension.table()
                  + ": "
                  + news
                  + (news == 1 ? " new pair of records needs" : " new pairs of records need")
                  + " an operator's word; see: starwright matches "
                  + dimension.name());
    }
  }

  /** Adds the lower and the higher id of the members that a pair's records are of. */
  private String withMembers(String pairs, KeyMap keys) {
    String near = workspace.database().fetch(pairs);
    String members =
        workspace
            .database()
            .fetch(
                keys.withMembers(
                    "(select _left as _key_id from "
                        + near
                        + " p union select _right from "
                        + near
                        + " p)"));
    return sql("""
    (select p.*, least(l._member_id, r._member_id) as _one, greatest(l._member_id, r._member_id) as _other
     from {pairs} p join {members} l on l._key_id = p._left join {members} r on r._key_id = p._right)
    """)
        .with("pairs", near)
        .with("members", members)
        .text();
  }
}
