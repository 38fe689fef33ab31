package io.starwright.warehouse.trino;

import io.starwright.config.model.WarehouseSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The home of the tables' files. Starwright leaves Parquet there, and Trino adopts it in place. */
public interface Store extends AutoCloseable {

  static Store of(WarehouseSettings.Storage storage) {
    return storage instanceof WarehouseSettings.Storage.Bucket bucket
        ? new BucketStore(bucket)
        : new InFolder(((WarehouseSettings.Storage.Folder) storage).path());
  }

  /**
   * Where a place is, as Trino knows it.
   *
   * @param place names with slashes between them
   */
  String location(String place);

  /** Moves the files of a local folder to a place. */
  void put(Path folder, String place);

  /**
   * The file at a location, where it is or as a copy in a scratch folder; empty if it is not under
   * this store's places.
   */
  Optional<Path> get(String location, Path scratch);

  /** Fails unless files can be put there. It leaves none. */
  void requireWritable();

  @Override
  default void close() {}

  /** A folder that has the same path for Trino's nodes. */
  record InFolder(Path root) implements Store {

    /** Trino's {@code add_files} refuses {@code file:}. */
    @Override
    public String location(String place) {
      return "local://" + root.resolve(place).toAbsolutePath();
    }

    @Override
    public Optional<Path> get(String location, Path scratch) {
      return Optional.of(location)
          .filter(file -> file.startsWith(location("") + "/"))
          .map(file -> Path.of(file.substring("local://".length())))
          .filter(Files::isReadable);
    }

    @Override
    public void requireWritable() {
      try {
        Files.delete(Files.createTempFile(Files.createDirectories(root), "probe", null));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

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
  }
}
