package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.MatchRule;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;

/** {@code etl.xref_<dimension>}: each record's member, and its best reason to belong there. */
final class CrossReference {

  private final Database database;
  private final Dimension dimension;
  private final Draft draft;

  CrossReference(Workspace workspace, Target target, Dimension dimension) {
    this.database = workspace.database();
    this.dimension = dimension;
    this.draft =
        target.draftNamed(
            Dimension.XREF_PREFIX,
            SqlColumn.parse(
                "source varchar, source_id varchar, member_id bigint, matched_by varchar, score"
                    + " double precision, _key_id bigint"),
            Landing.RECORD);
  }

  /** Takes the {@code _key_id} of each record whose row may have changed. */
  void update(Rows scope, Landing landing, KeyMap keys, Links links, Verdicts verdicts) {
    List<String> key = dimension.key().stream().map(Column::name).toList();
    String pairs =
        sql("(select _left, _right, _rule, _score from {links} l where _is_match union all select"
                + " _left, _right, -1, null from {verdicts} v where _is_same)")
            .with("links", links.future())
            .with("verdicts", verdicts.future())
            .text();
    String ends =
        sql("(select _left as _key_id, _right as _other, _rule, _score from {left} p union all"
                + " select _right, _left, _rule, _score from {right} p)")
            .with("left", Links.touching(pairs, "_left", scope))
            .with("right", Links.touching(pairs, "_right", scope))
            .text();
    Rows records =
        database.work(
            "records",
            sql("select * from {records} r")
                .with(
                    "records",
                    database.fetch(
                        "(select _key_id, _member_id, "
                            + names(key)
                            + " from "
                            + keys.withMembers(within(landing.future(), scope, Landing.RECORD))
                            + " l)"))
                .text());
    Rows wanted =
        database.work(
            "xref",
            sql("""
            select {source} as source, {id} as source_id, r._member_id as member_id, list_extract([{rules}], b._best._rule + 2) as matched_by,
              round(b._best._score, 4) as score, r._key_id
            from {records} r left join (
              select e._key_id, first(struct_pack(_rule, _score) order by _rule, _score desc) as _best
              from {ends} e join {records} a on a._key_id = e._key_id join {records} o on o._key_id = e._other and o._member_id = a._member_id
              group by e._key_id) b on b._key_id = r._key_id
            """)
                .with(
                    "source",
                    dimension.hasSystems()
                        ? SourceSystem.CODE_COLUMN
                        : literal(dimension.mainInput().input().tables().get(0).source()))
                .with("id", dimension.hasSystems() ? SourceSystem.ID_COLUMN : joined(key, ", "))
                .with(
                    "rules",
                    each(
                        concat(
                            List.of("operator"),
                            dimension.matchRules().stream().map(MatchRule::describe).toList()),
                        Sql::literal))
                .with("records", records)
                .with("ends", database.fetch(ends))
                .text());
    if (draft.startsEmpty()) {
      draft.add(wanted);
    } else {
      draft.synchronize(
          "exists (select 1 from " + scope + " t where t._key_id = s._key_id)", wanted);
    }
  }
}
