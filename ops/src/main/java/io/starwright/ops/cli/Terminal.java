package io.starwright.ops.cli;

import io.starwright.routes.progress.Progress;
import io.starwright.warehouse.sql.Database;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command's surroundings. */
public final class Terminal {

  private final PrintWriter out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final Path directory;
  private final boolean isWatched;
  private volatile @Nullable Runnable onInterrupt;

  /**
   * Describes the surroundings.
   *
   * @param directory where relative paths start
   * @param isWatched whether a person sees standard error as it is written
   */
  public Terminal(
      PrintWriter out,
      PrintWriter err,
      Map<String, String> environment,
      Path directory,
      boolean isWatched) {
    this.directory = directory;
    this.out = out;
    this.err = err;
    this.environment = environment;
    this.isWatched = isWatched;
  }

  /**
   * Prints a result. Control characters in it come from users' data, and must not steer the
   * terminal.
   */
  public void print(String text) {
    out.print(printable(text) + "\n");
    out.flush();
  }

  /** Prints a failure, or something else beside the result. */
  public void tell(String text) {
    err.print(printable(text) + "\n");
    err.flush();
  }

  /** Whether this process's input and output are both a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Java 25 gives null again where there is none.
  public static boolean isInteractive() {
    java.io.Console console = System.console();
    return console != null && console.isTerminal();
  }

  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}&&[^\\n\\t]]", "\uFFFD");
  }

  /** Standard output as it is, for formats that programs read. */
  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  Map<String, String> environment() {
    return environment;
  }

  Path directory() {
    return directory;
  }

  boolean isWatched() {
    return isWatched;
  }

  /** How much of a load's progress is shown. */
  enum Verbosity {
    STEPS_IF_WATCHED,
    STATEMENTS
  }

  Progress progress(Verbosity verbosity) {
    long start = System.nanoTime();
    return new Progress() {
      @Override
      public void step(String name) {
        show(name);
      }

      @Override
      public void detail(String text) {
        show("  " + text);
      }

      @Override
      public void statement(Database.Executed statement) {
        if (verbosity == Verbosity.STATEMENTS) {
          String text = statement.sql().replaceAll("\\s+", " ");
          show(
              "    "
                  + statement.time().toMillis()
                  + " ms: "
                  + text.substring(0, Math.min(text.length(), 120)));
        }
      }

      private void show(String text) {
        if (isWatched || verbosity == Verbosity.STATEMENTS) {
          tell(String.format(Locale.ROOT, "%6.2f s  %s", (System.nanoTime() - start) / 1e9, text));
        }
      }

      @Override
      public void notice(String text) {
        tell(text);
      }
    };
  }

  void onInterrupt(@Nullable Runnable action) {
    onInterrupt = action;
  }

  /** Asks the command to stop, and says whether it will end by itself. */
  public boolean interrupt() {
    Runnable action = onInterrupt;
    if (action != null) {
      action.run();
    }
    return action != null;
  }
}
