package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Bridge;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Cleansing;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Hierarchy;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Outrigger;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Scd;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.StarQuery;
import io.starwright.warehouse.star.Summary;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the current model asks of one table, in the terms in which the warehouse remembers it.
 *
 * @param identity how its rows are told apart
 * @param rules whatever else its stored rows are derived by
 * @param zone where a date's midnight is, should a date become a timestamp
 */
record Blueprint(
    Definition.Kind kind,
    String name,
    List<String> was,
    String table,
    List<String> identity,
    String rules,
    List<Migration.Wanted> wanted,
    ZoneId zone,
    Definition.Remarks remarks) {

  private static final List<String> APPENDED = List.of("_file", "_line");

  static Blueprint of(Dimension dimension) {
    List<Migration.Wanted> columns =
        dimension.columns().stream()
            .map(column ->
                wanted(
                    column,
                    dimension.hasSystems()
                        ? DimensionInput.MAIN
                        : dimension.inputs().get(dimension.inputOf(column)).name()))
            .toList();
    String rules =
        List.of(
                dimension.tracking(),
                new TreeSet<>(dimension.ignored()),
                dimension.members(),
                dimension.isMatched(),
                dimension.survival(),
                dimension.inputs().stream()
                    .map(input -> List.of(input.name(), input.isDated(), input.until() != null))
                    .toList())
            .toString();
    List<Migration.Wanted> wanted = new ArrayList<>(columns);
    // An outrigger's key is derived from columns, so nothing is lost if it comes to point
    // elsewhere.
    for (Outrigger outrigger : dimension.outriggers()) {
      wanted.add(wanted(outrigger.reference(), "outrigger", 0));
      rules += outrigger.substance();
    }
    for (Hierarchy hierarchy : dimension.hierarchies()) {
      rules += hierarchy.substance();
    }
    Input input = dimension.mainInput().input();
    return new Blueprint(
        Definition.Kind.DIMENSION,
        dimension.name(),
        dimension.was(),
        dimension.table(),
        dimension.key().stream().map(Column::name).toList(),
        rules,
        wanted,
        input.timezone(),
        remarks(
            dimension.memberTables(),
            dimension.inputs().stream()
                .filter(DimensionInput::isMain)
                .map(main -> keyReading(main, dimension))
                .toList()));
  }

  static Blueprint of(Fact fact, Function<String, Target> targets) {
    List<Migration.Wanted> wanted = new ArrayList<>();
    fact.declaredColumns().forEach(column -> wanted.add(wanted(column, DimensionInput.MAIN)));
    List<Object> rules =
        new ArrayList<>(
            List.of(
                fact.at() == null ? "" : fact.at().name(),
                fact.dateMeans(),
                fact.input().timezone(),
                // The list of missing members carries its sums from one load to the next.
                fact.amount() == null ? "" : fact.amount().name()));
    for (Reference reference : fact.references()) {
      String pointsTo = CalendarColumn.DIMENSION;
      int keyParts = 1;
      if (reference instanceof Reference.ToMember junk && fact.junk().contains(junk)) {
        pointsTo = Definition.Part.JUNK;
        rules.add(each(junk.match(), Column::name));
      } else if (reference instanceof Reference.ToMember role) {
        Target dimension = targets.apply(role.dimension().table());
        pointsTo =
            dimension.id()
                + (role.usesAlternateKey()
                    ? " by " + each(role.match(), dimension::originalName)
                    : "");
        keyParts = role.by().size();
        rules.add(role.missing());
      }
      wanted.add(wanted(reference, pointsTo, keyParts));
    }
    List<String> key =
        fact.mode() == Fact.Mode.APPEND ? APPENDED : fact.key().stream().map(Column::name).toList();
    return new Blueprint(
        Definition.Kind.FACT,
        fact.name(),
        fact.was(),
        fact.table(),
        key,
        rules.toString(),
        wanted,
        fact.input().timezone(),
        remarks(
            fact.input().tables(),
            List.of(
                DimensionInput.MAIN
                    + " "
                    + cleansingOf(
                        fact.key().stream().map(Column::origin).toList(), fact.input()))));
  }

  static Blueprint of(Aggregate aggregate, Target fact) {
    String schema = fact.table().schema();
    Summary summary = new Summary(aggregate);
    return new Blueprint(
        Definition.Kind.AGGREGATE,
        aggregate.name(),
        List.of(),
        aggregate.table(),
        List.of(),
        summary.signature(schema),
        List.of(),
        ZoneOffset.UTC,
        new Definition.Remarks(
            StarQuery.of(aggregate).overPublished(schema),
            summary.query().overPublished(schema),
            null,
            ""));
  }

  static Blueprint ofJunk(Fact fact, Reference.ToMember junk) {
    return new Blueprint(
        Definition.Kind.JUNK,
        fact.name() + "." + junk.name(),
        List.of(),
        junk.table(),
        List.of(junk.keyColumn()),
        fact.name()
            + fact.flags().stream().map(SqlColumn::of).toList()
            + each(junk.match(), Column::name),
        List.of(),
        ZoneOffset.UTC,
        new Definition.Remarks("", "", null, ""));
  }

  static Blueprint of(Bridge bridge, Function<String, Target> targets) {
    Blueprint pairs = of(bridge.pairs(), targets);
    return new Blueprint(
        Definition.Kind.BRIDGE,
        pairs.name,
        pairs.was,
        pairs.table,
        pairs.identity,
        pairs.rules + List.of(bridge.owner().name(), bridge.weights(), bridge.times()),
        pairs.wanted,
        pairs.zone,
        pairs.remarks);
  }

  static Blueprint of(Hierarchy hierarchy, Target dimension) {
    return new Blueprint(
        Definition.Kind.HIERARCHY,
        hierarchy.name(),
        List.of(),
        hierarchy.table(),
        List.of(),
        dimension.id() + hierarchy.substance(),
        List.of(),
        ZoneOffset.UTC,
        new Definition.Remarks("", "", null, ""));
  }

  private static Migration.Wanted wanted(Reference reference, String pointsTo, int keyParts) {
    return new Migration.Wanted(
        new Definition.Part(
            reference.name(),
            true,
            pointsTo,
            Scd.OVERWRITTEN,
            DimensionInput.MAIN,
            "",
            0,
            reference.name()),
        reference.was(),
        keyParts);
  }

  private static Migration.Wanted wanted(Column column, String input) {
    String expression =
        column.origin() instanceof Origin.Computed computed ? computed.expression().sql() : "";
    return new Migration.Wanted(
        new Definition.Part(
            column.name(),
            false,
            column.type().toString(),
            column.scd(),
            input,
            expression,
            0,
            column.name()),
        column.was(),
        0);
  }

  /** A system's key is no declared column, so nothing else would notice that it is another. */
  private static String keyReading(DimensionInput main, Dimension dimension) {
    if (main.system() == null) {
      return main.name()
          + " "
          + cleansingOf(dimension.key().stream().map(Column::origin).toList(), main.input());
    }
    List<Origin.Source> parts = main.idParts();
    return main.name()
        + " "
        + Checksums.of(
            each(parts, part -> ColumnNames.fold(part.names().get(0)))
                + cleansingOf(parts, main.input()));
  }

  private static String cleansingOf(List<? extends Origin> key, Input input) {
    return Checksums.of(
        key.stream()
            .map(Origin::cleansing)
            .filter(Cleansing::rewritesText)
            .map(rules -> rules.substance(input))
            .toList()
            .toString());
  }

  private static Definition.Remarks remarks(List<SourceTable> tables, List<String> keyReadings) {
    return new Definition.Remarks(
        "",
        "",
        tables.stream()
            .flatMap(table -> Stream.ofNullable(table.delivery().staleAfter()))
            .map(Duration::toSeconds)
            .min(Comparator.naturalOrder())
            .orElse(null),
        String.join("\n", keyReadings));
  }

  /** The id that it gets if it is new, unless an earlier table has had it. */
  String preferredId() {
    return switch (kind) {
          case DIMENSION -> "dim_";
          case FACT -> "fact_";
          case BRIDGE -> "bridge_";
          case HIERARCHY -> "tree_";
          case JUNK -> "junk_";
          case AGGREGATE -> "agg_";
        }
        + TableName.shortened(name.toLowerCase(Locale.ROOT), 20);
  }

  Definition define(String id, String schema) {
    List<Definition.Part> parts = wanted.stream().map(Migration.Wanted::part).toList();
    return new Definition(
        id,
        kind,
        name,
        new TableName(schema, table),
        identity,
        kind == Definition.Kind.AGGREGATE ? rules : Checksums.of(rules + parts),
        parts,
        remarks);
  }

  /**
   * Whether stored rows can be told apart in the new way. A dimension's cannot, since its key names
   * its members.
   */
  boolean identifiesStoredRows(Migration migration) {
    if (identity.isEmpty()
        || (migration.storedIdentity().equals(identity)
            && identity.stream().noneMatch(migration::narrows))) {
      return true;
    }
    return kind == Definition.Kind.FACT
        && !identity.equals(APPENDED)
        && !migration.anyStored(anyOf(identity, column -> migration.valueOf(column) + " is null"))
        && !migration.anyStored(
            "true qualify count(*) over (partition by "
                + each(identity, migration::valueOf)
                + ") > 1");
  }
}
