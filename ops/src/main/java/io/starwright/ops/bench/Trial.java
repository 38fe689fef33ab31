package io.starwright.ops.bench;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The project that a benchmark runs Starwright in, on some warehouse. */
record Trial(Track track, Path project) {

  private static final List<String> TABLES = List.of("customers", "products", "sales");

  /** Starts afresh, with empty warehouses and a model that ends in some further lines. */
  void start(String moreSettings) throws IOException, InterruptedException {
    Disk.delete(project);
    Path model = copyResource(Project.FILE_NAME, project);
    Disk.write(model, track.reset() + Disk.text(model) + moreSettings);
  }

  /** The copies are written through and made older, so that neither program waits for them. */
  void deliver(Path day) throws IOException {
    for (String table : TABLES) {
      Path file =
          Files.copy(
              day.resolve(table + ".csv"),
              Disk.createFolder(project.resolve("data")).resolve(table + ".csv"),
              StandardCopyOption.REPLACE_EXISTING);
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
      Disk.backdate(file, Duration.ofMinutes(1));
    }
  }

  Measurement starwright(String... arguments) throws IOException, InterruptedException {
    return Measurement.of(
        new ProcessBuilder(
                Stream.concat(Stream.of(launcher().toString()), Stream.of(arguments)).toList())
            .directory(project.toFile()),
        project.resolve("log"));
  }

  static Path launcher() {
    String launcher = System.getProperty("starwright.launcher");
    if (launcher == null) {
      throw new LoadFailure(
          "Start the benchmark through the starwright launcher, which is what it times.");
    }
    return Path.of(launcher);
  }

  static Path copyResource(String name, Path folder) {
    Disk.copyResource(Trial.class, name, folder.resolve(name));
    return folder.resolve(name);
  }

  static String figure(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }
}
