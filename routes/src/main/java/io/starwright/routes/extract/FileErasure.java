package io.starwright.routes.extract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import de.siegmar.fastcsv.writer.CsvWriter;
import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.routes.csv.CsvFile;
import io.starwright.routes.csv.Header;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.KeptFiles;
import io.starwright.routes.files.Manifest;
import io.starwright.routes.files.Shelf;
import io.starwright.routes.files.SourceFile;
import io.starwright.warehouse.Warehouse;
import io.starwright.warehouse.audit.Erasure;
import io.starwright.warehouse.audit.PersonalColumns;
import io.starwright.warehouse.input.ColumnNames;
import io.starwright.warehouse.input.Feeds;
import io.starwright.warehouse.ledger.Checksums;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Snapshots;
import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Erases a forgotten member from the files that Starwright keeps: copies, archives and mail. */
public final class FileErasure {

  private final Project project;
  private final Warehouse warehouse;
  private final Dimension dimension;
  private final Erasure.Erased member;
  private final List<String> remarks = new ArrayList<>();
  private final Set<String> erasedValues = new HashSet<>();

  public FileErasure(
      Project project, Warehouse warehouse, Dimension dimension, Erasure.Erased member) {
    this.warehouse = warehouse;
    this.project = project;
    this.dimension = dimension;
    this.member = member;
  }

  /**
   * Erases from the files of some loads, and returns what the user should know of files that had to
   * go whole.
   */
  public List<String> erase(List<Integer> loadIds) {
    Shelf shelf = Shelf.of(project);
    Set<SourceFile> copies = new LinkedHashSet<>();
    loadIds.forEach(loadId ->
        Manifest.of(project, loadId).ifPresent(manifest -> copies.addAll(manifest.readFiles())));
    for (PersonalColumns personal : PersonalColumns.of(project, dimension)) {
      String table = personal.table().qualifiedName();
      List<SourceFile> onTrino =
          copies.stream()
              .filter(file -> file.sourceTable().equals(table) && file.isSnapshot())
              .toList();
      warehouse
          .snapshots()
          .filter(any -> !onTrino.isEmpty())
          .ifPresent(snapshots -> drop(snapshots, onTrino));
      copies.stream()
          .filter(file -> file.sourceTable().equals(table) && shelf.has(file))
          .forEach(file ->
              erase(new CsvFile(personal.table(), file.name(), shelf.pathOf(file)), personal));
      loadIds.stream()
          .map(loadId -> KeptFiles.archiveFolder(project).resolve(String.valueOf(loadId)))
          .filter(Files::exists)
          .forEach(archive -> eraseArchive(archive, table, personal));
    }
    return remarks;
  }

  /** The texts that were erased, some of which only ever reached the quarantine and its mail. */
  public Set<String> erasedValues() {
    return erasedValues;
  }

  /** Iceberg keeps the files of earlier states, so to change a row would not erase it. */
  private void drop(Snapshots snapshots, List<SourceFile> files) {
    Set<String> kept = snapshots.kept();
    List<SourceFile> dropped =
        files.stream().filter(file -> kept.contains(file.checksum())).toList();
    dropped.forEach(file -> snapshots.drop(file.checksum()));
    if (!dropped.isEmpty()) {
      remarks.add(
          "The snapshots of "
              + dropped.get(0).sourceTable()
              + " on Trino were dropped, because they may hold a forgotten member. They can no"
              + " longer be replayed.");
    }
  }

  private void eraseArchive(Path archive, String table, PersonalColumns personal) {
    StringBuilder checksums = new StringBuilder();
    for (String line : Disk.lines(archive.resolve(KeptFiles.CHECKSUMS))) {
      String name = line.substring(line.indexOf("  ") + 2);
      Path file = archive.resolve(name);
      boolean changed =
          name.startsWith(table + "/")
              && Files.exists(file)
              && erase(new CsvFile(personal.table(), name, file), personal);
      if (Files.exists(file)) {
        checksums.append(changed ? Checksums.of(file) + "  " + name : line).append('\n');
      }
    }
    Disk.write(archive.resolve(KeptFiles.CHECKSUMS), checksums.toString());
  }

  /** Empties the member's cells, and keeps every row on its line. Says whether the file changed. */
  private boolean erase(CsvFile file, PersonalColumns personal) {
    try {
      Header header =
          Header.find(
              file,
              Feeds.allOf(project).stream()
                  .filter(feed -> feed.input().tables().contains(file.table()))
                  .flatMap(feed -> feed.words().stream())
                  .map(ColumnNames::fold)
                  .collect(toSet()));
      Optional<List<Integer>> key = personal.keyIn(header.names());
      Set<List<String>> keys = personal.normalKeys(member.keys());
      BiFunction<String, Integer, String> normal = normalizer(file, header, personal, key);
      Predicate<List<String>> isMember =
          row ->
              key.isPresent()
                  ? isMember(row, key.get(), header, normal, keys)
                  : row.stream().anyMatch(member.values()::contains);
      AtomicBoolean found = new AtomicBoolean();
      file.forEachRow(
          header,
          (line, row) -> {
            found.set(isMember.test(row));
            return !found.get();
          });
      if (found.get() && key.isEmpty()) {
        return remove(file, "nothing in it says whose row is whose");
      }
      if (found.get()) {
        rewrite(file, header, personal, isMember);
      }
      return found.get();
    } catch (LoadFailure broken) {
      return remove(file, "it cannot be read");
    }
  }

  /** The way from a cell's text to the normal form of a part of the key. */
  private static BiFunction<String, Integer, String> normalizer(
      CsvFile file, Header header, PersonalColumns personal, Optional<List<Integer>> key) {
    if (key.isEmpty() || !personal.hasCleansedKey()) {
      return personal::normal;
    }
    Set<String> texts = new HashSet<>();
    file.forEachRow(
        header,
        (line, row) -> {
          texts.addAll(
              row.size() == header.width() ? key.get().stream().map(row::get).toList() : row);
          return true;
        });
    List<Map<String, String>> cleansed = personal.cleansed(texts);
    return (text, part) -> personal.normal(cleansed.get(part).getOrDefault(text, text), part);
  }

  private static boolean isMember(
      List<String> row,
      List<Integer> positions,
      Header header,
      BiFunction<String, Integer, String> normal,
      Set<List<String>> keys) {
    if (row.size() == header.width()) {
      return keys.contains(
          IntStream.range(0, positions.size())
              .mapToObj(part -> normal.apply(row.get(positions.get(part)), part))
              .toList());
    }
    // In a ragged row, the key can be anywhere.
    return keys.stream()
        .anyMatch(key ->
            IntStream.range(0, key.size())
                .allMatch(part ->
                    row.stream().anyMatch(text -> normal.apply(text, part).equals(key.get(part)))));
  }

  private boolean remove(CsvFile file, String because) {
    Disk.delete(file.path());
    remarks.add(
        "The kept copy of "
            + file.name()
            + " was deleted, because "
            + because
            + ". It can no longer be replayed.");
    return true;
  }

  private void rewrite(
      CsvFile file, Header header, PersonalColumns personal, Predicate<List<String>> isMember) {
    Disk.write(
        file.path(),
        out -> {
          // The mark says that the copy is now UTF-8, whatever the table's encoding.
          Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8)).append('\uFEFF');
          CsvWriter rows =
              CsvWriter.builder().fieldSeparator(header.separator()).bufferSize(0).build(text);
          AtomicLong nextLine = new AtomicLong(1);
          CsvFile.RowVisitor write =
              (line, row) -> {
                text.write("\r\n".repeat((int) Math.max(0, line - nextLine.get())));
                rows.writeRecord(row);
                nextLine.set(line + String.join("", row).concat(".").lines().count());
                return true;
              };
          write.visit(1, header.names());
          file.forEachRow(
              header,
              (line, row) ->
                  write.visit(
                      line,
                      !isMember.test(row)
                          ? row
                          : IntStream.range(0, row.size())
                              .mapToObj(i -> {
                                boolean isKept =
                                    row.size() == header.width()
                                        ? !personal.isErased(header.names().get(i))
                                        : member.keys().stream()
                                            .anyMatch(key -> key.contains(row.get(i)));
                                if (!isKept && row.get(i).length() > 3) {
                                  erasedValues.add(row.get(i));
                                }
                                return isKept ? row.get(i) : "";
                              })
                              .toList()));
          text.flush();
        });
  }
}
