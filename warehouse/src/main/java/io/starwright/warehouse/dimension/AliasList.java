package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.unionAll;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Aliases;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.input.Field;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.quality.Batch;
import io.starwright.warehouse.quality.Intake;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dimension's aliases: those that the model lists, and those that its alias table last held. */
final class AliasList {

  private final Database database;
  private final Dimension dimension;
  private final @Nullable Intake intake;
  private final @Nullable Draft stored;
  private final List<String> old;

  AliasList(Workspace workspace, Target target, Dimension dimension) {
    this.database = workspace.database();
    this.dimension = dimension;
    this.old = numbered("_old", dimension.key().size());
    Feed feed = Feeds.aliasesOf(dimension).orElse(null);
    List<String> identity = old.stream().map(Sql::quote).toList();
    this.intake =
        feed == null
            ? null
            : new Intake(workspace, target, feed, Intake.Keying.unscreened(identity));
    this.stored =
        feed == null
            ? null
            : target.draft("aliases", feed.fields().stream().map(Field::column).toList(), old);
  }

  Optional<Intake> intake() {
    return Optional.ofNullable(intake);
  }

  /**
   * Takes in the alias table's rows, and tells the key map. An alias stays when its row is gone.
   *
   * @param mapped the query of the aliases that operators have made, which yield to the others
   */
  void apply(KeyMap map, Optional<String> mapped) {
    List<String> pairs = new ArrayList<>();
    List<String> member = numbered("_new", old.size());
    for (Aliases.Pair pair : dimension.aliases().listed()) {
      pairs.add(
          "select "
              + constants(pair.key(), old)
              + ", "
              + constants(pair.member(), member)
              + ", 0 as _rank");
    }
    if (intake != null && stored != null) {
      intake.batch().ifPresent(batch -> merge(batch, requireNonNull(stored)));
      intake.settle();
      pairs.add(
          sql("select {columns}, 1 as _rank from {stored} a where {complete}")
              .with("columns", names(concat(old, member)))
              .with("stored", stored.future())
              .with("complete", allOf(member, part -> part + " is not null"))
              .text());
    }
    // A mapping that leads from the end of other aliases back to their start would close a circle.
    String closesCircle =
        pairs.isEmpty()
            ? "false"
            : Stream.of(List.of(old, member), List.of(member, old))
                .map(sides ->
                    "exists (select 1 from "
                        + unionAll(pairs)
                        + " p where "
                        + allOf(
                            IntStream.range(0, old.size()).boxed().toList(),
                            i -> "m." + sides.get(0).get(i) + " = p." + sides.get(1).get(i))
                        + ")")
                .collect(joining(" and "));
    mapped.ifPresent(query ->
        pairs.add("select *, 2 as _rank from (" + query + ") m where not (" + closesCircle + ")"));
    if (!pairs.isEmpty()) {
      map.setAliases(unionAll(pairs));
    }
  }

  private void merge(Batch batch, Draft draft) {
    batch.setAside(
        Batch.Outcome.SUPERSEDED,
        sql("(select * from (select *, row_number() over (partition by {key} order by _file desc)"
                + " as _rank from {rows} r) n where _rank > 1)")
            .with("key", names(old))
            .with("rows", batch.remaining())
            .text());
    batch.setAside(
        Batch.Outcome.UNCHANGED,
        sql("(select * from {rows} r where exists (select 1 from {stored} s where {same}))")
            .with("rows", batch.remaining())
            .with("stored", draft.stored())
            .with("same", database.joinOnSame("r", "s", batch.feed().fieldNames()))
            .text());
    draft.put(database.work("aliases", "select * from " + batch.remaining() + " r"));
  }

  private String constants(List<String> values, List<String> columns) {
    return IntStream.range(0, values.size())
        .mapToObj(i ->
            SqlColumn.of(columns.get(i), dimension.key().get(i).type())
                .holding(literal(values.get(i))))
        .collect(joining(", "));
  }
}
