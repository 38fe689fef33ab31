package io.starwright.warehouse.dimension;

import io.starwright.config.model.SourceSystem;
import io.starwright.warehouse.ledger.Ledger;
import io.starwright.warehouse.ledger.Workspace;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps {@code etl.source_systems}, in which each system has its bit for good. */
public final class SourceSystems {

  private SourceSystems() {}

  /**
   * The id of each system in the model. One that is new and names none gets the lowest that is
   * free.
   *
   * @throws LoadFailure if the model gives one another id than it has
   */
  public static Map<String, Long> idsOf(Workspace workspace) {
    List<SourceSystem> systems =
        workspace.project().dimensions().stream()
            .flatMap(dimension -> dimension.systems().stream())
            .sorted(Comparator.comparing(system -> system.id() == null))
            .toList();
    if (systems.isEmpty()) {
      return Map.of();
    }
    Database database = workspace.database();
    Map<String, Long> ids = new HashMap<>();
    database
        .list(
            "select code, system_id from etl.source_systems",
            row -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(system -> ids.put(system.getKey(), system.getValue()));
    List<List<Object>> added = new ArrayList<>();
    for (SourceSystem system : systems) {
      Long known = ids.get(system.code());
      Long wanted = system.id();
      if (wanted != null && !wanted.equals(known) && (known != null || ids.containsValue(wanted))) {
        throw new LoadFailure(
            "The source "
                + system.code()
                + " cannot have the id "
                + wanted
                + (known != null
                    ? ": members' masks have it as " + known
                    : ", which another has had")
                + ". See etl.source_systems.");
      }
      if (known == null) {
        long id =
            wanted != null
                ? wanted
                : Long.lowestOneBit(~ids.values().stream().reduce(0L, (all, bit) -> all | bit));
        if (id < 0) {
          throw new LoadFailure(
              "A warehouse can know 63 source systems, and " + system.code() + " is one more.");
        }
        ids.put(system.code(), id);
        added.add(List.of(system.code(), id));
      }
    }
    workspace
        .ledger(Ledger.SOURCE_SYSTEMS)
        .add(database.upload("systems", Ledger.SOURCE_SYSTEMS.valueColumns(), added));
    return Map.copyOf(ids);
  }
}
