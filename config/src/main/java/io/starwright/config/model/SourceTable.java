package io.starwright.config.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rows with the same meaning, in files or in a database.
 *
 * @param folder where its files are, if they are on this machine
 * @param file a name or pattern of files; for any other place, what people call it
 * @param entry the pattern of the files to read inside a zip archive
 * @param encoding that of its delimited text, which is UTF-8 if Starwright writes it
 * @param separator null to take it from the header
 * @param decimal the decimal mark of columns that name none
 * @param fileTime null unless each file's name holds its time
 */
public record SourceTable(
    String source,
    String name,
    Place place,
    Path folder,
    String file,
    FileFormat format,
    String entry,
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

  /** One UTF-8 file of delimited text that belongs to no source. */
  public static SourceTable standalone(Path folder, String file, ZoneId zone) {
    return new SourceTable(
        "",
        file,
        new Place.Folder(),
        folder,
        file,
        new FileFormat.Delimited(),
        "**",
        UTF_8,
        List.of(),
        false,
        zone,
        null,
        null,
        null,
        new Delivery(Duration.ZERO, null, Delivery.Staging.TEMPORARY));
  }

  /** The table that holds its rows, if its staging is persistent. */
  public String stagingTable() {
    return "stg_" + source + "_" + name;
  }

  public String qualifiedName() {
    return source + "." + name;
  }

  /** Where its files are, for people. */
  public String whereabouts() {
    return place instanceof Place.Sftp sftp
        ? sftp.link().toString()
        : place instanceof Place.Route route
            ? route.uri()
            : place instanceof Place.Web ? place.toString() : folder.toString();
  }

  /** Whether its files are read where they lie, with no fetching, unpacking or converting. */
  public boolean isReadInPlace() {
    return place instanceof Place.Folder
        && format instanceof FileFormat.Delimited
        && !file.matches("(?i).*\\.(gz|zip)");
  }

  /**
   * How many lines Starwright puts before the first of the source's own: one, where it writes the
   * header.
   */
  public int addedLines() {
    return format.isSheet() ? 0 : 1;
  }

  /** The same table, read whole whatever its watermark or its log. */
  public SourceTable withoutCapture() {
    return place instanceof Place.Database database
        ? new SourceTable(
            source,
            name,
            new Place.Database(database.link(), database.relation(), null),
            folder,
            file,
            format,
            entry,
            encoding,
            nulls,
            optional,
            timezone,
            separator,
            decimal,
            fileTime,
            delivery)
        : this;
  }

  public boolean isReadFromLog() {
    return capture().orElse(null) instanceof Place.Log;
  }

  public Optional<Place.Capture> capture() {
    return place instanceof Place.Database database
        ? Optional.ofNullable(database.capture())
        : Optional.empty();
  }
}
