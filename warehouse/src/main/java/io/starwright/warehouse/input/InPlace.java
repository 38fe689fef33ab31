package io.starwright.warehouse.input;

import io.starwright.config.model.Delivery;
import io.starwright.config.model.Input;
import io.starwright.config.model.Place;
import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.config.model.TrinoAddress;
import io.starwright.config.model.WarehouseSettings;
import java.util.Optional;
import java.util.function.Function;

/** Which source tables a warehouse on Trino reads by itself, so that their rows never come here. */
public final class InPlace {

  private InPlace() {}

  public static boolean isRead(Project project, SourceTable table) {
    return isBesideWarehouse(project, table)
        && hasWarehousesAccount(project, table)
        && table.delivery().staging() == Delivery.Staging.TEMPORARY
        && Feeds.allOf(project).stream()
            .filter(feed -> feed.input().tables().contains(table))
            .noneMatch(InPlace::needsText);
  }

  private static boolean needsText(Feed feed) {
    return feed.input() instanceof Input.Query
        || feed.fields().stream().anyMatch(field -> field.origin().cleansing().rewritesText());
  }

  /** Whether the table is on the Trino that the warehouse is on. */
  public static boolean isBesideWarehouse(Project project, SourceTable table) {
    return agree(project, table, TrinoAddress::server);
  }

  /** One statement reads the source and writes the warehouse, so one account must do both. */
  public static boolean hasWarehousesAccount(Project project, SourceTable table) {
    return agree(project, table, TrinoAddress::options);
  }

  private static boolean agree(
      Project project, SourceTable table, Function<TrinoAddress, Object> part) {
    return project.warehouse().engine() instanceof WarehouseSettings.Trino warehouse
        && table.place() instanceof Place.Database source
        && TrinoAddress.of(source.link())
            .map(part)
            .filter(value -> TrinoAddress.of(warehouse.link()).map(part).equals(Optional.of(value)))
            .isPresent();
  }
}
