package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.matching.Clusters;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Says which of a dimension's records are one member. A member has the id of one of its records,
 * its anchor. Only the records that a load has changed are scored, and only their clusters formed
 * again.
 */
final class Linkage {

  private final Database database;
  private final Dimension dimension;
  private final Landing landing;
  private final Links links;
  private final Verdicts verdicts;
  private final Draft anchors;
  private final CrossReference crossReference;
  private final Doubts doubts;
  private Rows affected = Rows.none(SqlColumn.parse("_key_id bigint"));

  private boolean isChanged;

  Linkage(Workspace workspace, Target target, Dimension dimension) {
    this.database = workspace.database();
    this.landing = new Landing(workspace, target, dimension);
    this.links = new Links(workspace, target, dimension);
    this.verdicts = new Verdicts(workspace, target, dimension);
    this.anchors =
        target.draft("anchors", SqlColumn.parse("_key_id bigint, _anchor bigint"), Landing.RECORD);
    this.crossReference = new CrossReference(workspace, target, dimension);
    this.doubts = new Doubts(workspace, target, dimension);
    this.dimension = dimension;
  }

  /** Once the sources have observed: matches, and tells the key map. */
  void match(List<Observations> sources, KeyMap keys) {
    Landing.Changes changes = landing.update(sources);
    Rows records =
        links.startsAfresh() && !landing.isNew()
            ? database.work("records", "select * from " + landing.future() + " l")
            : changes.altered();
    Rows partners = links.update(records, changes);
    Rows seeds =
        database.work(
            "seeds",
            Stream.of(records, changes.gone(), partners, verdicts.update(keys, landing))
                .map(rows -> "select _key_id from " + rows + " r")
                .collect(joining(" union ")));
    isChanged = changes.isAny();
    if (!seeds.isEmpty()) {
      affected = links.startsAfresh() ? seeds : connectedWith(seeds);
      cluster();
    }
    if (database.hasRows(anchors.future(), "true")) {
      keys.setAnchors(anchors.future());
    }
  }

  private String edges() {
    return sql("(select _left, _right from {links} l where _is_match union all select _left, _right"
            + " from {verdicts} v where _is_same)")
        .with("links", links.future())
        .with("verdicts", verdicts.future())
        .text();
  }

  private Rows connectedWith(Rows seeds) {
    Rows all = database.work("connected", "select * from " + database.fetch(seeds) + " s");
    for (Rows frontier = seeds; !frontier.isEmpty(); ) {
      String next =
          sql("(select _right as _key_id from {left} e union select _left from {right} e)")
              .with("left", Links.touching(edges(), "_left", frontier))
              .with("right", Links.touching(edges(), "_right", frontier))
              .text();
      frontier =
          database.work(
              "frontier",
              "select * from " + without(database.fetch(next), all, Landing.RECORD) + " n");
      all = database.extend(all, "select * from " + frontier);
    }
    return all;
  }

  /** A cluster keeps the anchor of the oldest member among its records, so that ids stay put. */
  private void cluster() {
    Rows records =
        database.work(
            "records",
            "select * from "
                + database.fetch(
                    sql("(select _key_id, {source} as _source from {records} r)")
                        .with(
                            "source",
                            dimension.hasSystems()
                                ? SourceSystem.CODE_COLUMN
                                : "cast('' as varchar)")
                        .with("records", within(landing.future(), affected, Landing.RECORD))
                        .text())
                + " r");
    UnaryOperator<String> among =
        pairs ->
            database.fetch(
                Links.touching(Links.touching(pairs, "_left", records), "_right", records));
    Rows clusters =
        Clusters.of(
            database,
            records,
            among.apply(
                "(select _left, _right, _rule, _score from "
                    + links.future()
                    + " l where _is_match)"),
            among.apply(verdicts.future()));
    Rows before =
        database.work(
            "anchors",
            "select _key_id, _anchor from "
                + within(anchors.stored(), affected, Landing.RECORD)
                + " a");
    String led =
        "(select _key_id from "
            + without(within(landing.stored(), affected, Landing.RECORD), before, Landing.RECORD)
            + " l)";
    Rows after =
        database.work(
            "anchors",
            sql("""
            select * from (
              select c._key_id, coalesce(min(l._key_id) over (partition by c._cluster), c._cluster) as _anchor
              from {clusters} c left join {led} l on l._key_id = c._key_id) a
            where _key_id <> _anchor
            """)
                .with("clusters", clusters)
                .with("led", database.fetch(led))
                .text());
    List<String> both = List.of("_key_id", "_anchor");
    anchors.remove(database.work("parted", "select * from " + without(before, after, both) + " p"));
    anchors.add(database.work("joined", "select * from " + without(after, before, both) + " j"));
  }

  /** Takes the keys whose member has changed, be it by an alias. */
  void publish(KeyMap keys, Rows redirected) {
    if (isChanged || !affected.isEmpty() || !redirected.isEmpty()) {
      Rows scope =
          database.work(
              "scope",
              "select _key_id from "
                  + affected
                  + " a union select _key_id from "
                  + redirected
                  + " r");
      crossReference.update(scope, landing, keys, links, verdicts);
      doubts.update(landing, keys, links, verdicts);
    }
  }
}
