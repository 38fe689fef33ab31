package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.FIRST_MOMENT;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import java.util.ArrayList;
import java.util.List;

/**
 * Lays the observations of all of a dimension's inputs side by side: one row for each member and
 * moment, with what every column then held.
 *
 * <p>A row has {@code _member_id}, {@code _at}, {@code _deleted}, the declared columns, and for
 * input number 0, 1, ... the {@code _read0}, {@code _first0} and {@code _ended0} of the observation
 * behind it.
 */
final class Timeline {

  private final Dimension dimension;
  private final List<String> observed;
  private final String horizon;

  /**
   * Takes each input's observations by member, and the time up to which ends have been reached: an
   * end that is still to come must not make a member's current version empty.
   */
  Timeline(Dimension dimension, List<String> observed, String horizon) {
    this.dimension = dimension;
    this.observed = observed;
    this.horizon = horizon;
  }

  /** Whether each observation is a row of the timeline as it stands, unless it is a deletion. */
  static boolean isDirect(Dimension dimension) {
    return dimension.streams() == 1 && dimension.mainInput().until() == null;
  }

  String direct() {
    return sql("(select _member_id, _at, _state = 'deleted' as _deleted, {columns}, _read as"
            + " _read0, _first as _first0, false as _ended0 from {observed} o)")
        .with("columns", names(dimension.columns().stream().map(Column::name).toList()))
        .with("observed", observed.get(0))
        .text();
  }

  String combined() {
    List<String> moments = new ArrayList<>();
    List<String> pointers = new ArrayList<>();
    List<String> carried = new ArrayList<>();
    List<String> marks = new ArrayList<>();
    StringBuilder joins = new StringBuilder();
    for (int i = 0; i < observed.size(); i++) {
      DimensionInput input = dimension.inputs().get(i);
      String rows = observed.get(i);
      // A deletion carries the last values before it; it has its own only in case there are none.
      moments.add(
          sql("""
          select _member_id, _at, case when _state = 'live' or _at = min(_at) over (partition by _member_id) then {i} end as _input,
            case when {i} = 0 then _state end as _state
          from {rows} o
          """)
              .with("i", i)
              .with("rows", rows)
              .text());
      if (input.until() != null) {
        moments.add(
            sql("select _member_id, _until, cast(null as integer), cast(null as varchar) from"
                    + " {rows} o where _until > _at and _until <= {horizon}")
                .with("rows", rows)
                .with("horizon", horizon)
                .text());
      }
      boolean reachesBack = input.isMain() || !input.isDated();
      if (!reachesBack) {
        moments.add(
            sql("select distinct _member_id, {first}, cast(null as integer), cast(null as varchar)"
                    + " from {rows} o")
                .with("first", FIRST_MOMENT)
                .with("rows", rows)
                .text());
      }
      pointers.add(sql("max(case when _input = {i} then _at end) as _at{i}").with("i", i).text());
      carried.add(
          sql(reachesBack
                  ? "coalesce(max(_at{i}) over so_far, min(_at{i}) over whole) as _at{i}"
                  : "max(_at{i}) over so_far as _at{i}")
              .with("i", i)
              .text());
      marks.add(
          sql("o{i}._read as _read{i}, o{i}._first as _first{i}, coalesce(o{i}._until <="
                  + " least(c._at, {horizon}), false) as _ended{i}")
              .with("i", i)
              .with("horizon", horizon)
              .text());
      joins
          .append(
              sql("{kind} join {rows} o{i} on o{i}._member_id = c._member_id and o{i}._at ="
                      + " c._at{i}")
                  .with("kind", i == 0 ? "inner" : "left")
                  .with("rows", rows)
                  .with("i", i)
                  .text())
          .append('\n');
    }
    return sql("""
    (with moments as (
       select _member_id, _at, {pointers},
         max(case when _state = 'live' then _at end) as _live_at, max(case when _state = 'deleted' then _at end) as _deleted_at
       from {moments} m group by _member_id, _at),
     carried as (
       select _member_id, _at, {carried}, max(_live_at) over so_far as _live_at, max(_deleted_at) over so_far as _deleted_at
       from moments window whole as (partition by _member_id), so_far as (partition by _member_id order by _at))
     select c._member_id, c._at, coalesce(c._deleted_at > c._live_at, c._deleted_at is not null) as _deleted, {columns}, {marks}
     from carried c
     {joins})
    """)
        .with("pointers", String.join(", ", pointers))
        .with("moments", unionAll(moments))
        .with("carried", String.join(", ", carried))
        .with(
            "columns",
            each(
                dimension.columns(),
                column -> "o" + dimension.inputOf(column) + "." + quote(column.name())))
        .with("marks", String.join(", ", marks))
        .with("joins", joins)
        .text();
  }
}
