package io.starwright.routes.files;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/**
 * Keeps a process that a cluster has gone on without away from the state folder that all share.
 * While a fence stands, {@link Disk} moves each file in or out of that folder through the process's
 * gate, a folder that is made only once. A successor deletes the gate, and from then on the file
 * system itself refuses every such move. A check before each change would not do, as a process can
 * be paused just after it.
 */
public final class Fence implements AutoCloseable {
  private static final String GATE = "gate";
  private static final int ATTEMPTS_TO_SHUT = 100;
  private static final List<Fence> STANDING = new CopyOnWriteArrayList<>();

  private final Path shared;
  private final Path processes;
  private final Path own;
  private volatile List<Path> watched = List.of();

  /** Takes a number that no other process of the cluster has had. */
  public Fence(Path stateFolder, int process) {
    this.shared = Disk.createPrivateFolder(stateFolder).toAbsolutePath();
    this.processes = shared.resolve("nodes");
    this.own = processes.resolve(String.valueOf(process));
    Disk.createFolder(own.resolve(GATE));
    STANDING.add(this);
  }

  /** Where the process keeps what no other reads. */
  public Path ownFolder() {
    return own;
  }

  /**
   * Names other folders that all write to. They may be on another file system, so they only get a
   * check before each change.
   */
  public void watch(List<Path> folders) {
    watched = folders;
  }

  /** A new name in the gate, if a change to a file must go through one. */
  static Optional<Path> passageFor(Path file) {
    for (Fence fence : STANDING) {
      Path path = file.toAbsolutePath();
      Path gate = fence.own.resolve(GATE);
      if (path.startsWith(fence.shared) && !path.startsWith(fence.processes)) {
        return Optional.of(gate.resolve(UUID.randomUUID().toString()));
      }
      if (fence.watched.stream().anyMatch(path::startsWith) && !Files.exists(gate)) {
        throw new UncheckedIOException(new NoSuchFileException(gate.toString()));
      }
    }
    return Optional.empty();
  }

  /** Shuts the gates of all processes but some, and clears away what they have left. */
  public void shutOutAllBut(Supplier<Set<Integer>> live) {
    // Listed first, so that a process which joins meanwhile is in the list only if it counts as
    // live.
    List<Path> folders = Disk.list(processes);
    Set<Integer> spared = live.get();
    folders.stream()
        .filter(folder -> spared.stream().noneMatch(process -> folder.endsWith(process.toString())))
        .forEach(Fence::shut);
  }

  /** The folder's process may still be writing, and others deleting. */
  private static void shut(Path folder) {
    for (int attempt = 1; Files.exists(folder.resolve(GATE)); attempt++) {
      try {
        Disk.delete(folder.resolve(GATE));
      } catch (UncheckedIOException e) {
        if (attempt == ATTEMPTS_TO_SHUT) {
          throw e;
        }
      }
    }
    try {
      Disk.delete(folder);
    } catch (UncheckedIOException stillInUse) {
      // The next turn tries again.
    }
  }

  @Override
  public void close() {
    try {
      shut(own);
    } finally {
      STANDING.remove(this);
    }
  }
}
