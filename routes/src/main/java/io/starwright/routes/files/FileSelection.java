package io.starwright.routes.files;

import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Input;
import io.starwright.warehouse.input.Feed;
import io.starwright.warehouse.ledger.FileLog;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.sql.LoadFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of its files one feed reads in a load.
 *
 * @param replaced the ids of loaded files whose rows are to go
 * @param superseded readings to record for those files, so that their rows never come back
 */
public record FileSelection(
    List<Chosen> files, List<Integer> replaced, List<LoadedFile> superseded) {

  private static final long ALL_LINES = Long.MAX_VALUE;

  /** A file to read, under its id, and how many of its leading lines must not be loaded. */
  public record Chosen(SourceFile file, int id, long skippedLines) {
    /** What the ledger records once it has been read. */
    public LoadedFile asRead(int loadId, String signature, long lastLine) {
      return new LoadedFile(
          id,
          loadId,
          file.sourceTable(),
          file.name(),
          file.checksum(),
          file.bytes(),
          signature,
          lastLine,
          Math.min(skippedLines, lastLine),
          file.position());
    }

    /** As {@link LoadedFile#content}. */
    public List<Object> content() {
      return List.of(id, file.checksum());
    }
  }

  /** What is known of a feed's files, and what can be found out. */
  public record Context(
      Feed feed,
      String signature,
      List<LoadedFile> history,
      FileLog log,
      Shelf shelf,
      Consumer<SourceFile> keep,
      Predicate<SourceFile> hasRows) {

    /** A feed from one table knows its files by name alone, so that the table can be renamed. */
    private String nameOf(String sourceTable, String name) {
      return feed.input() instanceof Input.From ? name : sourceTable + "/" + name;
    }
  }

  /**
   * Chooses among the files that were found.
   *
   * @throws LoadFailure if an appended file was sent again, and the model does not say what that
   *     means
   */
  public static FileSelection of(List<SourceFile> found, Context context) {
    Map<String, LoadedFile> latest = new HashMap<>();
    context
        .history()
        .forEach(file -> latest.put(context.nameOf(file.sourceTable(), file.name()), file));
    Function<SourceFile, @Nullable LoadedFile> earlier =
        file -> latest.get(context.nameOf(file.sourceTable(), file.name()));
    List<SourceFile> changed =
        found.stream()
            .filter(file -> {
              LoadedFile before = earlier.apply(file);
              return before == null
                  || (file.position() != null
                      && (file.position().isComplete()
                          || !file.position().equals(before.position())))
                  || !before.checksum().equals(file.checksum())
                  || !before.signature().equals(context.signature());
            })
            .toList();
    boolean whole = context.feed().reading() == Feed.Reading.WHOLE;
    List<SourceFile> read =
        whole && (!changed.isEmpty() || !isLastExtract(found, context)) ? found : changed;
    FileSelection selection =
        new FileSelection(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (SourceFile file : read) {
      context.keep().accept(file);
      LoadedFile before = earlier.apply(file);
      selection.files.add(
          context.feed().reading() == Feed.Reading.APPENDED
              ? selection.appended(file, before, context)
              : new Chosen(file, before != null ? before.id() : context.log().nextId(), 0));
    }
    return selection;
  }

  /** An extract has also changed when one of its parts is gone. */
  private static boolean isLastExtract(List<SourceFile> found, Context context) {
    int lastLoad = context.history().stream().mapToInt(LoadedFile::loadId).max().orElse(0);
    return context.history().stream()
        .filter(file -> file.loadId() == lastLoad)
        .map(file -> context.nameOf(file.sourceTable(), file.name()))
        .collect(toSet())
        .equals(
            found.stream()
                .map(file -> context.nameOf(file.sourceTable(), file.name()))
                .collect(toSet()));
  }

  private Chosen appended(SourceFile file, @Nullable LoadedFile before, Context context) {
    boolean hadRows = before != null && before.lines() > 0;
    if (before != null
        && hadRows
        && before.bytes() <= file.bytes()
        && (before.checksum().equals(file.checksum())
            || Shelf.checksumOf(context.shelf().readablePathOf(file), before.bytes())
                .equals(before.checksum()))) {
      return new Chosen(file, before.id(), before.skippedLines());
    }
    List<LoadedFile> loadedTwins =
        context.history().stream()
            .filter(other -> other.checksum().equals(file.checksum()) && other.lines() > 0)
            .toList();
    Optional<Chosen> newTwin =
        files.stream().filter(other -> other.file().checksum().equals(file.checksum())).findFirst();
    if ((!hadRows && loadedTwins.isEmpty() && newTwin.isEmpty()) || !context.hasRows().test(file)) {
      // A file that was emptied, as by rotation, has no row that could be counted twice.
      return new Chosen(file, before == null || hadRows ? context.log().nextId() : before.id(), 0);
    }
    long skipped =
        switch (context.feed().resent()) {
          case FAIL ->
              throw new LoadFailure(
                  context.feed().table()
                      + ": "
                      + file.name()
                      + (hadRows
                          ? " was loaded before, and has been rewritten since"
                          : " has the same content as "
                              + newTwin
                                  .map(twin -> twin.file().name())
                                  .orElseGet(() -> loadedTwins.get(0).name()))
                      + ". Its rows have no key, so they may be new or repeated. Say which with"
                      + " resent: add, replace or skip.");
          case ADD -> 0;
          case SKIP -> ALL_LINES;
          case REPLACE -> {
            if (before != null) {
              replaced.add(before.id());
            }
            yield newTwin.isPresent()
                    || !replace(loadedTwins, found -> found.name().equals(file.name()), context)
                ? ALL_LINES
                : 0;
          }
        };
    return new Chosen(file, context.log().nextId(), skipped);
  }

  /**
   * Takes back the rows of loaded files with the same content. Says no if one has grown since, and
   * so holds more.
   */
  private boolean replace(
      List<LoadedFile> twins, Predicate<LoadedFile> isSameName, Context context) {
    for (LoadedFile twin : twins.stream().filter(isSameName.negate()).toList()) {
      if (context.history().stream()
              .anyMatch(other -> other.id() == twin.id() && other.loadId() > twin.loadId())
          || files.stream().anyMatch(chosen -> chosen.id() == twin.id())) {
        return false;
      }
      replaced.add(twin.id());
      superseded.add(twin.withLines(twin.lines(), twin.lines()));
    }
    return true;
  }
}
