package io.starwright.routes.files;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import io.starwright.config.model.Project;
import io.starwright.warehouse.ledger.Position;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one load found in its sources, kept in its folder with the model that it ran under. With the
 * {@link Shelf}, this is all that is needed to do the load's work again.
 *
 * @param found the files of each source table that the load looked at, by the table's qualified
 *     name
 * @param read the checksums of those that it read
 */
public record Manifest(Map<String, List<SourceFile>> found, Set<String> read) {

  private static final String FILE = "files.csv";

  public static Path folderOf(Project project, int loadId) {
    return project.stateFolder().resolve("loads").resolve(String.valueOf(loadId));
  }

  /** The loads that have a folder. */
  public static List<Integer> loadIds(Project project) {
    return Disk.list(project.stateFolder().resolve("loads")).stream()
        .map(folder -> folder.getFileName().toString())
        .filter(name -> name.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }

  public static Optional<Manifest> of(Project project, int loadId) {
    Path file = folderOf(project, loadId).resolve(FILE);
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    Manifest manifest = new Manifest(new LinkedHashMap<>(), new HashSet<>());
    try (CsvReader<CsvRecord> rows = CsvReader.builder().ofCsvRecord(file)) {
      for (CsvRecord row : rows) {
        List<SourceFile> files =
            manifest.found.computeIfAbsent(row.getField(0), table -> new ArrayList<>());
        if (!row.getField(1).isEmpty()) {
          files.add(
              new SourceFile(
                  row.getField(0),
                  row.getField(1),
                  row.getField(2),
                  Long.parseLong(row.getField(3)),
                  Position.decode(row.getField(5))));
        }
        if (row.getField(4).equals("read")) {
          manifest.read.add(row.getField(2));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Optional.of(manifest);
  }

  public List<SourceFile> readFiles() {
    return found.values().stream()
        .flatMap(List::stream)
        .filter(file -> read.contains(file.checksum()))
        .toList();
  }

  public void save(Project project, int loadId) {
    Disk.write(
        folderOf(project, loadId).resolve(FILE),
        out -> {
          try (CsvWriter rows = CsvWriter.builder().build(out)) {
            found.forEach((table, files) -> {
              if (files.isEmpty()) {
                rows.writeRecord(table, "", "", "", "", "");
              }
              files.forEach(file ->
                  rows.writeRecord(
                      table,
                      file.name(),
                      file.checksum(),
                      String.valueOf(file.bytes()),
                      read.contains(file.checksum()) ? "read" : "",
                      Position.encode(file.position())));
            });
          }
        });
  }
}
