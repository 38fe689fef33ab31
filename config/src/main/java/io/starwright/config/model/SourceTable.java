package io.starwright.config.model;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of delimited text files with the same meaning.
 *
 * @param file a name or pattern, relative to the folder
 * @param separator null to take it from the header
 * @param decimal the decimal mark of columns that name none
 * @param fileTime null unless each file's name holds its time
 */
public record SourceTable(
    String source,
    String name,
    Path folder,
    String file,
    Charset encoding,
    List<String> nulls,
    boolean optional,
    ZoneId timezone,
    @Nullable Character separator,
    @Nullable DecimalMark decimal,
    @Nullable TimeFormat fileTime,
    Delivery delivery) {

  /** A column that every table with a {@code file_time} has without its files naming it. */
  public static final String FILE_TIME_COLUMN = "_file_time";

  /** The table that holds its rows, if its staging is persistent. */
  public String stagingTable() {
    return "stg_" + source + "_" + name;
  }

  public String qualifiedName() {
    return source + "." + name;
  }
}
