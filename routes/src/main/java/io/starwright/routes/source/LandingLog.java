package io.starwright.routes.source;

import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.SourceFile;
import io.starwright.routes.format.Appetite;
import io.starwright.warehouse.ledger.Checksums;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What each file gave when it last looked as it does, so that an unchanged one is neither fetched
 * nor converted. It only saves work.
 */
final class LandingLog {
  private final Path file;
  private final Properties known = new Properties();
  private final Set<String> offered = ConcurrentHashMap.newKeySet();
  private final Set<String> tables = ConcurrentHashMap.newKeySet();

  LandingLog(Project project) {
    this.file = project.stateFolder().resolve("landed.properties");
    try (InputStream saved = Files.newInputStream(file)) {
      known.load(saved);
    } catch (IOException | IllegalArgumentException none) {
      known.clear();
    }
  }

  private String keyOf(SourceTable table, Offer offer) {
    tables.add(Checksums.of(table.qualifiedName()));
    String key = Checksums.of(table.qualifiedName()) + "." + Checksums.of(offer.name());
    offered.add(key);
    return key;
  }

  /** The same bytes give other text when the model reads them otherwise. */
  private static String conditions(SourceTable table, Appetite appetite, Offer offer) {
    return Checksums.of(
        Arrays.asList(
                offer.stamp(),
                table.place(),
                table.folder(),
                table.format(),
                table.entry(),
                appetite)
            .toString());
  }

  Optional<List<SourceFile>> find(SourceTable table, Appetite appetite, Offer offer) {
    List<String> lines = List.of(known.getProperty(keyOf(table, offer), "").split("\0", -1));
    return offer.stamp().isEmpty() || !lines.get(0).equals(conditions(table, appetite, offer))
        ? Optional.empty()
        : Optional.of(
            lines.stream()
                .skip(1)
                .map(line -> line.split(" ", 3))
                .map(words ->
                    new SourceFile(
                        table.qualifiedName(), words[2], words[0], Long.parseLong(words[1]), null))
                .toList());
  }

  void remember(SourceTable table, Appetite appetite, Offer offer, Collection<SourceFile> files) {
    known.setProperty(
        keyOf(table, offer),
        conditions(table, appetite, offer)
            + files.stream()
                .map(
                    landed -> "\0" + landed.checksum() + " " + landed.bytes() + " " + landed.name())
                .collect(joining()));
  }

  void save() {
    if (!offered.isEmpty()) {
      known
          .keySet()
          .removeIf(key ->
              !offered.contains(key.toString())
                  && tables.contains(key.toString().split("\\.", -1)[0]));
      Disk.write(
          file,
          out ->
              known.store(
                  out, "What each source file gave when it was last converted. Safe to delete."));
    }
  }
}
