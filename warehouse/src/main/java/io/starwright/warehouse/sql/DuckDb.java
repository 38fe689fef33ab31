package io.starwright.warehouse.sql;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static io.starwright.warehouse.sql.Sql.sql;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** The dialect of DuckDB: how it is opened, and the SQL that other databases spell differently. */
public final class DuckDb {

  /** No source can have this name, so {@code source.table} in a user's SQL is never ambiguous. */
  public static final String CATALOG = quote("starwright.warehouse");

  private DuckDb() {}

  /** An empty database that is gone when it closes. It never loads or downloads an extension. */
  public static DuckDbDatabase inMemory() {
    return SpareDuckDb.take().map(CompletableFuture::join).orElseGet(DuckDb::start);
  }

  /** Loads DuckDB's library on a thread of its own, for a process that will soon need it. */
  public static void loadAhead() {
    Thread.ofPlatform()
        .daemon()
        .name("load-duckdb")
        .start(() -> {
          try {
            Class.forName("org.duckdb.DuckDBNative");
          } catch (ClassNotFoundException | LinkageError _) {
            // Whoever needs it fails, and says so.
          }
        });
  }

  static DuckDbDatabase start() {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("jdbc_stream_results", "true");
    try {
      DuckDbDatabase database =
          new DuckDbDatabase(
              (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings));
      database.execute("set TimeZone = 'UTC'");
      database.execute("set Calendar = 'gregorian'");
      return database;
    } catch (SQLException e) {
      throw new DatabaseFailure(e, "connect");
    }
  }

  /** A second connection to a database that has a warehouse attached. */
  public static Database connectAgain(Database database) {
    Database again = database.workArea().duplicate();
    again.runScript("set TimeZone = 'UTC'; set Calendar = 'gregorian'; use " + CATALOG);
    return again;
  }

  /** Bounds the memory in use, and says where the rest goes. */
  public static void limitMemory(Database database, String memory, Path spillFolder) {
    database.execute("set memory_limit = " + literal(memory));
    // Finished row groups that wait to be written would only push staged rows out to disk.
    database.execute("set write_buffer_row_group_count = 1");

    database.execute("set temp_directory = " + literal(spillFolder.toString()));
  }

  /** From now on leaves one core to other programs, if there are several. */
  public static void spareACore(Database database) {
    database.execute(
        "set threads = " + Math.max(1, Runtime.getRuntime().availableProcessors() - 1));
  }

  /** Says whether checkpoints merge the row groups that are part-filled, or have lost rows. */
  public static void mergeRowGroups(Database database, boolean merges) {
    database.execute(merges ? "reset max_vacuum_tasks" : "set max_vacuum_tasks = 0");
  }

  /** Whether a file is opened to be changed, which no other process may do or watch meanwhile. */
  public enum Access {
    READ,
    WRITE
  }

  /** Makes a warehouse file the default catalog. A new file is one that DuckDB 1.5 can open. */
  public static void attach(Database database, Path file, Access access) {
    database.execute(
        sql("attach {file} as {catalog} (type duckdb, {option})")
            .with("file", literal(file.toString()))
            .with("catalog", CATALOG)
            .with(
                "option",
                access == Access.READ
                    ? "read_only"
                    : Files.exists(file) ? "read_write" : "storage_version 'v1.5.0'")
            .text());
    database.execute("use " + CATALOG);
  }

  /** Makes an empty warehouse in memory the default catalog. */
  public static void attachEmpty(Database database) {
    detach(database);
    database.execute("attach ':memory:' as " + CATALOG);
    database.execute("use " + CATALOG);
  }

  /** Lets go of the warehouse file. */
  public static void detach(Database database) {
    database.execute("use memory");
    database.execute("detach database if exists " + CATALOG);
  }

  /**
   * Writes the warehouse to a new file, which has no free blocks and so no trace of deleted values.
   */
  public static void copyTo(Database database, Path file) {
    writeBeside(
        database, file, copy -> database.execute("copy from database " + CATALOG + " to " + copy));
  }

  /** Attaches a new file for as long as a writer, which is given its catalog, fills it. */
  public static void writeBeside(Database database, Path file, Consumer<String> writer) {
    String catalog = quote("starwright.copy");
    database.execute(
        "attach "
            + literal(file.toString())
            + " as "
            + catalog
            + " (type duckdb, storage_version 'v1.5.0')");
    try {
      writer.accept(catalog);
    } finally {
      database.execute("detach " + catalog);
    }
  }

  /** Who has the file open, if that is why an attempt to attach it failed. */
  public static Optional<String> holder(DatabaseFailure failure) {
    Matcher named =
        Pattern.compile("(?:held|already open) in\\s+(.+?\\(PID \\d+\\))", Pattern.DOTALL)
            .matcher(failure.getMessage());
    if (named.find()) {
      return Optional.of(named.group(1));
    }
    return Optional.of("another program")
        .filter(holder ->
            failure.getMessage().matches("(?s).*(Could not set lock|used by another process).*"));
  }

  /** Keeps later statements away from every file but the warehouse's. */
  public static void confine(Database database) {
    database.execute("set enable_external_access = false");
    database.execute("set lock_configuration = true");
  }

  /**
   * Fails if a query has a regular expression that is not valid. DuckDB would say so only of a row,
   * where it passes for that row's fault.
   */
  public static void requireValidPatterns(Database database, String query) {
    if (query.matches("(?is).*(regexp|similar|~).*")) {
      // The option l makes a pattern plain text.
      database.list(
          """
          select regexp_matches('', value ->> '$.arguments[1].expression.literal.text')
          from json_tree(json_serialize_sql(cast(? as varchar)))
          where case when type = 'OBJECT' then starts_with(value ->> 'function_name', 'regexp_')
            and (json_array_length(value, 'arguments') = 2 or not coalesce(contains(value ->> '$.arguments[#-1].expression.literal.text', 'l'), false)) end
          """,
          row -> row.getBoolean(1),
          query);
    }
  }

  /** The left join to the row with a matching key whose start is the latest at or before a time. */
  public static String joinLatest(String relation, String hasKey, String time, String start) {
    return "asof left join " + relation + " on " + hasKey + " and " + time + " >= " + start;
  }

  /**
   * The literal that names one file. DuckDB takes a path as a pattern, and a folder may have
   * brackets in its name.
   */
  public static String onlyFile(Path path) {
    return literal(path.toString().replaceAll("[\\[*?]", "[$0]"));
  }

  /** The relation of one Parquet file, whose folders' names add no column to it. */
  public static String parquet(Path file) {
    return "read_parquet(" + onlyFile(file) + ", hive_partitioning = false)";
  }

  /** A text without its letter case and its accents. */
  public static String folded(String text) {
    return "strip_accents(lower(" + text + "))";
  }

  /** The text under a key of a JSON object; null if there is none, or no object. */
  public static String jsonValue(String object, String key) {
    return "json_extract_string(try_cast(" + object + " as json), " + pointerTo(key) + ")";
  }

  /** Whether a JSON object has a key, be its value null. */
  public static String jsonHas(String object, String key) {
    return "json_exists(" + object + ", " + pointerTo(key) + ")";
  }

  private static String pointerTo(String key) {
    return literal("/" + key.replace("~", "~0").replace("/", "~1"));
  }

  /** A JSON object, as text, from keys and the expressions of their values. */
  public static String json(Map<String, String> values) {
    return "cast(json_object("
        + each(
            values.entrySet(),
            value -> literal(value.getKey()) + ", cast(" + value.getValue() + " as varchar)")
        + ") as varchar)";
  }
}
