package io.starwright.routes.extract;

import io.starwright.warehouse.input.Extract;
import io.starwright.warehouse.ledger.LoadedFile;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * The transfers for one destination: a feed, or a persistent staging table.
 *
 * @param label the destination, for the user
 * @param destination takes the rows of each source table, and the files that they came from
 */
public record Shipment(
    String label,
    List<Transfer> transfers,
    BiConsumer<List<Extract.Table>, List<LoadedFile>> destination) {

  public List<Transfer.Item> files() {
    return transfers.stream().flatMap(transfer -> transfer.items().stream()).toList();
  }

  /** Hands the rows over, and says how many they were. */
  public String deliver() {
    destination.accept(
        transfers.stream().map(Transfer::finish).toList(),
        transfers.stream().flatMap(transfer -> transfer.readings().stream()).toList());
    int files = files().size();
    return String.format(
        Locale.ROOT,
        "%s: %,d rows from %d %s",
        label,
        transfers.stream().mapToLong(Transfer::rows).sum(),
        files,
        files == 1 ? "file" : "files");
  }
}
