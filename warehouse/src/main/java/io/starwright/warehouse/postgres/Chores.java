package io.starwright.warehouse.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Statements that no load or reader depends on for its result, such as taking statistics. They run
 * on connections of their own while the load goes on, and are waited for when it closes.
 */
final class Chores implements AutoCloseable {

  private static final int CONNECTIONS = 2;

  private final Supplier<Server> connect;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(CONNECTIONS, task -> new Thread(task, "warehouse-chores"));
  private final List<CompletableFuture<?>> started = new ArrayList<>();
  private final Queue<Server> idle = new ConcurrentLinkedQueue<>();

  Chores(Supplier<Server> connect) {
    this.connect = connect;
  }

  void add(Consumer<Server> chore) {
    started.add(
        CompletableFuture.runAsync(
            () ->
                now(server -> {
                  chore.accept(server);
                  return server;
                }),
            threads));
  }

  /** Does something at once, on one of those connections. */
  <T> T now(Function<Server, T> work) {
    Server server = Objects.requireNonNullElseGet(idle.poll(), connect);
    try {
      T result = work.apply(server);
      server.settle();
      return result;
    } finally {
      idle.add(server);
    }
  }

  /** What has failed is made up for by autovacuum, or by the next load. */
  void await() {
    started.forEach(chore -> chore.exceptionally(failure -> null).join());
  }

  @Override
  public void close() {
    await();
    threads.shutdown();
    idle.forEach(Server::close);
  }
}
