package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.matching;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.same;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** {@code etl.landing_<dimension>}: each record of each source, as it was last observed. */
final class Landing {

  static final List<String> RECORD = List.of("_key_id");

  /**
   * What a load has done to the records.
   *
   * @param altered those that are new, or differ in a column that is matched on
   * @param recognizable the {@code _key_id} of those of them that have kept at least half of their
   *     values, with a {@code _why} that names the matched columns which have changed
   * @param gone the {@code _key_id} of each that has no observation left
   */
  record Changes(Rows altered, Rows recognizable, Rows gone, boolean isAny) {}

  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final Draft draft;

  Landing(Workspace workspace, Target target, Dimension dimension) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.dimension = dimension;
    this.draft =
        target.draftNamed(
            Dimension.LANDING_PREFIX,
            concat(
                dimension.recordColumns().stream().map(SqlColumn::of).toList(),
                SqlColumn.parse("is_deleted boolean, _key_id bigint")),
            RECORD);
  }

  /** Whether it has had no record before this load. */
  boolean isNew() {
    return draft.startsEmpty();
  }

  String stored() {
    return draft.stored();
  }

  String future() {
    return draft.future();
  }

  Changes update(List<Observations> sources) {
    if (target.isRedefined()) {
      requireAllSystems();
    }
    String touched =
        unionAll(
            concat(
                List.of("select cast(null as bigint) as _key_id where false"),
                sources.stream().flatMap(source -> source.touched().stream()).toList()));
    Rows scope =
        target.isRedefined()
            ? null
            : database.work("touched", "select distinct _key_id from " + touched + " t");
    UnaryOperator<String> scoped = rows -> scope == null ? rows : within(rows, scope, RECORD);
    List<String> columns = dimension.recordColumns().stream().map(Column::name).toList();
    Rows observed =
        database.work(
            "observed",
            sql("select _key_id, _at, _state = 'deleted' as is_deleted, {columns} from {rows} o"
                    + " where _state <> 'unreadable'")
                .with("columns", names(columns))
                .with("rows", scoped.apply(Observations.union(sources)))
                .text());
    String latest =
        sql("(select o.* from {observed} o join (select _key_id, max(_at) as _at from {observed} o"
                + " group by _key_id) l on {match})")
            .with("observed", observed)
            .with("match", matching("o", "l", Observations.IDENTITY))
            .text();
    Rows before = database.work("landed", "select * from " + scoped.apply(draft.stored()) + " l");
    Rows changed =
        database.work("changed", differing(latest, before, concat(columns, List.of("is_deleted"))));
    Rows gone =
        database.work("gone", "select _key_id from " + without(before, observed, RECORD) + " g");
    draft.remove(gone);
    draft.put(changed);
    Rows altered =
        before.isEmpty()
            ? changed
            : database.work("altered", differing(changed, before, dimension.matchedColumns()));
    return new Changes(
        altered, recognizable(altered, before), gone, !changed.isEmpty() || !gone.isEmpty());
  }

  private Rows recognizable(Rows altered, Rows before) {
    List<String> values =
        dimension.columns().stream()
            .filter(dimension::survives)
            .map(column -> quote(column.name()))
            .toList();
    Map<String, String> why = new LinkedHashMap<>();
    dimension
        .matchedColumns()
        .forEach(column ->
            why.put(
                column,
                "case when not "
                    + same("o", "n", List.of(column))
                    + " then 'they matched until this changed' end"));
    return database.work(
        "recognizable",
        sql("select _key_id, {why} as _why from {before} o join {altered} n using (_key_id) where 2"
                + " * list_count([{kept}]) >= list_count([{given}])")
            .with("why", DuckDb.json(why))
            .with("altered", database.fetch(altered))
            .with("before", database.fetch(within(before, altered, RECORD)))
            .with(
                "kept",
                each(values, value -> "case when o." + value + " = n." + value + " then 1 end"))
            .with(
                "given", each(values, value -> "case when o." + value + " is not null then 1 end"))
            .text());
  }

  private static String differing(Object rows, Rows before, List<String> columns) {
    return sql("select * from {rows} n where not exists (select 1 from {before} o where o._key_id ="
            + " n._key_id and {same})")
        .with("rows", rows)
        .with("before", before)
        .with("same", same("o", "n", columns))
        .text();
  }

  /** A system that leaves the model takes all that it has ever said with it. */
  private void requireAllSystems() {
    if (!dimension.hasSystems()
        || workspace.load().options().permits(LoadOptions.Permission.DATA_LOSS)) {
      return;
    }
    List<String> dropped =
        database.texts(
            sql("select distinct {code} from {stored} l where {code} not in ({known}) order by 1")
                .with("code", SourceSystem.CODE_COLUMN)
                .with("stored", draft.stored())
                .with("known", each(dimension.systems(), system -> literal(system.code())))
                .text());
    if (!dropped.isEmpty()) {
      throw new LoadFailure(
          dimension.table()
              + ": the model no longer has the source "
              + String.join(", ", dropped)
              + ", whose records and history would be dropped. Change the model back, or run once"
              + " with --allow-data-loss.");
    }
  }
}
