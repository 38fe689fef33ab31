package io.starwright.warehouse.trino;

import static java.util.Objects.requireNonNull;

import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.warehouse.sql.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Writes that nothing waits for yet. A statement on Trino spends much of its time in planning and
 * committing, so those for different tables run side by side, each in a session of its own.
 */
final class Errands implements AutoCloseable {

  private static final int SESSIONS = 3;

  private final Supplier<Coordinator> sessions;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(SESSIONS, task -> new Thread(task, "trino-errands"));
  private final Queue<Coordinator> idle = new ConcurrentLinkedQueue<>();
  private final List<Coordinator> all = new CopyOnWriteArrayList<>();

  /** The last errand of each table, by the table's name in SQL. */
  private final Map<String, CompletableFuture<?>> last = new HashMap<>();

  private final List<CompletableFuture<?>> questions = new ArrayList<>();

  Errands(Supplier<Coordinator> sessions) {
    this.sessions = sessions;
  }

  /**
   * Starts a change to a table, once the earlier ones are done to it and to the tables that some
   * SQL names.
   */
  void add(TableName table, String reads, Consumer<Coordinator> errand) {
    last.put(
        table.toString(),
        before(name -> (table + reads).contains(name)).thenRunAsync(() -> run(errand), threads));
  }

  /**
   * Starts a question that depends on no change under way. Its answer is waited for when it is
   * first needed.
   */
  <T> Supplier<T> ask(Function<Coordinator, T> question) {
    CompletableFuture<T> answer = CompletableFuture.supplyAsync(() -> inSession(question), threads);
    questions.add(answer);
    return () -> join(answer);
  }

  private void run(Consumer<Coordinator> errand) {
    inSession(session -> {
      errand.accept(session);
      return session;
    });
  }

  private <T> T inSession(Function<Coordinator, T> work) {
    Coordinator session = idle.poll();
    if (session == null) {
      session = sessions.get();
      all.add(session);
    }
    try {
      return work.apply(session);
    } finally {
      idle.add(session);
    }
  }

  private CompletableFuture<?> before(Predicate<String> tables) {
    return CompletableFuture.allOf(
        last.entrySet().stream()
            .filter(errand -> tables.test(errand.getKey()))
            .map(Map.Entry::getValue)
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Waits until the tables that some SQL names are as they should be. */
  void awaitFor(String sql) {
    await(sql::contains);
  }

  void awaitAll() {
    await(table -> true);
    last.clear();
  }

  private void await(Predicate<String> tables) {
    join(before(tables));
  }

  private static <T> T join(CompletableFuture<T> errand) {
    try {
      return errand.join();
    } catch (CompletionException e) {
      // Not as a DatabaseFailure, which would be blamed on the statement that has waited.
      throw new LoadFailure(String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
    }
  }

  /** Waits for all, whatever comes of them. */
  void abandon() {
    before(table -> true).exceptionally(moot -> null).join();
    last.clear();
  }

  List<Coordinator> sessions() {
    return all;
  }

  @Override
  public void close() {
    questions.forEach(answer -> answer.exceptionally(moot -> null).join());
    abandon();
    threads.shutdown();
    all.forEach(Coordinator::close);
  }
}
