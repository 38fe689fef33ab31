package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;
import static io.starwright.warehouse.sql.Sql.literal;
import static io.starwright.warehouse.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.DuckDb;
import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.KeyMapCache;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.Sql;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Copies in the work area of the stored tables that incoming rows are joined to: the key maps. With
 * a cache they outlive the load, each under a random token that any change to its table ends.
 */
final class Replicas {

  private final Server server;
  private final DuckDbDatabase workArea;
  private final Download download;
  private final Map<String, String> copies = new HashMap<>();
  private final Set<String> lasting = new HashSet<>();
  private final Set<String> changed = new HashSet<>();
  private final @Nullable KeyMapCache cache;

  Replicas(Download download, @Nullable KeyMapCache cache) {
    this.server = download.server();
    this.workArea = download.workArea();
    this.download = download;
    this.cache = cache;
  }

  Optional<String> of(String table) {
    return Optional.ofNullable(copies.get(table));
  }

  Database.Nearness add(String table) {
    if (copies.containsKey(table)) {
      return Database.Nearness.NO_CACHE_ASKED;
    }
    String copy = quote(workArea.nextName("key_map"));
    boolean isCached =
        cache != null
            && !changed.contains(table)
            && server.texts("select token from etl.cache_tokens where name = ?", table).stream()
                .anyMatch(token -> take(requireNonNull(cache), token, copy));
    if (!isCached) {
      download.into(copy, "select * from " + table);
    }
    if (!isCached && cache != null) {
      // It needs a token to be kept under.
      changed.add(table);
    }
    copies.put(table, copy);
    if (cache != null) {
      lasting.add(table);
    }
    return cache == null
        ? Database.Nearness.NO_CACHE_ASKED
        : isCached ? Database.Nearness.CACHED : Database.Nearness.READ;
  }

  /** Makes a copy that ends with the first change to its table. */
  void addForNow(String table) {
    String copy = quote(workArea.nextName("copy"));
    download.into(copy, "select * from " + table);
    copies.put(table, copy);
  }

  private boolean take(KeyMapCache from, String token, String copy) {
    Path file = fileOf(token);
    boolean found = from.take(token, file);
    if (found) {
      workArea.execute(
          "create temporary table "
              + copy
              + " as from read_parquet("
              + DuckDb.onlyFile(file)
              + ")");
    }
    return found;
  }

  private Path fileOf(String token) {
    return download.scratch().resolve(UUID.fromString(token) + ".parquet");
  }

  /** Notes a change to a table, and returns its copy if that is worth changing too. */
  Optional<String> change(String table) {
    changed.add(table);
    if (!lasting.contains(table)) {
      copies.remove(table);
    }
    return of(table);
  }

  /** Notes a change that no copy can follow. */
  void lose(String table) {
    changed.add(table);
    copies.remove(table);
  }

  /** After a rollback. */
  void loseAll() {
    copies.clear();
  }

  /** Just before a commit. Returns what is left to do after it, when no reader can be waiting. */
  Runnable renewTokens() {
    Map<String, String> renewed = new HashMap<>();
    if (!changed.isEmpty()) {
      server.execute(
          "delete from etl.cache_tokens where name in ('', " + each(changed, Sql::literal) + ")");
      server.execute("insert into etl.cache_tokens values ('', ?)", UUID.randomUUID().toString());
    }
    for (String table : changed) {
      of(table)
          .ifPresent(copy -> {
            String token = UUID.randomUUID().toString();
            server.execute("insert into etl.cache_tokens values (?, ?)", table, token);
            renewed.put(token, copy);
          });
    }
    changed.clear();
    return () -> renewed.forEach(this::keep);
  }

  private void keep(String token, String copy) {
    try {
      workArea.execute(
          "copy " + copy + " to " + literal(fileOf(token).toString()) + " (format parquet)");
      requireNonNull(cache).keep(token, fileOf(token));
    } catch (LoadFailure | UncheckedIOException notKept) {
      // The load is published, and the next one reads the map again.
    }
  }
}
