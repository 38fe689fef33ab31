package io.starwright.workflows;

import io.starwright.warehouse.ledger.Load;
import java.nio.file.Path;

/** What lets a process work on a project: a lock on all of it, or a place in its cluster. */
sealed interface Tenure extends AutoCloseable permits ProjectLock, Membership {

  /** Where the process keeps the files that no other reads. */
  Path ownFolder();

  /** Tells other processes which load this one is working on. */
  void announce(Load load);

  @Override
  void close();
}
