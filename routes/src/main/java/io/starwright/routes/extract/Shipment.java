package io.starwright.routes.extract;

import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.ledger.LoadedFile;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * The rows for one destination: a feed, or a persistent staging table.
 *
 * @param files those that must be made ready first
 * @param delivery hands the rows over, and says how many they were
 */
public record Shipment(List<Transfer.Item> files, Supplier<String> delivery) {

  /**
   * The rows of some transfers.
   *
   * @param label the destination, for the user
   * @param destination takes the rows of each source table, and the files that they came from
   */
  static Shipment of(
      String label,
      List<Transfer> transfers,
      BiConsumer<List<Extract.Table>, List<LoadedFile>> destination) {
    List<Transfer.Item> files =
        transfers.stream().flatMap(transfer -> transfer.items().stream()).toList();
    return new Shipment(
        files,
        () -> {
          destination.accept(
              transfers.stream().map(Transfer::finish).toList(),
              transfers.stream().flatMap(transfer -> transfer.readings().stream()).toList());
          return String.format(
              Locale.ROOT,
              "%s: %,d rows from %d %s",
              label,
              transfers.stream().mapToLong(Transfer::rows).sum(),
              files.size(),
              files.size() == 1 ? "file" : "files");
        });
  }

  public String deliver() {
    return delivery.get();
  }
}
