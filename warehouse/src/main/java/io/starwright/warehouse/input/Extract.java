package io.starwright.warehouse.input;

import io.starwright.config.model.Input;
import io.starwright.config.model.SourceTable;
import io.starwright.warehouse.ledger.LoadedFile;
import io.starwright.warehouse.ledger.Position;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a load has read for one feed.
 *
 * @param tables the rows of each source table that the feed's input names
 * @param unread files that are to count as read from now on, though no row of theirs is here
 * @param replaced the ids of loaded files whose rows are to go, because they were sent again
 */
public record Extract(
    List<Table> tables, List<LoadedFile> files, List<LoadedFile> unread, List<Integer> replaced) {

  /**
   * Whether it is the whole of a table that usually comes in part, so that what it lacks has been
   * deleted.
   */
  public boolean isComplete() {
    return files.stream().anyMatch(file -> file.position() != null && file.position().isComplete());
  }

  /** The setting by which an input that usually comes in part deletes rows. */
  public static String deletingSetting(Input input) {
    return input.tables().get(0).isReadFromLog()
        ? "log: changes_and_deletes"
        : "find_deletes_every";
  }

  /** How many of its first lines hold only the key of a row that is deleted. */
  public int deletions() {
    return files.stream()
        .flatMap(file -> Stream.ofNullable(file.position()))
        .mapToInt(Position::deletions)
        .sum();
  }

  /**
   * The rows of one source table.
   *
   * @param columns what each value of a row is called
   * @param punctuation by file id
   */
  public record Table(
      SourceTable source,
      List<String> columns,
      List<Part> parts,
      Map<Integer, Punctuation> punctuation) {}

  /** What a file's separator and quotes say of its numbers, in rising order of doubt. */
  public enum Punctuation {
    /** No value holds a comma, so {@code 1.234} has a decimal point. */
    NO_COMMAS,
    /** Commas separate fields, as where decimal points are the custom. */
    COMMA_SEPARATED,
    OTHERWISE_SEPARATED,
    /** Semicolons separate fields, as where decimal commas are the custom. */
    SEMICOLON_SEPARATED
  }
}
