package io.starwright.routes.downstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.downstream.StarCopy;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the star in a folder as Parquet files. Each export is a snapshot, a folder that never
 * changes once it has its name. {@code current} and {@code manifest.json} then turn to it, each in
 * one step.
 */
public final class ParquetExport {

  private static final String MANIFEST = "manifest.json";
  private static final String CURRENT = "current";
  private static final String SNAPSHOTS = "snapshots";
  private static final JsonMapper JSON = new JsonMapper();

  /**
   * One finished export.
   *
   * @param manifest what it says of itself
   */
  private record Snapshot(int number, Path folder, JsonNode manifest) {
    JsonNode tables() {
      return manifest.path("tables");
    }
  }

  private final StarCopy star;
  private final Path folder;
  private final String publisher;

  /** Takes what the project is called in manifests. */
  public ParquetExport(StarCopy star, Path folder, String publisher) {
    this.star = star;
    this.folder = folder;
    this.publisher = publisher;
  }

  public static boolean isIn(Path folder) {
    return Files.isDirectory(folder.resolve(SNAPSHOTS));
  }

  /**
   * Brings the folder up to date, and returns the tables that had to be written.
   *
   * @param suspect those to write whatever the manifest says
   * @throws LoadFailure if the folder holds somebody else's files under the names that it needs
   */
  public List<TableVersion> run(Predicate<TableVersion> suspect) {
    List<Snapshot> snapshots = new ArrayList<>(snapshots());
    Optional<Snapshot> last = snapshots.stream().reduce((earlier, later) -> later);
    List<StarCopy.Source> changed =
        star.tables().stream()
            .filter(table ->
                suspect.test(table.version())
                    || last.filter(snapshot -> holds(snapshot, table)).isEmpty())
            .toList();
    try {
      if (last.isEmpty()
          || !changed.isEmpty()
          || last.get().tables().size() != star.tables().size()) {
        snapshots.add(write(last, changed));
      }
      Snapshot newest = snapshots.remove(snapshots.size() - 1);
      turnTo(newest);
      // The one before stays for those who are still reading it, unless it knows a forgotten
      // member.
      for (Snapshot earlier : snapshots) {
        if (earlier.number() < newest.number() - 1
            || star.hasErasedSince(
                Instant.parse(earlier.manifest().path("exported_at").asString()))) {
          Disk.move(earlier.folder(), partial());
          Disk.delete(partial());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Disk.delete(partial());
    }
    return changed.stream().map(StarCopy.Source::version).toList();
  }

  private Path partial() {
    return folder.resolve(SNAPSHOTS).resolve(".partial");
  }

  /** Oldest first. */
  private List<Snapshot> snapshots() {
    if (Files.exists(folder.resolve(MANIFEST))) {
      manifestIn(folder);
    }
    Path current = folder.resolve(CURRENT);
    if (Files.exists(current, LinkOption.NOFOLLOW_LINKS)
        && !(Files.isSymbolicLink(current) && isIn(folder))) {
      throw foreign(current);
    }
    Disk.delete(partial());
    return Disk.list(folder.resolve(SNAPSHOTS)).stream()
        .filter(path -> path.getFileName().toString().matches("[0-9]{1,9}"))
        .map(path ->
            new Snapshot(Integer.parseInt(path.getFileName().toString()), path, manifestIn(path)))
        .sorted(Comparator.comparingInt(Snapshot::number))
        .toList();
  }

  private JsonNode manifestIn(Path place) {
    try {
      JsonNode manifest = JSON.readTree(place.resolve(MANIFEST));
      if (manifest.path("published_by").asString("").equals(publisher)) {
        return manifest;
      }
    } catch (JacksonException absentOrNoJson) {
      // That makes it somebody else's too.
    }
    throw foreign(place.equals(folder) ? place.resolve(MANIFEST) : place);
  }

  private LoadFailure foreign(Path path) {
    return new LoadFailure(
        "This project did not write " + path + ". Move that away, or export to another folder.");
  }

  private static boolean holds(Snapshot snapshot, StarCopy.Source table) {
    JsonNode entry = snapshot.tables().path(table.name().name());
    return entry.path("token").asString("").equals(table.version().token())
        && snapshot.folder().resolve(fileOf(table)).toFile().length()
            == entry.path("bytes").asLong(-1);
  }

  /** A table can be called anything, and a file cannot. */
  private static String fileOf(StarCopy.Source table) {
    return Pattern.compile("[^\\p{L}\\p{M}\\p{N}_-]")
            .matcher(table.name().name())
            .replaceAll(
                odd -> HexFormat.of().withPrefix("%").formatHex(odd.group().getBytes(UTF_8)))
        + ".parquet";
  }

  private Snapshot write(Optional<Snapshot> last, List<StarCopy.Source> changed)
      throws IOException {
    int number = last.map(Snapshot::number).orElse(0) + 1;
    Path partial = Disk.createFolder(partial());
    ObjectNode manifest =
        JSON.createObjectNode()
            .put("published_by", publisher)
            .put("load_id", star.loadId())
            .put("exported_at", Instant.now().toString())
            .put("snapshot", SNAPSHOTS + "/" + number);
    ObjectNode tables = manifest.putObject("tables");
    for (StarCopy.Source table : star.tables()) {
      Path file = partial.resolve(fileOf(table));
      if (changed.contains(table)) {
        tables
            .putObject(table.name().name())
            .put("file", fileOf(table))
            .put("rows", star.write(table, file))
            .put("bytes", Files.size(file))
            .put("version", table.version().number())
            .put("token", table.version().token());
      } else {
        share(last.orElseThrow().folder().resolve(fileOf(table)), file);
        tables.set(table.name().name(), last.orElseThrow().tables().path(table.name().name()));
      }
    }
    Disk.write(partial.resolve(MANIFEST), manifest.toPrettyString());
    Path finished = partial.resolveSibling(String.valueOf(number));
    Disk.move(partial, finished);
    return new Snapshot(number, finished, manifest);
  }

  private static void share(Path earlier, Path file) throws IOException {
    try {
      Files.createLink(file, earlier);
    } catch (IOException | UnsupportedOperationException noLinksHere) {
      Files.copy(earlier, file);
    }
  }

  /** Also finishes an export that was killed just before this step. */
  private void turnTo(Snapshot snapshot) throws IOException {
    Path current = folder.resolve(CURRENT);
    Path target = folder.relativize(snapshot.folder());
    boolean hasLink = Files.isSymbolicLink(current);
    if (!hasLink || !Files.readSymbolicLink(current).equals(target)) {
      try {
        Path link = folder.resolve("." + CURRENT + ".partial");
        Files.deleteIfExists(link);
        Files.move(Files.createSymbolicLink(link, target), current, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException | UnsupportedOperationException e) {
        // Where there are no links, readers go by the manifest.
        if (hasLink) {
          throw e;
        }
      }
    }
    Path manifest = folder.resolve(MANIFEST);
    String text = Disk.text(snapshot.folder().resolve(MANIFEST));
    if (!Files.exists(manifest) || !Disk.text(manifest).equals(text)) {
      Disk.write(manifest, text);
    }
  }
}
