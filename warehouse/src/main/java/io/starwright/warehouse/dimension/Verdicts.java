package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.stream.Stream;

/**
 * What operators have said of pairs of a dimension's records: that they are the same, or different.
 */
final class Verdicts {

  private final Workspace workspace;
  private final Target target;
  private final Dimension dimension;
  private final Draft inEffect;

  Verdicts(Workspace workspace, Target target, Dimension dimension) {
    this.workspace = workspace;
    this.target = target;
    this.dimension = dimension;
    this.inEffect =
        target.draft(
            "verdicts",
            SqlColumn.parse("_order bigint, _left bigint, _right bigint, _is_same boolean"),
            List.of("_order"));
  }

  /** The relation of those in effect after the load. */
  String future() {
    return inEffect.future();
  }

  /**
   * Takes in the journal, and returns the {@code _key_id} of each record for which that is news. A
   * verdict waits while one of its records is not there, as after an undo.
   */
  Rows update(KeyMap keys, Landing landing) {
    Database database = workspace.database();
    List<String> decided =
        Stream.of(Action.SAME, Action.DIFFERENT)
            .flatMap(action -> workspace.decisions().of(target.id(), action).stream())
            .map(rows -> "select * from " + database.fetch(rows) + " d")
            .toList();
    if (decided.isEmpty() && inEffect.startsEmpty()) {
      return Rows.none(SqlColumn.parse("_key_id bigint"));
    }
    List<String> left = numbered("_old", dimension.key().size());
    List<String> right = numbered("_new", left.size());
    String wanted = SqlColumn.noRows(inEffect.table().valueColumns());
    if (!decided.isEmpty()) {
      Rows named =
          database.work(
              "verdicts",
              sql("select decision_id as _order, action = {same} as _is_same, {left}, {right} from"
                      + " {decided} d")
                  .with("same", literal(Action.SAME.word()))
                  .with("left", parts("key_text", left))
                  .with("right", parts("member_key", right))
                  .with("decided", unionAll(decided))
                  .text());
      String records = within(keys.table().all(), landing.future(), Landing.RECORD);
      wanted =
          sql("""
          (select v._order, least(v._key_id, k._key_id) as _left, greatest(v._key_id, k._key_id) as _right, v._is_same
           from (select n.*, k._key_id from {named} n join {records} k on {left}) v join {records} k on {right})
          """)
              .with("named", named)
              .with("records", records)
              .with("left", KeyTable.holds(left))
              .with("right", KeyTable.holds(right))
              .text();
    }
    Rows differing = inEffect.synchronize("true", wanted);
    return database.work(
        "judged",
        "select _left as _key_id from "
            + differing
            + " d union select _right from "
            + differing
            + " d");
  }

  private String parts(String text, List<String> names) {
    return each(
        names,
        name ->
            SqlColumn.of(name, dimension.key().get(names.indexOf(name)).type())
                .parsing(Sql.partOf(text, names.indexOf(name))));
  }
}
