package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.joined;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Origin;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The natural keys of a dimension's members, for the checks that come before it observes. */
record KnownKeys(
    Workspace workspace, Target target, Dimension dimension, List<Observations> mains, Draft star) {

  /** True where neither a member nor a good row of this load has some values as its key. */
  String lacks(List<String> values) {
    List<String> keys = new ArrayList<>(stored());
    mains.stream()
        .flatMap(main -> main.intake().batch().stream())
        .forEach(batch ->
            keys.add(textsOf(batch.except(Batch.Outcome.QUARANTINED, Batch.Outcome.BLANK))));
    return isNotAmong(
        textOf(
            IntStream.range(0, values.size())
                .mapToObj(i ->
                    "try_cast("
                        + values.get(i)
                        + " as "
                        + SqlColumn.typeName(dimension.key().get(i).type())
                        + ")")
                .toList()),
        keys);
  }

  /**
   * Quarantines the rows of keys that are new. An operator who has replayed or corrected any row
   * with a key has approved of it, whatever the source says of it from then on.
   */
  void holdNewMembers(Batch batch) {
    List<String> keys = new ArrayList<>(stored());
    workspace
        .decisions()
        .of(target.id(), DimensionInput.MAIN, Action.CORRECT)
        .map(workspace.database()::fetch)
        .ifPresent(decisions -> keys.add("select " + approvedKey() + " from " + decisions + " d"));
    batch.quarantine(
        Batch.Cause.UNAPPROVED,
        sql("(select *, 'the new member ' || {shown} || ' needs approval' as _reason from {rows} r"
                + " where {fresh} and {isNew})")
            .with("shown", joined(columns(), ", "))
            .with("rows", batch.remaining())
            .with("fresh", batch.isFresh())
            .with("isNew", isNotAmong(ownText(), keys))
            .text());
  }

  /** A correction can give a row another key, but only one that is read as it is. */
  private String approvedKey() {
    return dimension.key().stream().allMatch(part -> part.origin() instanceof Origin.Source)
        ? textOf(
            IntStream.range(0, columns().size())
                .mapToObj(i -> Sql.partOf("member_key", i))
                .toList())
        : "key_text";
  }

  /** The star has the members that no source has, and the observations have the old keys. */
  private List<String> stored() {
    String key = names(columns());
    String keys =
        sql("(select {key} from {star} d where not is_inferred and {surrogate} > 0 union select"
                + " {key} from {observations} o where _state = 'live')")
            .with("key", key)
            .with("star", star.stored())
            .with("surrogate", quote(dimension.keyColumn()))
            .with(
                "observations",
                unionAll(
                    mains.stream()
                        .map(main -> "select * from " + main.draft().stored() + " o")
                        .toList()))
            .text();
    return concat(
        List.of(textsOf(workspace.database().fetch(keys))),
        dimension.members().stream()
            .map(member ->
                textsOf(
                    "(select "
                        + each(
                            dimension.key(),
                            part ->
                                SqlColumn.of(part)
                                    .holding(literal(requireNonNull(member.get(part.name())))))
                        + ")"))
            .toList());
  }

  private List<String> columns() {
    return dimension.key().stream().map(Column::name).toList();
  }

  private String ownText() {
    return textOf(columns().stream().map(Sql::quote).toList());
  }

  private String textsOf(String rows) {
    return "select " + ownText() + " as _key from " + rows + " r";
  }

  private String textOf(List<String> parts) {
    return Feed.normalText(dimension, parts);
  }

  private String isNotAmong(String key, List<String> keys) {
    Rows known =
        workspace
            .database()
            .work("known", "select * from " + unionAll(keys) + " k where _key is not null");
    return "not coalesce(" + key + " in (select _key from " + known + "), false)";
  }
}
