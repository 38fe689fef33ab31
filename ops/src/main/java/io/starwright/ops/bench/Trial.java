package io.starwright.ops.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The project that a benchmark runs Starwright in, on some warehouse. */
record Trial(Track track, Path project) {

  /** Starts afresh, with empty warehouses and a model that ends in some further lines. */
  void start(String moreSettings) throws IOException, InterruptedException {
    startWith(Disk.text(copyResource(Project.FILE_NAME, project)) + moreSettings);
  }

  void startWith(String model) throws IOException, InterruptedException {
    Disk.delete(project);
    Disk.write(Disk.createFolder(project).resolve(Project.FILE_NAME), track.reset() + model);
  }

  /** Reads the one row of a query on Starwright's warehouse. */
  <T> T ask(String query, Database.RowReader<T> reader) {
    try (Connection warehouse = track.ownWarehouse();
        Statement statement = warehouse.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return reader.read(row);
    } catch (SQLException e) {
      throw new LoadFailure("The warehouse cannot be checked: " + e.getMessage(), e);
    }
  }

  void deliver(Path day) throws IOException {
    for (Path file : Disk.list(day)) {
      deliverFile(file);
    }
  }

  /** The copy is written through and made older, so that neither program waits for it. */
  void deliverFile(Path original) throws IOException {
    Path file =
        Files.copy(
            original,
            Disk.createFolder(project.resolve("data")).resolve(original.getFileName()),
            StandardCopyOption.REPLACE_EXISTING);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
    Disk.backdate(file, Duration.ofMinutes(1));
  }

  Measurement starwright(String... arguments) throws IOException, InterruptedException {
    return Measurement.of(
        new ProcessBuilder(
                Stream.concat(Stream.of(launcher().toString()), Stream.of(arguments)).toList())
            .directory(project.toFile()),
        project.resolve("log"));
  }

  /**
   * A JVM with a baseline and DuckDB's driver, as its makers ship it.
   *
   * @param libraries how the names of any further jars begin
   */
  static ProcessBuilder bareJava(Class<?> main, List<String> libraries, List<String> arguments) {
    Path app = requireNonNull(Path.of(System.getProperty("java.class.path")).getParent());
    List<Path> jars = new ArrayList<>(Disk.list(app.resolve("baseline")));
    jars.add(app.resolve("lib/starwright-ops.jar"));
    Disk.list(app.resolve("lib")).stream()
        .filter(jar -> libraries.stream().anyMatch(jar.getFileName().toString()::startsWith))
        .forEach(jars::add);
    List<String> command =
        new ArrayList<>(
            List.of(
                java(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                jars.stream().map(Path::toString).collect(joining(File.pathSeparator)),
                main.getName()));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }

  static String java() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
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
