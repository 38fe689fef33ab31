package io.starwright.routes.files;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.ledger.Checksums;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Watches the files of some source tables for one that is new or has changed. It reads none of
 * them, and looks only in folders.
 */
public final class Arrivals {
  private final List<SourceTable> tables;
  private Set<String> lastSeen = Set.of();
  private Set<String> handled = Set.of();

  public Arrivals(List<SourceTable> tables) {
    this.tables = tables.stream().filter(table -> table.place() instanceof Place.Folder).toList();
  }

  /**
   * Looks, and returns a checksum of what is there if a load should start: something has arrived,
   * every table that needs a file has one, and nothing has changed since the last look or is still
   * being written.
   *
   * @param loaded the checksum for which a load last started
   */
  public Optional<String> look(String loaded) {
    Set<String> before = lastSeen;
    Map<Path, Duration> files = new HashMap<>();
    Set<String> stamps = new TreeSet<>();
    lastSeen = stamps;
    try {
      for (SourceTable table : tables) {
        List<String> names = FileFinder.find(table);
        if (names.isEmpty() && !table.optional()) {
          return Optional.empty();
        }
        for (String name : names) {
          Path file = FileFinder.resolve(table, name);
          files.put(file, table.delivery().settle());
          stamps.add(file + " " + Stillness.stamp(file));
        }
      }
      String checksum = Checksums.of(stamps.toString());
      // A file that is taken away is no arrival.
      if (checksum.equals(loaded) || handled.containsAll(stamps)) {
        handled = stamps;
        return Optional.empty();
      }
      return stamps.equals(before) && areFinished(files) ? Optional.of(checksum) : Optional.empty();
    } catch (IOException | UncheckedIOException movedMeanwhile) {
      return Optional.empty();
    }
  }

  private static boolean areFinished(Map<Path, Duration> files) throws IOException {
    Stillness stillness = new Stillness();
    for (Map.Entry<Path, Duration> file : files.entrySet()) {
      Duration age =
          Duration.between(Files.getLastModifiedTime(file.getKey()).toInstant(), Instant.now());
      if (!file.getValue().isZero()
          && ((!age.isNegative() && age.compareTo(file.getValue()) < 0)
              || stillness.isOpenForWriting(file.getKey()))) {
        return false;
      }
    }
    return true;
  }
}
