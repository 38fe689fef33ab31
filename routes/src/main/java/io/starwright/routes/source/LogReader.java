package io.starwright.routes.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.starwright.config.model.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.postgresql.Driver;
import org.postgresql.replication.LogSequenceNumber;

/** Reads a slot's log up to a mark, through Debezium's embedded engine. */
record LogReader(Retries retries, String slot, Collection<LoggedTable> tables) {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

  /** Hears of the log's entries, in the order of their commits. */
  interface Listener {
    /**
     * A row has changed, or with no key, any may have.
     *
     * @param key the text of each column of its primary key
     */
    void changed(LoggedTable table, Optional<Map<String, String>> key, long transaction);

    void marked(String mark);
  }

  void readUpTo(String mark, Listener listener) throws IOException {
    CompletableFuture<Boolean> reached = new CompletableFuture<>();
    AtomicLong lastHeard = new AtomicLong(System.nanoTime());
    DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine =
        DebeziumEngine.create(Connect.class)
            .using(settings())
            .using((success, message, failure) ->
                reached.completeExceptionally(
                    requireNonNullElse(failure, new IOException(message))))
            .notifying(event -> {
              lastHeard.set(System.nanoTime());
              if (!reached.isDone()
                  && pass(event.value(), listener).filter(mark::equals).isPresent()) {
                reached.complete(true);
              }
            })
            .build();
    Thread thread = new Thread(engine, "log-" + slot);
    thread.setDaemon(true);
    thread.start();
    try {
      while (!reached
          .copy()
          .completeOnTimeout(false, LOOK_AGAIN.toMillis(), TimeUnit.MILLISECONDS)
          .join()) {
        retries.requireNotCancelled().run();
        if (System.nanoTime() - lastHeard.get() > retries.link().timeout().toNanos()) {
          throw new IOException("its log has been silent for longer than its timeout");
        }
      }
    } catch (CompletionException e) {
      Throwable cause =
          Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
              .filter(SQLException.class::isInstance)
              .findFirst()
              .orElse(requireNonNullElse(e.getCause(), e));
      throw new IOException("its log: " + cause.getMessage(), e);
    } finally {
      stop(engine);
    }
  }

  private static void stop(DebeziumEngine<?> engine) throws IOException {
    try {
      engine.close();
    } catch (IllegalStateException alreadyStopping) {
      // An engine that has failed closes itself.
    }
  }

  /** Tells the listener of an entry, and returns its text if it is a mark. */
  private Optional<String> pass(SourceRecord entry, Listener listener) {
    if (!(entry.value() instanceof Struct value) || value.schema().field("op") == null) {
      return Optional.empty();
    }
    if (value.getString("op").equals("m")) {
      String mark =
          LogSequenceNumber.valueOf(
                  new String(value.getStruct("message").getBytes("content"), UTF_8))
              .asString();
      listener.marked(mark);
      return Optional.of(mark);
    }
    Struct source = value.getStruct("source");
    tables.stream()
        .filter(table ->
            table.schema().equals(source.getString("schema"))
                && table.name().equals(source.getString("table")))
        .forEach(table -> listener.changed(table, keyOf(entry, table), source.getInt64("txId")));
    return Optional.empty();
  }

  /**
   * Debezium has spellings of its own for some values, such as infinite times. A key that
   * PostgreSQL may not read back is not given.
   */
  private static Optional<Map<String, String>> keyOf(SourceRecord entry, LoggedTable table) {
    Map<String, String> key = new LinkedHashMap<>();
    for (Map.Entry<String, String> column : table.key().entrySet()) {
      String text =
          entry.key() instanceof Struct parts && parts.schema().field(column.getKey()) != null
              ? Objects.toString(parts.getWithoutDefault(column.getKey()), null)
              : null;
      if (text == null
          || !(column
                  .getValue()
                  .matches(
                      "smallint|integer|bigint|numeric[\\d(,)]*|text|character("
                          + " varying)?[\\d()]*|uuid|boolean")
              || (column.getValue().matches("date|timestamp.* zone")
                  && text.matches("[12]\\d{3}-.*")))) {
        return Optional.empty();
      }
      key.put(column.getKey(), text);
    }
    return Optional.of(key);
  }

  private Properties settings() {
    Link link = retries.link();
    Properties settings = new Properties();
    Map<String, String> renamed =
        Map.of("PGHOST", "hostname", "PGPORT", "port", "PGDBNAME", "dbname");
    requireNonNull(Driver.parseURL(link.url(), link.driverSettings()))
        .forEach((name, value) ->
            settings.put(
                "database." + renamed.getOrDefault(String.valueOf(name), String.valueOf(name)),
                value));
    Stream.of(
            "name=" + slot,
            "topic.prefix=" + slot,
            "connector.class=" + PostgresConnector.class.getName(),
            "plugin.name=pgoutput",
            "slot.name=" + slot,
            "publication.name=" + LoggedTable.PUBLICATION,
            "publication.autocreate.mode=disabled",
            "table.include.list="
                + tables.stream()
                    .map(table ->
                        (table.schema() + "." + table.name())
                            .codePoints()
                            .mapToObj(letter -> "\\x{" + Integer.toHexString(letter) + "}")
                            .collect(joining()))
                    .collect(joining(",")),
            "message.prefix.include.list=" + slot,
            // It is to start where the slot does, remember nothing, and confirm nothing.
            "snapshot.mode=configuration_based",
            "snapshot.mode.configuration.based.start.stream=true",
            "offset.storage=" + MemoryOffsetBackingStore.class.getName(),
            "lsn.flush.mode=manual",
            "skipped.operations=none",
            "tombstones.on.delete=false",
            "decimal.handling.mode=string",
            "time.precision.mode=isostring",
            "poll.interval.ms=50",
            "errors.max.retries=0",
            "slot.max.retries=0")
        .map(setting -> setting.split("=", 2))
        .forEach(setting -> settings.put(setting[0], setting[1]));
    return settings;
  }
}
