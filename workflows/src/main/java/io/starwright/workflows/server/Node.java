package io.starwright.workflows.server;

import io.starwright.config.model.ClusterSettings;
import io.starwright.config.model.Project;
import io.starwright.routes.SharedSchedules;
import io.starwright.routes.cache.Cache;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.postgres.Lease;
import io.starwright.warehouse.postgres.Turn;
import io.starwright.warehouse.sql.LoadFailure;
import io.starwright.workflows.Forgetting;
import io.starwright.workflows.Membership;
import io.starwright.workflows.StorePool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a server has, and knows, as one of a cluster. */
public final class Node implements AutoCloseable {
  private final Project project;
  private final Membership membership;
  private final StorePool pool;
  private @Nullable SharedSchedules schedules;
  private long lastErasure;

  Node(Project project, Membership membership, ClusterSettings.Member self) {
    this.project = project;
    this.membership = membership;
    this.pool = new StorePool(project.warehouse().ledgerServer().orElseThrow().link());
    this.lastErasure = lastErasure();
    Cache.join(membership.settings(), self, secret());
  }

  /** It lies with the accounts, which whoever may read it can read too. */
  private String secret() {
    Path file = project.stateFolder().resolve("cache-secret");
    Lease.runExclusively(
        project,
        Lease.Duty.ACCOUNTS,
        () -> {
          if (!Files.exists(file)) {
            byte[] secret = new byte[32];
            new SecureRandom().nextBytes(secret);
            Disk.writeSecret(file, HexFormat.of().formatHex(secret));
          }
        });
    return Disk.text(file);
  }

  Membership membership() {
    return membership;
  }

  /** Tells this run of the node from every other, and from every other node's. */
  public int id() {
    return membership.lease().id();
  }

  public boolean isAlive(int other) {
    return membership.nodes().stream().anyMatch(node -> node.lease() == other);
  }

  /**
   * Completes when the node has lost its place. It can then only be closed, and join again as a new
   * one.
   */
  public CompletableFuture<?> whenCutOff() {
    return membership.lease().whenEnded();
  }

  boolean isCutOff() {
    return membership.lease().hasEnded();
  }

  /**
   * The node that has been there longest does what needs no more than one: it watches files,
   * deadlines and timers.
   */
  boolean isSenior() {
    return membership.nodes().stream().limit(1).anyMatch(node -> node.lease() == id());
  }

  Optional<Turn> turn() {
    return membership.turns().current();
  }

  List<String> warnings() {
    List<@Nullable String> running =
        membership.nodes().stream().<@Nullable String>map(Lease.Holder::node).toList();
    return membership.settings().members().stream()
        .filter(member -> !running.contains(member.toString()))
        .map(member -> "The node " + member + " is not running.")
        .toList();
  }

  /** Has Quartz follow a model's schedules. */
  void follow(Project model, Runnable onFiring) {
    if (schedules == null) {
      schedules = new SharedSchedules(project, membership.lease(), pool.source(), onFiring);
    }
    schedules.follow(model);
  }

  /** A command that forgets a member is not on the cache's network, and cannot empty it. */
  void emptyCacheAfterErasure() {
    long erasure = lastErasure();
    if (erasure != lastErasure) {
      Cache.clear();
      lastErasure = erasure;
    }
  }

  private long lastErasure() {
    return Forgetting.journalOf(project).toFile().lastModified();
  }

  /** A node that is told to stop leaves its load to another, rather than fail it. */
  void handOver(Consumer<String> notices) {
    try {
      membership
          .ownTurn()
          .flatMap(Turn::running)
          .ifPresent(load -> {
            notices.accept("Load " + load.id() + " is left to another node.");
            membership.lease().end();
          });
    } catch (LoadFailure cutOff) {
      // It is out of this node's hands already.
    }
  }

  @Override
  public void close() {
    try (pool) {
      Optional.ofNullable(schedules).ifPresent(SharedSchedules::close);
    } finally {
      Cache.leave();
    }
  }
}
