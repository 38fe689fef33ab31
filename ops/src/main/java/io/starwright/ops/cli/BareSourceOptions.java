package io.starwright.ops.cli;

import io.starwright.routes.progress.Progress;
import io.starwright.routes.survey.BareSource;
import io.starwright.warehouse.modelling.SourceSketch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** How to read a file, a folder or a database that no model describes. */
final class BareSourceOptions {
  private static final Map<String, String> APPLIES_TO =
      Map.of(
          "nulls", ".*",
          "decimal", ".*",
          "format", ".+",
          "entry", ".*\\.zip",
          "encoding", "(?!.*\\.(jsonl?|ndjson|xml|parquet|xls[xm])(\\.gz|\\.zip)?$).+",
          "separator", "(?!.*\\.(jsonl?|ndjson|xml|parquet|xls[xm])(\\.gz|\\.zip)?$).+",
          "rows", ".*\\.(json|xml|zip)(\\.gz)?");

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "Only this table of the folder or database. May be repeated.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "SETTING=VALUE",
      description =
          "A table setting, as in a model: encoding, nulls, separator, decimal, rows, entry or"
              + " format. May be repeated.")
  List<String> settings = new ArrayList<>();

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "The database's account. Its password is read from $" + BareSource.PASSWORD + ".")
  @Nullable String user;

  boolean areGiven() {
    return !tables.isEmpty() || !settings.isEmpty() || user != null;
  }

  /** Finds the tables at a path or a JDBC url, for a model in a folder. */
  BareSource open(
      String address, Path projectFolder, Terminal terminal, Progress progress, CommandLine line) {
    BareSource source;
    if (BareSource.isDatabase(address)) {
      source =
          BareSource.inDatabase(address, user, projectFolder, terminal.environment(), progress);
    } else {
      Path path = terminal.directory().resolve(address).toAbsolutePath().normalize();
      if (!Files.exists(path)) {
        throw new ParameterException(
            line,
            address.contains("://")
                ? "A database's url must start with jdbc:."
                : "There is no file or folder " + path + ".");
      }
      source = BareSource.atPath(path, projectFolder, terminal.environment(), progress);
    }
    List<String> names = source.sketch().tables().stream().map(SourceSketch.Table::name).toList();
    for (String name : tables) {
      if (!names.contains(name)) {
        throw new ParameterException(
            line, "There is no table '" + name + "'. There are: " + String.join(", ", names) + ".");
      }
    }
    return source.with(
        source
            .sketch()
            .withTables(
                source.sketch().tables().stream()
                    .filter(table -> tables.isEmpty() || tables.contains(table.name()))
                    .map(table -> withSettings(table, line))
                    .toList()));
  }

  private SourceSketch.Table withSettings(SourceSketch.Table table, CommandLine line) {
    String file = table.settings().getOrDefault("file", List.of("")).get(0);
    SourceSketch.Table changed = table;
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      String files = APPLIES_TO.get(parts[0]);
      if (files == null || parts.length < 2) {
        throw new ParameterException(
            line,
            "--set takes SETTING=VALUE, for one of: "
                + String.join(", ", new TreeSet<>(APPLIES_TO.keySet()))
                + ".");
      }
      changed = file.matches("(?is)" + files) ? changed.with(parts[0], List.of(parts[1])) : changed;
    }
    return changed;
  }
}
