package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.anyOf;
import static io.starwright.warehouse.sql.Sql.each;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Aggregate;
import io.starwright.config.model.Attribute;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Column;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.DimensionInput;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Input;
import io.starwright.config.model.Origin;
import io.starwright.config.model.Project;
import io.starwright.config.model.Reference;
import io.starwright.config.model.Scd;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import io.starwright.warehouse.sql.TableName;
import io.starwright.warehouse.star.StarQuery;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the whole model with what the warehouse holds, and refuses to lose data unasked. */
public final class Evolution {

  private static final List<String> APPENDED = List.of("_file", "_line");

  private final Workspace workspace;
  private final List<Definition> stored;
  private final Set<Definition> unclaimed;
  private final Map<String, Target> targets = new LinkedHashMap<>();
  private final List<String> losses = new ArrayList<>();

  /**
   * Plans the changes to definitions and the ledger.
   *
   * @throws LoadFailure if stored data would be lost, and the user has not allowed that
   */
  public Evolution(Workspace workspace) {
    this.workspace = workspace;
    this.stored = Definition.readAll(workspace.database());
    this.unclaimed = new LinkedHashSet<>(stored);
    Project project = workspace.project();
    project.dimensions().forEach(this::evolve);
    project.facts().forEach(this::evolve);
    project.aggregates().forEach(this::evolve);
    for (Definition gone : unclaimed) {
      if (gone.kind() != Definition.Kind.AGGREGATE) {
        losses.add(
            gone.table().name()
                + ": drops the table, which the model no longer has (if it has a new name, add was: "
                + gone.name()
                + ")");
      }
    }
    if (!losses.isEmpty()
        && !workspace.load().options().permits(LoadOptions.Permission.DATA_LOSS)) {
      throw new LoadFailure(
          "The model has changed in a way that drops or narrows stored data:\n  "
              + String.join("\n  ", losses)
              + "\nChange the model back, or run once with --allow-data-loss.");
    }
    losses.forEach(workspace.findings()::note);
    record();
  }

  /** The target with this table name. */
  public Target target(String table) {
    return requireNonNull(targets.get(table));
  }

  private void evolve(Dimension dimension) {
    List<Migration.Wanted> wanted = new ArrayList<>();
    for (Column column : dimension.columns()) {
      wanted.add(
          wanted(
              column,
              dimension.inputs().stream()
                  .filter(input -> Column.find(input.columns(), column.name()).isPresent())
                  .findFirst()
                  .orElseThrow()
                  .name()));
    }
    List<String> key = dimension.key().stream().map(Column::name).toList();
    String rules =
        List.of(
                dimension.tracking(),
                new TreeSet<>(dimension.ignored()),
                dimension.members(),
                dimension.inputs().stream()
                    .map(input -> List.of(input.name(), input.isDated(), input.until() != null))
                    .toList())
            .toString();
    Definition current =
        define(
            Definition.Kind.DIMENSION,
            dimension.name(),
            dimension.table(),
            key,
            rules,
            wanted,
            freshness(dimension.mainInput().input()));
    evolve(
        current,
        dimension.was(),
        wanted,
        dimension.mainInput().input().timezone(),
        migration ->
            migration.storedIdentity().equals(key) && key.stream().noneMatch(migration::narrows));
  }

  private void evolve(Fact fact) {
    List<Migration.Wanted> wanted = new ArrayList<>();
    fact.columns().forEach(column -> wanted.add(wanted(column, DimensionInput.MAIN)));
    List<Object> rules =
        new ArrayList<>(
            List.of(
                fact.at() == null ? "" : fact.at().name(),
                fact.dateMeans(),
                fact.input().timezone()));
    for (Reference reference : fact.references()) {
      String pointsTo = CalendarColumn.DIMENSION;
      int keyParts = 1;
      if (reference instanceof Reference.ToMember role) {
        Target dimension = target(role.dimension().table());
        pointsTo =
            dimension.id()
                + (role.usesAlternateKey()
                    ? " by " + each(role.match(), dimension::originalName)
                    : "");
        keyParts = role.by().size();
        rules.add(role.missing());
      }
      wanted.add(
          new Migration.Wanted(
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
              keyParts));
    }
    List<String> key =
        fact.mode() == Fact.Mode.APPEND ? APPENDED : fact.key().stream().map(Column::name).toList();
    Definition current =
        define(
            Definition.Kind.FACT,
            fact.name(),
            fact.table(),
            key,
            rules.toString(),
            wanted,
            freshness(fact.input()));
    evolve(
        current,
        fact.was(),
        wanted,
        fact.input().timezone(),
        migration -> identifiesStoredRows(key, migration));
  }

  private boolean identifiesStoredRows(List<String> key, Migration migration) {
    if (key.isEmpty()
        || (migration.storedIdentity().equals(key) && key.stream().noneMatch(migration::narrows))) {
      return true;
    }
    return !key.equals(APPENDED)
        && !migration.anyStored(anyOf(key, column -> migration.valueOf(column) + " is null"))
        && !migration.anyStored(
            "true qualify count(*) over (partition by " + each(key, migration::valueOf) + ") > 1");
  }

  private void evolve(Aggregate aggregate) {
    String rules =
        List.of(
                target(aggregate.fact().table()).id(),
                each(aggregate.by(), Attribute::path),
                each(
                    aggregate.measures(),
                    measure -> measure.name() + " " + measure.expression().sql()))
            .toString();
    Definition current =
        define(
            Definition.Kind.AGGREGATE,
            aggregate.name(),
            aggregate.table(),
            List.of(),
            rules,
            List.of(),
            new Definition.Remarks(
                StarQuery.of(aggregate).overPublished(workspace.project().warehouse().schema()),
                null));
    Definition before = claim(current, List.of()).orElse(null);
    register(
        before == null ? current : current.continuing(before.id(), List.of()), before, Map.of());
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

  private static Definition.Remarks freshness(Input input) {
    return new Definition.Remarks(
        "",
        input.tables().stream()
            .flatMap(table -> Stream.ofNullable(table.delivery().staleAfter()))
            .map(Duration::toSeconds)
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  private Definition define(
      Definition.Kind kind,
      String name,
      String table,
      List<String> identity,
      String rules,
      List<Migration.Wanted> wanted,
      Definition.Remarks remarks) {
    List<Definition.Part> parts = wanted.stream().map(Migration.Wanted::part).toList();
    String preferred =
        (kind == Definition.Kind.DIMENSION
                ? "dim_"
                : kind == Definition.Kind.FACT ? "fact_" : "agg_")
            + name.toLowerCase(Locale.ROOT);
    String id =
        stored.stream().anyMatch(other -> other.id().equals(preferred))
            ? preferred + "_" + workspace.load().id()
            : preferred;
    return new Definition(
        id,
        kind,
        name,
        new TableName(workspace.project().warehouse().schema(), table),
        identity,
        Checksums.of(rules + parts),
        parts,
        remarks);
  }

  private Optional<Definition> claim(Definition current, List<String> was) {
    Project project = workspace.project();
    Predicate<String> stillInUse =
        name ->
            current.kind() == Definition.Kind.FACT
                ? project.fact(name).isPresent()
                : project.dimension(name).isPresent();
    Optional<Definition> found =
        Stream.concat(Stream.of(current.name()), was.stream().filter(stillInUse.negate()))
            .flatMap(
                name ->
                    unclaimed.stream()
                        .filter(
                            other ->
                                other.kind() == current.kind()
                                    && other.name().equalsIgnoreCase(name)))
            .findFirst();
    found.ifPresent(unclaimed::remove);
    return found;
  }

  private void evolve(
      Definition current,
      List<String> was,
      List<Migration.Wanted> wanted,
      ZoneId zone,
      Predicate<Migration> keepsIdentity) {
    Definition before = claim(current, was).orElse(null);
    if (before == null) {
      register(current, null, Map.of());
      return;
    }
    String table = current.table().name();
    Migration migration = new Migration(workspace, before, wanted, zone);
    if (!keepsIdentity.test(migration)) {
      losses.add(
          table
              + ": drops all rows and reads the files again, because the new key or mode does not fit the stored rows");
      register(current, null, Map.of());
      return;
    }
    migration.losses().forEach(loss -> losses.add(table + ": " + loss));
    migration.changes().forEach(change -> workspace.findings().note(table + ": " + change));
    Map<String, Carried> carried = new HashMap<>(migration.carried());
    if (!before.table().equals(current.table())) {
      workspace
          .findings()
          .note(
              table
                  + ": takes over the rows of "
                  + before.table().schema()
                  + "."
                  + before.table().name());
    }
    if (current.kind() == Definition.Kind.DIMENSION && !before.name().equals(current.name())) {
      Stream.of("_key", "_durable_key")
          .forEach(
              suffix -> carried.put(current.name() + suffix, Carried.from(before.name() + suffix)));
    }
    register(
        current.continuing(before.id(), migration.parts()),
        before.identifiedBy(migration.storedIdentity()),
        carried);
  }

  private void register(
      Definition current, @Nullable Definition before, Map<String, Carried> carried) {
    Load load = workspace.load();
    String table = current.table().name();
    boolean adopted = load.kind() == Load.Kind.ADOPT && load.options().includes(table);
    if (workspace.changes().isForeign(current.table()) && !adopted) {
      throw new LoadFailure(
          "The warehouse already has a table "
              + table
              + " that Starwright did not make. Give the "
              + current.kind().word()
              + " another 'table'"
              + (current.kind() == Definition.Kind.DIMENSION
                  ? ", or take the table over with: starwright adopt " + current.name()
                  : "."));
    }
    targets.put(
        table,
        new Target(
            workspace.changes(),
            current,
            before,
            carried,
            load.kind() == Load.Kind.REBUILD && load.options().includes(table)));
  }

  private void record() {
    List<Definition> current = targets.values().stream().map(Target::definition).toList();
    if (current.size() == stored.size()
        && current.stream().allMatch(target -> stored.stream().anyMatch(target::isSameAs))) {
      return;
    }
    Definition.writeAll(workspace, current);
    List<String> ended =
        stored.stream()
            .map(Definition::id)
            .filter(id -> current.stream().noneMatch(target -> target.id().equals(id)))
            .toList();
    if (!ended.isEmpty()) {
      for (Table table : List.of(Ledger.FILES, Ledger.QUARANTINE, Ledger.MISSING_KEYS)) {
        workspace
            .ledger(table)
            .remove(
                workspace
                    .database()
                    .work(
                        "ended",
                        "select * from "
                            + table.name()
                            + " where target_id in ("
                            + each(ended, Sql::literal)
                            + ")"));
      }
    }
  }
}
