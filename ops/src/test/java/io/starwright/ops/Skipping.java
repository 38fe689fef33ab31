package io.starwright.ops;

import io.starwright.ops.throwaway.NotInstalled;
import org.opentest4j.TestAbortedException;

/** What becomes of tests whose server is not installed. */
final class Skipping {

  private Skipping() {}

  /** Returns what to throw: a failure under CI, and elsewhere a skip that has been announced. */
  static RuntimeException of(String tests, NotInstalled lack) {
    if (System.getenv("CI") != null) {
      return lack;
    }
    System.err.println("SKIPPED: the tests on " + tests + ". " + lack.getMessage());
    return new TestAbortedException(lack.getMessage());
  }
}
