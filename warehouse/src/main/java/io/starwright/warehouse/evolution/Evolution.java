package io.starwright.warehouse.evolution;

import static io.starwright.warehouse.sql.Sql.each;
import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.warehouse.change.Table;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.ledger.LoadOptions;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the whole model with what the warehouse holds, and refuses to lose data unasked. */
public final class Evolution {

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
    project.dimensions().forEach(dimension -> evolve(Blueprint.of(dimension)));
    project.facts().forEach(fact -> evolve(Blueprint.of(fact, this::target)));
    project
        .facts()
        .forEach(fact -> fact.junk().forEach(junk -> evolve(Blueprint.ofJunk(fact, junk))));
    project.bridges().forEach(bridge -> evolve(Blueprint.of(bridge, this::target)));
    project
        .dimensions()
        .forEach(dimension ->
            dimension
                .hierarchies()
                .forEach(tree -> evolve(Blueprint.of(tree, target(dimension.table())))));
    project
        .aggregates()
        .forEach(aggregate -> evolve(Blueprint.of(aggregate, target(aggregate.fact().table()))));
    for (Definition gone : unclaimed) {
      if (!gone.kind().isDerived()) {
        losses.add(
            gone.table().name()
                + ": drops the table, which the model no longer has (if it has a new name, add was:"
                + " "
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

  private Optional<Definition> claim(Definition current, List<String> was) {
    Project project = workspace.project();
    Predicate<String> stillInUse =
        name ->
            current.kind() == Definition.Kind.FACT
                ? project.fact(name).isPresent()
                : current.kind() == Definition.Kind.BRIDGE
                    ? project.bridges().stream().anyMatch(bridge -> bridge.name().equals(name))
                    : project.dimension(name).isPresent();
    Optional<Definition> found =
        Stream.concat(Stream.of(current.name()), was.stream().filter(stillInUse.negate()))
            .flatMap(name ->
                unclaimed.stream()
                    .filter(other ->
                        other.kind() == current.kind() && other.name().equalsIgnoreCase(name)))
            .findFirst();
    found.ifPresent(unclaimed::remove);
    return found;
  }

  private void evolve(Blueprint blueprint) {
    String id = blueprint.preferredId();
    Definition current =
        blueprint.define(
            stored.stream().anyMatch(other -> other.id().equals(id))
                ? id + "_" + workspace.load().id()
                : id,
            workspace.project().warehouse().schema());
    Definition before = claim(current, blueprint.was()).orElse(null);
    if (before != null && current.kind().isDerived()) {
      register(current.continuing(before.id(), List.of()), before, Map.of());
      return;
    }
    if (before == null) {
      register(current, null, Map.of());
      return;
    }
    String table = current.table().name();
    Migration migration =
        new Migration(workspace, before.ofSourceRows(), blueprint.wanted(), blueprint.zone());
    boolean isRespelled =
        before.identity().size() == current.identity().size()
            && before.remarks().readsKeysUnlike(current.remarks());
    if (isRespelled || !blueprint.identifiesStoredRows(migration)) {
      losses.add(
          table
              + ": drops all rows and reads the files again, because "
              + (isRespelled
                  ? "the key is read or cleansed in another way, so that a row might be taken for a"
                      + " new one"
                  : "the new key or mode does not fit the stored rows"));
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
      for (Table table :
          List.of(
              Ledger.FILES,
              Ledger.QUARANTINE,
              Ledger.MISSING_KEYS,
              Ledger.VARIANTS,
              Ledger.DOUBTS,
              Ledger.BATCH_FIGURES)) {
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
