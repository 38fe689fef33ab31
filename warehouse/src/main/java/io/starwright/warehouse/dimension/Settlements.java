package io.starwright.warehouse.dimension;

import static io.starwright.warehouse.sql.Sql.allOf;
import static io.starwright.warehouse.sql.Sql.concat;
import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.names;
import static io.starwright.warehouse.sql.Sql.numbered;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;
import static io.starwright.warehouse.sql.Sql.within;
import static io.starwright.warehouse.sql.Sql.without;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.warehouse.change.Draft;
import io.starwright.warehouse.evolution.Target;
import io.starwright.warehouse.input.Expressions;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Action;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.Rows;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.SqlColumn;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What operators have decided about a dimension's missing members: those that they filled in, and
 * the keys that they mapped to other members. Both yield to the source, so that it does not matter
 * which came first.
 */
final class Settlements {
  private final Workspace workspace;
  private final Database database;
  private final Target target;
  private final Dimension dimension;
  private final Draft inEffect;
  private @Nullable Rows filled;

  Settlements(Workspace workspace, Target target, Dimension dimension) {
    this.workspace = workspace;
    this.database = workspace.database();
    this.target = target;
    this.dimension = dimension;
    this.inEffect =
        target.draft(
            "filled", SqlColumn.parse("_key_id bigint, _decision_id bigint"), List.of("_key_id"));
  }

  /**
   * The relation of the dimension's columns and {@code _decision_id}, for each member that was
   * filled in.
   */
  Optional<Rows> filled() {
    if (filled == null) {
      filled =
          workspace.decisions().of(target.id(), Action.FILL).map(this::readFilled).orElse(null);
    }
    return Optional.ofNullable(filled);
  }

  private Rows readFilled(String decisions) {
    Feed feed = Feeds.ofAttributes(dimension);
    String values =
        each(
            feed.sourceFields(),
            field -> {
              Column column = Column.find(dimension.columns(), field.name()).orElseThrow();
              int part = dimension.key().indexOf(column);
              return field
                  .column()
                  .parsing(
                      part >= 0
                          ? Sql.partOf("member_key", part)
                          : DuckDb.jsonValue("attributes", target.originalName(column)));
            });
    String rows =
        "(select decision_id as _decision_id, cast(null as varchar) as _problem, "
            + values
            + " from "
            + database.fetch(decisions)
            + " d)";
    return database.work(
        "filled",
        sql("select {columns}, _decision_id from {rows} f where {keyed}")
            .with("columns", names(feed.fieldNames()))
            .with("rows", new Expressions(workspace, feed).addTo(rows))
            .with("keyed", allOf(feed.key(), part -> quote(part) + " is not null"))
            .text());
  }

  /**
   * Records which members stand on an operator's word alone, and returns the query of each {@code
   * _member_id} for which that has changed.
   *
   * @param unobserved gives the relation of their {@code _key_id} and {@code _decision_id}
   */
  Optional<String> settle(Supplier<String> unobserved) {
    if (filled().isEmpty() && inEffect.startsEmpty()) {
      return Optional.empty();
    }
    String wanted =
        filled().isPresent() ? unobserved.get() : SqlColumn.noRows(inEffect.table().columns());
    return Optional.of("select _key_id from " + inEffect.synchronize("true", wanted) + " d");
  }

  /**
   * Marks the stored versions that an operator filled in as placeholders, whose keys pass to
   * whatever replaces them.
   */
  Rows asPlaceholders(Rows versions) {
    return inEffect.startsEmpty()
        ? versions
        : new Rows(
            sql("(select * replace (is_inferred or _member_id in (select _key_id from {filled} f)"
                    + " as is_inferred) from {versions} v)")
                .with("filled", database.fetch(inEffect.stored()))
                .with("versions", database.fetch(versions))
                .text(),
            versions.count());
  }

  /**
   * The query of {@code _old1...} and {@code _new1...} for each mapped key that names no member of
   * its own.
   */
  Optional<String> aliases(KeyMap keys, Supplier<String> realMembers) {
    return mappings("", dimension.key())
        .map(mappings -> {
          List<String> parts = keys.table().parts();
          keys.register(mappings);
          String real = within(keys.all(), realMembers.get(), List.of("_member_id"));
          return "select * from "
              + database.work(
                  "mapped",
                  sql("select {old}, {new} from {mappings} m")
                      .with(
                          "old", each(parts, part -> part + " as " + part.replace("_part", "_old")))
                      .with("new", names(numbered("_new", parts.size())))
                      .with("mappings", without(mappings, real, parts))
                      .text());
        });
  }

  /**
   * The relation of {@code _part1...} and {@code _member_id} for each mapped value of an alternate
   * key.
   */
  Optional<String> owners(List<Column> alternateKey, KeyMap keys, Supplier<String> realMembers) {
    return mappings(each(alternateKey, Column::name), alternateKey)
        .map(mappings ->
            sql("(select {parts}, k._member_id from {mappings} m join {keys} k on {match})")
                .with("parts", names("m", numbered("_part", alternateKey.size())))
                .with("mappings", mappings)
                .with("keys", within(keys.all(), realMembers.get(), List.of("_member_id")))
                .with("match", KeyTable.holds(numbered("m._new", dimension.key().size())))
                .text());
  }

  private Optional<String> mappings(String keySet, List<Column> key) {
    List<String> parts =
        concat(numbered("_part", key.size()), numbered("_new", dimension.key().size()));
    return workspace
        .decisions()
        .of(target.id(), keySet, Action.MAP)
        .map(decisions ->
            sql("(select * from (select {old}, {new} from {decisions} d) m where {whole})")
                .with("old", parse("key_text", key, "_part"))
                .with("new", parse("member_key", dimension.key(), "_new"))
                .with("decisions", database.fetch(decisions))
                .with("whole", allOf(parts, part -> part + " is not null"))
                .text());
  }

  private static String parse(String text, List<Column> key, String prefix) {
    return IntStream.range(0, key.size())
        .mapToObj(
            i -> SqlColumn.of(prefix + (i + 1), key.get(i).type()).parsing(Sql.partOf(text, i)))
        .collect(joining(", "));
  }
}
