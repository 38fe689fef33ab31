package io.starwright.ops.bench;

import static java.util.Objects.requireNonNull;

import io.starwright.ops.cli.Terminal;
import io.starwright.ops.report.TextTable;
import io.starwright.ops.throwaway.Notice;
import io.starwright.ops.throwaway.ThrowawayTrino;
import io.starwright.ops.throwaway.ThrowawayWarehouse;
import io.starwright.ops.throwaway.TrinoAccess;
import io.starwright.ops.throwaway.TrinoKit;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.Listing;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Two warehouses on a throwaway Trino. The baseline is a bare JVM. */
final class TrinoTrack implements Track {

  private static final String WORD = "trino";
  private static final String SCHEMA = "main";

  private static final String WORK =
      """
      select node_id, count(*), sum(splits), sum(processed_input_rows), sum(split_cpu_time_ms)
      from system.runtime.tasks join system.runtime.queries q using (query_id)
      where q.source = 'starwright' and q.created >= from_iso8601_timestamp(?)
      group by 1
      """;

  /** What Trino says that one node has done. */
  private record Work(long tasks, long splits, long rows, long cpuMillis) {
    Work plus(Work more) {
      return new Work(
          tasks + more.tasks, splits + more.splits, rows + more.rows, cpuMillis + more.cpuMillis);
    }
  }

  /** The files that make the baseline's tables, write a day as Parquet, and load it. */
  record Scripts(Path tables, Path parquet, Path load) {}

  private record Warehouses(ThrowawayWarehouse own, ThrowawayWarehouse plain) {}

  private final @Nullable ThrowawayTrino started;
  private final TrinoAccess trino;
  private final Path project;
  private final Scripts scripts;
  private final String options;
  private final Map<String, Work> work = new TreeMap<>();
  private Instant countedUntil = Instant.now();
  private @Nullable Warehouses warehouses;

  /** Takes {@code trino} to start a throwaway, or {@code trino:NAME} for one that runs. */
  TrinoTrack(
      String choice, Path project, Scripts scripts, @Nullable Long localRows, Terminal terminal)
      throws IOException {
    this.project = project;
    this.scripts = scripts;
    this.options = localRows == null ? "" : "&local_rows=" + localRows;
    if (choice.equals(WORD)) {
      TrinoKit kit = TrinoKit.find(null, terminal::tell);
      terminal.tell("Starting a throwaway Trino.");
      started = new ThrowawayTrino(kit, ThrowawayTrino.Tuning.LOADS);
      trino = started.access();
    } else {
      started = null;
      trino = Notice.read(choice.substring(WORD.length() + 1));
    }
  }

  static boolean isChosenBy(String warehouse) {
    return warehouse.equals(WORD) || warehouse.startsWith(WORD + ":");
  }

  private Warehouses warehouses() {
    return requireNonNull(warehouses);
  }

  @Override
  public String reset() throws IOException {
    dropWarehouses();
    warehouses = new Warehouses(trino.newWarehouse(), trino.newWarehouse());
    try {
      TrinoBaseline.run(warehouses().plain().driverUrl(SCHEMA), scripts.tables());
    } catch (SQLException e) {
      throw new LoadFailure("The baseline's tables cannot be made: " + e.getMessage(), e);
    }
    return "warehouse: { url: '" + warehouses().own().url() + options + "' }\n";
  }

  /**
   * Trino's first queries run on code that Java has not compiled yet, and the baseline goes first.
   */
  @Override
  public int rehearsals() {
    return 1;
  }

  @Override
  public Measurement baseline(Path day) throws IOException, InterruptedException {
    ThrowawayWarehouse plain = warehouses().plain();
    Path upload = Files.createTempDirectory(plain.storage(), "upload");
    List<String> files = new ArrayList<>();
    for (Path script : List.of(scripts.parquet(), scripts.load())) {
      Path filled = project.resolve("baseline-" + files.size() + ".sql");
      Disk.write(
          filled,
          Disk.text(script)
              .replace("${catalog}", plain.name())
              .replace("${upload}", upload.toString().replace("'", "''")));
      files.add(filled.toString());
    }
    ProcessBuilder java = Trial.bareJava(TrinoBaseline.class, List.of("trino-jdbc"), files);
    java.environment().put(TrinoBaseline.URL, plain.driverUrl(SCHEMA));
    return Measurement.of(java.directory(day.toFile()), project.resolve("log"));
  }

  /** Trino forgets tasks after a while, so each run's are counted when it ends. */
  @Override
  public void rest() {
    try (Connection connection = ownWarehouse();
        PreparedStatement query = connection.prepareStatement(WORK)) {
      query.setString(1, countedUntil.toString());
      countedUntil = Instant.now();
      try (ResultSet node = query.executeQuery()) {
        while (node.next()) {
          work.merge(
              node.getString(1),
              new Work(node.getLong(2), node.getLong(3), node.getLong(4), node.getLong(5)),
              Work::plus);
        }
      }
    } catch (SQLException e) {
      throw new LoadFailure("Trino's statistics cannot be read: " + e.getMessage(), e);
    }
  }

  @Override
  public String remarks() {
    List<List<@Nullable String>> rows = new ArrayList<>();
    work.forEach((node, done) ->
        rows.add(
            Arrays.asList(
                node,
                String.valueOf(done.tasks()),
                String.valueOf(done.splits()),
                String.valueOf(done.rows()),
                Trial.figure(done.cpuMillis() / 1e3))));
    return "\n\nWhat Trino's nodes did for Starwright, in all runs and the rehearsal:\n\n"
        + TextTable.of(
            new Listing(List.of("node", "tasks", "splits", "input rows", "CPU s"), rows));
  }

  @Override
  public Connection baselineWarehouse() throws SQLException {
    return DriverManager.getConnection(warehouses().plain().driverUrl(SCHEMA));
  }

  @Override
  public Connection ownWarehouse() throws SQLException {
    return DriverManager.getConnection(warehouses().own().driverUrl(SCHEMA));
  }

  private void dropWarehouses() {
    Warehouses old = warehouses;
    warehouses = null;
    if (old != null) {
      old.own().drop();
      old.plain().drop();
    }
  }

  @Override
  public void close() {
    if (started != null) {
      started.close();
    } else {
      dropWarehouses();
    }
  }
}
