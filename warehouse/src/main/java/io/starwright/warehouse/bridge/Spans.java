package io.starwright.warehouse.bridge;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.LAST_MOMENT;
import static io.starwright.warehouse.sql.Sql.sql;

import io.starwright.config.model.Project;
import io.starwright.warehouse.sql.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;

/**
 * SQL over <em>spans</em>: rows that say what holds of a {@code _member_id} from {@code _since}
 * until {@code _until}. A member's spans cover all time, with no overlap.
 */
final class Spans {

  static final List<String> MEMBER = List.of("_member_id");

  static final String EDGES =
      "_since = " + FIRST_MOMENT + " as _is_first, _until = " + LAST_MOMENT + " as _is_last";

  private Spans() {}

  /** The query of the longest spans with one value, from rows that say since when each holds. */
  static String of(Object starts, String value) {
    return sql("""
    select _member_id, _since, coalesce(lead(_since) over (partition by _member_id order by _since), {last}) as _until, {value}
    from (select * from {starts} s
          qualify _since = {first} or {value} is distinct from lag({value}) over (partition by _member_id order by _since)) c
    """)
        .with("starts", starts)
        .with("value", value)
        .with("first", FIRST_MOMENT)
        .with("last", LAST_MOMENT)
        .text();
  }

  /** True where two rows have a moment in common. */
  static String overlap(String left, String right) {
    return left + "._since < " + right + "._until and " + right + "._since < " + left + "._until";
  }

  /** The select list of the time that two rows have in common. */
  static String common(String left, String right) {
    return sql("greatest({a}._since, {b}._since) as _since, least({a}._until, {b}._until) as"
            + " _until")
        .with("a", left)
        .with("b", right)
        .text();
  }

  /** The time of a span that was selected with its {@link #EDGES}, in words; none for all time. */
  static String when(ResultSet span, Project project) throws SQLException {
    Instant since = Database.instant(span, "_since");
    Instant until = Database.instant(span, "_until");
    return (span.getBoolean("_is_first") ? "" : " from " + project.format(since))
        + (span.getBoolean("_is_last") ? "" : " until " + project.format(until));
  }
}
