package io.starwright.warehouse.trino;

import io.starwright.config.model.WarehouseSettings;
import java.util.Comparator;
import java.nio.file.Files;
import java.util.stream.Stream;
import java.util.List;
import java.io.UncheckedIOException;
import java.io.IOException;
import java.nio.file.Path;

/** Where Parquet files are left for Trino, which takes them into tables. */
public interface Stage extends AutoCloseable {

  static Stage of(WarehouseSettings.Staging staging) {
    return new InFolder(((WarehouseSettings.Staging.Folder) staging).path());
  }

  /**
   * Moves the files of a local folder to a place of their own.
   *
   * @param place names with slashes between them
   */
  void put(Path folder, String place);

  String location(String place);

  /** The names of the places directly under one. */
  List<String> list(String place);

  /** Removes a place with all that is under it, if it is there. */
  void remove(String place);

  @Override
  default void close() {}

  /** A folder that has the same path for Trino's nodes. */
  record InFolder(Path root) implements Stage {

    @Override
    public String location(String place) { return "local://" + root.resolve(place); }

    @Override
    public void put(Path folder, String place) {
      try (Stream<Path> files = Files.list(folder)) {
        Path target = Files.createDirectories(root.resolve(place));
        for (Path file : files.toList()) {
          Files.move(file, target.resolve(file.getFileName()));
        }
        
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public List<String> list(String place) {
      if (!Files.isDirectory(root.resolve(place))) {
        return List.of();
      }
      try (Stream<Path> places = Files.list(root.resolve(place))) {
        return places.map(path -> path.getFileName().toString()).toList();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void remove(String place) {
      if (Files.exists(root.resolve(place))) {
        try (Stream<Path> paths = Files.walk(root.resolve(place))) {
          for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
            Files.delete(path);
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
